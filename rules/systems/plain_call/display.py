"""What a call for a roll shows, and offers to whoever looks at it."""

from collections.abc import Iterator, Sequence

from rules.dice.tallies import BOTCHED
from rules.procedures.calls import CallRow, Excuse
from rules.procedures.protocol import Offer, Option, Wait
from rules.procedures.spending import roller_options, worth_asking
from rules.systems.plain_call.moves import AnswerCall, ReleaseRolls, RollForTheRest, SetAside
from rules.systems.plain_call.pools import Who, preview_of
from rules.systems.plain_call.state import RollCallState, RollGame, RollPart
from rules.systems.registry import AnySystem
from rules.values.model import Json
from rules.values.words import counted, signed
from rules.visibility import Permissions

TRIES_SHOWN = 10
TOGETHER = {"total": "All add up", "best": "The best counts", "worst": "The worst counts"}


def facts(
    system: AnySystem, game: RollGame, perms: Permissions, seen: Sequence[RollPart]
) -> tuple[str, ...]:
    state = game.state
    # One side of a contest, seen by itself, has only its own terms.
    asked = state.asked_of(seen[0]) if seen else state.asked
    traits = " + ".join(asked["traits"])
    tallied = bool(state.task or (state.contest and len(seen) == 2))
    needless = tallied and system.contests and system.contests.without_need
    told = (
        "" if traits == state.aim else traits,
        f"Extra dice: {signed(asked['modifier'])}" if asked["modifier"] else "",
        *(_resistance(game, perms, seen[1]) if state.contest and tallied else ()),
        "" if needless else _difficulty(system, state, asked, perms),
        *_task_terms(state, perms, len(seen)),
        "Players see a plain roll" if perms.gm and _is_disguised(game) else "",
        "Players see no total" if perms.gm and _has_a_secret_helper(game) else "",
        "Result hidden" if needless and state.hidden_difficulty and state.contest else "",
    )
    return tuple(filter(None, told))


def _is_disguised(game: RollGame) -> bool:
    """A contest of which the players know one side."""
    sides = [part for part in game.state.sides or () if part.character in game.cast]
    return sum(part.unseen or game.cast[part.character].hidden for part in sides) == 1


def _has_a_secret_helper(game: RollGame) -> bool:
    present = (part.character for part in game.state.open_parts if part.character in game.cast)
    helps = any(game.cast[who].hidden for who in present)
    return bool(game.state.task) and (helps or any(part.unseen_tries for part in game.state.parts))


def _difficulty(system: AnySystem, state: RollCallState, asked: Json, perms: Permissions) -> str:
    result_hidden = state.hidden_difficulty and not perms.gm
    rivals = () if result_hidden else system.rival_fields
    given = (name for name in rivals if asked.get(name) is not None and asked[name] is not False)
    field = next(given, system.difficulty_field)
    value = asked.get(field, "the GM will say")
    if value is None or value is True:  # Alike, or the wording would betray a hidden contest.
        field, value = system.difficulty_field, "open-ended"
    title = system.roll_request.model_fields[field].title or field.title()
    if state.hidden_difficulty:
        value = "hidden" if result_hidden else f"{value}, hidden"
    return f"{title}: {value}"


def _resistance(game: RollGame, perms: Permissions, part: RollPart) -> Iterator[str]:
    asked = game.state.asked_of(part)
    if asked["traits"] and perms.reads(game.cast[part.character]):
        extra = f" {signed(asked['modifier'])}" if asked["modifier"] else ""
        yield f"Against {' + '.join(asked['traits'])}{extra}"


def _task_terms(state: RollCallState, perms: Permissions, taking_part: int) -> Iterator[str]:
    if task := state.task:
        hidden = f"{task.goal}, hidden" if perms.gm else "hidden"
        yield f"Goal: {hidden if state.hidden_difficulty else task.goal}"
        if task.tries != 1:
            yield counted(task.tries, "try", "tries") if task.tries else "Any number of tries"
        if taking_part > 1:
            yield TOGETHER[task.together]


def follows_unasked(game: RollGame, part: RollPart) -> bool:
    """An NPC resister whose roll will come with the actor's."""
    state = game.state
    if not (state.contest and state.contest.rolls_for_npcs and state.sides and part.resists):
        return False
    return game.cast[part.character].npc and state.sides[0] in state.yet_to_roll


