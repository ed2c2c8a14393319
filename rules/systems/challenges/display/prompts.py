"""What a Challenge shows of one character, and offers to whoever plays them."""

from rules.procedures.calls import CallRow, Excuse
from rules.procedures.protocol import Offer, Option
from rules.procedures.spending import roller_options
from rules.systems.challenges.challenge.moves import (
    TERMS,
    AgreeToSkill,
    AskForAnotherSkill,
    Boost,
    ChooseBoostDie,
    NameSpecialist,
    ProposeSkill,
    ReleaseResult,
    Stand,
)
from rules.systems.challenges.challenge.state import (
    UNCOMMITTED,
    Attempt,
    ChallengeGame,
    ChallengeState,
    Step,
)
from rules.systems.challenges.challenge.steps import ChallengesCharacter
from rules.systems.challenges.house import BLUNDER
from rules.systems.challenges.rolls import odds
from rules.systems.challenges.rolls.scoring import LEAST_SPECIALIST, Stakes, best_first, judge
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values import limits
from rules.values.model import Json
from rules.values.words import dice_count
from rules.visibility import Permissions

DUE: dict[Step, str] = {
    "proposing": "{name} to propose a Skill",
    "specialising": "{name} to name a specialisation",
    "agreeing": "The GM to agree to {name}'s Skill",
    "deciding": "{name} to stand or Boost",
    "choosing": "{name} to choose a die",
    "committed": "The GM to release {name}'s result",
}
GM_STEPS: tuple[Step, ...] = ("agreeing", "committed")
BOOSTS_OFFERED = 3


def row(game: ChallengeGame, perms: Permissions, attempt: Attempt) -> CallRow:
    state, who = game.state, game.cast[attempt.character]
    shown = CallRow(character=who.id, name=who.name, text="Under way", done=attempt.done)
    roll = state.roll(attempt, perms)
    if not perms.reads(who):
        return shown.but(text=roll.outcome.title(), tone=roll.tone) if attempt.done else shown
    if perms.controls(who.id) and (offers := _offers(game, perms, attempt)):
        shown = shown.but(offers=offers, note=_note(game, perms, attempt))
    asked = who.id in perms.plays or (perms.gm and who.npc)
    match attempt.step:
        case "proposing":
            return shown.but(text="Which Skill applies?" if asked else "Picking a Skill")
        case "specialising":
            then = "and which specialisation?" if asked else "picking a specialisation"
            return shown.but(text=f"{attempt.approach}, {then}")
        case "agreeing":
            text = f"Proposes {attempt.approach}"
        case "deciding":
            text = "Stand or Boost?" if asked else f"At {roll.rating}, and may Boost"
        case "choosing":
            text = "Which die?" if asked else "Choosing a die"
            shown = shown.but(faces=attempt.rolled.faces)
        case _:
            text = f"{roll.verdict}, against {roll.against}" if roll.against else roll.verdict
            if roll.against and attempt.outcome not in (None, state.outcome(attempt)):
                text += ", by the GM's call"
            shown = shown.but(tone=roll.tone)
    return shown.but(text=text, rating_terms=roll.rating_terms)


def _note(game: ChallengeGame, perms: Permissions, attempt: Attempt) -> str:
    sheet = game.cast[attempt.character].sheet
    match attempt.step:
        case "proposing" if attempt.approach.specialisation:
            return "The broad Skill first, then the specialisation. The higher one counts."
        case "deciding":
            why = " while Impaired" if sheet.impaired else ""
            price = f"{sheet.willpower} Willpower left, and a die costs {sheet.die_cost}{why}."
            if sheet.willpower < sheet.die_cost:
                return price
            table = "stand-in Boost table" if perms.gm else "Boost table"
            return f"{price} The {table} gives {game.house.boost_table}."
        case "choosing":
            return "One of them must be taken, and the others do nothing."
    return ""


def _offers(game: ChallengeGame, perms: Permissions, attempt: Attempt) -> tuple[Offer, ...]:
    state, who = game.state, game.cast[attempt.character]
    stakes = state.stakes(attempt, perms)
    offers: list[Offer] = []
    match attempt.step:
        case "proposing":
            offers = _skills(who.sheet)
        case "specialising":
            offers = _specialists(who.sheet, attempt)
        case "agreeing" if perms.gm:
            offers = _agreements(attempt)
        case "deciding":
            offers = _boosts(who.sheet, stakes.but(boost_table=game.house.boost_table))
        case "choosing":
            offers = _dice(stakes, attempt)
        case "committed" if perms.gm:
            offers = _releases(state, attempt)
    if perms.gm and attempt.step == "deciding":
        offers.append(_terms_form("Change the terms", attempt))
    if attempt.requested or (perms.gm and attempt.step in UNCOMMITTED):
        offers.append(Offer.of(Excuse, "" if perms.gm else "Never mind"))
    return tuple(_for_character(who, perms, attempt, offer) for offer in offers)


def _for_character(
    who: ChallengesCharacter, perms: Permissions, attempt: Attempt, offer: Offer
) -> Offer:
    """The GM can answer for a player, but that is never the GM's likely move."""
    standing_in = perms.gm and not who.npc and attempt.step not in GM_STEPS
    fields: Json = {"character": who.id, **offer.fields}
    return offer.but(fields=fields, main=offer.main and not standing_in)


def _skills(sheet: ChallengesSheet) -> list[Offer]:
    skills = [
        Offer.of(ProposeSkill, f"{skill.label} {skill.dice}", skill=skill.label)
        for skill in sheet.best_skills()
    ]
    offers = [*skills, Offer.of(ProposeSkill, "No Skill")]
    if using := roller_options(sheet)["using"]:
        names = tuple(Option(value=each.fields["skill"], label=each.label) for each in skills)
        ticking = Offer.of(ProposeSkill, "With a merit or an item")
        offers.append(
            ticking.but(asks=("skill", "using"), options={"skill": names, "using": using})
        )
    return offers


def _specialists(sheet: ChallengesSheet, attempt: Attempt) -> list[Offer]:
    skills = [
        Offer.of(NameSpecialist, f"{skill.label} {skill.dice}", specialist=skill.label)
        for skill in sheet.best_skills()
        if skill.dice >= LEAST_SPECIALIST and skill.label != attempt.approach.skill.label
    ]
    hint = f"Without one at {LEAST_SPECIALIST} or more, the rating is 0."
    return [*skills, Offer.of(NameSpecialist, "None").but(hint=hint)]


def _agreements(attempt: Attempt) -> list[Offer]:
    agree, decline = Offer.of(AgreeToSkill).but(main=True), Offer.of(AskForAnotherSkill)
    if attempt.requested:
        return [agree.but(asks=("difficulty", "hidden_difficulty", "up_to", *TERMS)), decline]
    weaker = [
        Offer.of(AgreeToSkill, f"Weak match −{reduction}", weak_match=reduction)
        for reduction in (1, 2, 3)
        if reduction <= attempt.approach.skill.dice
    ]
    return [agree, *weaker, decline, _terms_form("Other terms", attempt)]


def _terms_form(label: str, attempt: Attempt) -> Offer:
    present = attempt.approach.model_dump(include=set(TERMS))
    return Offer.of(AgreeToSkill, label, **present).but(asks=TERMS)


def _boosts(sheet: ChallengesSheet, stakes: Stakes) -> list[Offer]:
    score, pools = judge(stakes), roller_options(sheet)["spend"]
    spend = {"spend": pools} if pools else {}
    affordable = min(sheet.willpower // sheet.die_cost, limits.BOOST_DICE)
    outcome = {"success": "Succeeds", "failure": "Fails"}.get(score.outcome, "")
    if not outcome and stakes.difficulty.up_to:
        outcome = "In the range, where the GM calls it"
    likely = score.outcome != "failure" or not affordable
    offers = [Offer.of(Stand, f"Stand at {score.rating}").but(hint=outcome, main=likely)]
    for dice in range(1, min(affordable, BOOSTS_OFFERED) + 1):
        hint = odds.price(sheet, stakes, dice)
        if stakes.difficulty.least is not None:
            hint += f" · {odds.prospects(stakes, dice)}"
        offers.append(Offer.of(Boost, f"Boost with {dice_count(dice)}", dice=dice).but(hint=hint))
    if affordable:
        preview = odds.preview(Boost.title, sheet, stakes, 1)
        other = Offer.of(Boost, "More or real dice", dice=1)
        offers.append(other.but(asks=("dice", "faces", *spend), options=spend, preview=preview))
    if spend:
        offers.append(Offer.of(Stand, "Spend and stand").but(asks=("spend",), options=spend))
    return offers


def _dice(stakes: Stakes, attempt: Attempt) -> list[Offer]:
    offers = []
    for place, face in enumerate(best_first(stakes, attempt.rolled.faces)):
        score = judge(stakes, face)
        hint = f"{stakes.boost_table.effect(face)}: rating {score.rating}"
        if score.outcome != "pending":
            hint += f", a {score.outcome}"
        take = Offer.of(ChooseBoostDie, f"Take the {face}", face=face)
        offers.append(take.but(hint="A Blunder" if face == BLUNDER else hint, main=place == 0))
    return offers


def _releases(state: ChallengeState, attempt: Attempt) -> list[Offer]:
    outcome = state.outcome(attempt)
    tellable = state.hides_a_number
    if outcome == "pending":
        return [
            Offer.of(ReleaseResult, f"Call it a {called}", outcome=called).but(
                asks=("tell",) if tellable else ()
            )
            for called in ("success", "failure")
        ]
    other = "failure" if outcome == "success" else "success"
    return [
        Offer.of(ReleaseResult, f"Release the {outcome}").but(main=True),
        *([Offer.of(ReleaseResult, "Release it with the number", tell=True)] if tellable else []),
        Offer.of(ReleaseResult, f"Overrule: a {other}", outcome=other),
    ]