def waits(game: RollGame, seen: Sequence[RollPart]) -> Iterator[Wait]:
    state, due = game.state, {part.character for part in game.state.yet_to_roll}
    if state.task and state.task.set_aside:
        return
    for part in seen:
        name = game.cast[part.character].name
        if part.held_keys and not state.called_off:
            yield Wait(character=None, text=f"The GM to release {name}'s result")
        if part.character in due and not follows_unasked(game, part):
            again = f" try {state.tries_made + 1}" if state.tries_made else ""
            yield Wait(character=part.character, text=f"{name} to roll{again}")


def row(
    system: AnySystem, game: RollGame, perms: Permissions, part: RollPart, asks: Sequence[str]
) -> CallRow:
    state, who = game.state, game.cast[part.character]
    shown = CallRow(character=who.id, name=who.name, text="Yet to roll", done=part.done)
    if part.roll and (part.released or perms.gm):
        return shown.but(text=part.roll.verdict, tone=part.roll.tone)
    if part.held and not perms.gm and part in state.yet_to_roll:
        shown = shown.but(text=f"Yet to roll try {state.tries_made + 1}")
    elif part.roll or (part.held and not perms.gm):
        awaits_others = state.task and state.yet_to_roll
        shown = shown.but(text="Rolled" if awaits_others else "Rolled, and waiting for the GM")
    elif part.scores:
        shown = shown.but(text=_scores_in_words(system, part, perms))
    elif perms.gm and follows_unasked(game, part):
        shown = shown.but(text="Will roll by itself")
    if not (perms.controls(who.id) and any(each.character == who.id for each in state.yet_to_roll)):
        return shown
    options = _options(system, state.asked_of(part), who)
    usual = {
        field: still
        for field, ticked in part.usual.items()
        if (still := [each.value for each in options.get(field, ()) if each.value in ticked])
    }
    roll = Offer(
        action=AnswerCall.name,
        label=f"Roll for {who.name}" if perms.gm else AnswerCall.title,
        fields={"character": who.id, **_this_try(state), **usual},
        asks=worth_asking(who.sheet, asks),
        options=options,
        preview=preview_of(system, game, perms, part, usual),
        main=not perms.gm or (who.npc and not follows_unasked(game, part)),
    )
    excuse = Offer.of(Excuse, f"Leave {who.name} out", character=who.id)
    return shown.but(offers=(roll, excuse) if perms.gm else (roll,), standing_in=not roll.main)


def _this_try(state: RollCallState) -> Json:
    return {"try_number": state.tries_made + 1} if state.task else {}


def _scores_in_words(system: AnySystem, part: RollPart, perms: Permissions) -> str:
    assert system.contests
    botch, kept = system.contests.botch_name, part.tries_kept_from(perms)
    told = [
        "?" if number in kept else botch if score == BOTCHED else str(score)
        for number, score in enumerate(part.scores, 1)
    ]
    return f"Successes: {'… ' * (len(told) > TRIES_SHOWN)}{', '.join(told[-TRIES_SHOWN:])}"


def _options(system: AnySystem, asked: Json, who: Who) -> dict[str, tuple[Option, ...]]:
    """The traits that could be added, and whatever the sheet lets a roller tick."""
    traits = tuple(
        Option(value=name, label=f"{name} {rating}")
        for name, rating in system.traits(who.sheet).items()
        if rating and name not in asked["traits"]
    )
    options = {"traits": traits, **roller_options(who.sheet)}
    return {field: each for field, each in options.items() if each}


def gms_offers(game: RollGame) -> Iterator[Offer]:
    state, absent = game.state, game.state.yet_to_roll
    decided = bool(state.task and state.gathered().outcome)
    if state.holding:
        yield Offer.of(ReleaseRolls).but(main=decided or not absent)
    if state.task and absent and not decided:
        several = "the rest" if state.scores_in(state.tries_made) else "everyone"
        whom = game.cast[absent[0].character].name if len(absent) == 1 else several
        which = "" if state.task.tries == 1 else f" try {state.tries_made + 1}"
        yield Offer.of(RollForTheRest, f"Roll{which} for {whom}", **_this_try(state))
    elif len(absent) > 1 and not state.task:
        yield Offer.of(RollForTheRest)
    if state.task and state.task.tries != 1 and not state.task.set_aside:
        yield Offer.of(SetAside)
