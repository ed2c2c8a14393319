"""A fight's stops, as the one who must answer sees them."""

from rules.dice.odds import at_least
from rules.dice.rolls import rolls_again, total
from rules.procedures.protocol import Offer
from rules.sheets.pools import ticks
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.display.choices import pools_of, preview
from rules.systems.storyteller.fight.display.shapes import LadderPrompt
from rules.systems.storyteller.fight.display.targets import armed
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.fight.resolution import luck_to_clear
from rules.systems.storyteller.fight.state import Ask, Exchange, Guard, Step
from rules.systems.storyteller.gear import Weapon
from rules.systems.storyteller.rolls.attack_odds import Blow, blow_odds
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import successes_of
from rules.systems.storyteller.rolls.pools import damage_pool, soak_pool, with_ticks
from rules.values.words import dice_count, percent, successes_count
from rules.visibility import Permissions

Asked = tuple[str, list[Offer]]


def prompt(reader: FightReader, perms: Permissions, exchange: Exchange, ask: Ask) -> LadderPrompt:
    if ask.kind == "defence" and exchange.weapon:
        text, answers = _defence(reader, perms, exchange, exchange.weapon, ask.character)
    elif ask.kind == "luck":
        text, answers = _luck(reader, exchange, ask)
    else:
        text, answers = _dice(reader, ask, _to_match(reader, perms, exchange, ask.step))
    return LadderPrompt(
        key=f"{ask.kind}-{ask.step}-{exchange.card.replace(':', '-')}",
        kind=ask.kind,
        character=ask.character,
        name=reader.name(ask.character),
        text=text,
        hopeless=_hopelessness(reader, perms, exchange) if ask.kind == "defence" else "",
        willpower=reader.sheet(ask.character).willpower.temporary,
        real_dice=reader.fighters[ask.character].real_dice,
        ticks=_defence_ticks(reader, ask.character) if ask.kind == "defence" else {},
        pools=pools_of(reader.sheet(ask.character)) if ask.kind == "defence" else (),
        answers=tuple(
            each.but(fields={"character": ask.character, **each.fields}, main=place == 0)
            for place, each in enumerate(answers)
        ),
    )


def _defence_ticks(reader: FightReader, who: str) -> dict[str, str]:
    sheet = reader.sheet(who)
    return ticks(sheet, sheet.terms(("Dexterity", "Dodge", "Melee")))


def _known_hits(reader: FightReader, perms: Permissions, exchange: Exchange) -> int | None:
    if not perms.sees(reader.cast[exchange.actor]):
        return None
    return exchange.ruled_successes.get("attack") or exchange.thrown["attack"].roll.successes or 0


def _guards(reader: FightReader, who: str, weapon: Weapon) -> list[Guard]:
    return reader.guards(who, weapon) or reader.guards(who, weapon, by_spell=True)


def _hopelessness(reader: FightReader, perms: Permissions, exchange: Exchange) -> str:
    """With successes carried over to damage, even a defence that fails is worth making."""
    hits, who = _known_hits(reader, perms, exchange), exchange.target
    if not (hits and who and exchange.weapon) or reader.house.carry_over == "on":
        return ""
    sheet, most = reader.sheet(who), 0
    for guard in _guards(reader, who, exchange.weapon):
        ticked = [
            with_ticks(sheet, guard.pool, (k,), reader.house) for k in ticks(sheet, guard.pool)
        ]
        if any(map(rolls_again, (guard.pool, *ticked))):
            return ""
        dice = total(guard.pool)
        most = max(most, dice + sum(max(0, total(pool) - dice) for pool in ticked))
    willpower = sheet.willpower.temporary > 0
    if most + willpower >= hits:
        return ""
    means = dice_count(most) + (", even with Willpower" if willpower else "")
    return f"No defence can stop it: the best has {means}."


def _defence(
    reader: FightReader, perms: Permissions, exchange: Exchange, weapon: Weapon, who: str
) -> Asked:
    attacker, hits = reader.cast[exchange.actor], _known_hits(reader, perms, exchange)
    text = "An unseen attack connects."
    if hits is not None:
        text = f"{attacker.name}'s attack connects with {successes_count(hits)}."
    guards = _guards(reader, who, weapon)
    answers = [_guard_offer(reader, who, guard, hits) for guard in guards]
    hint = ""
    if hits and perms.reads(attacker):
        sheet = reader.sheet(who)
        blow = Blow.of(
            damage=damage_pool(attacker.sheet, weapon),
            soak=soak_pool(sheet, exchange.kind),
            wounds_left=max(1, sheet.wound_levels - sheet.wounds),
            damage_willpower=armed(reader, attacker.id, "damage"),
            soak_willpower=armed(reader, who, "soak"),
            house=reader.house,
        )
        odds = blow_odds(blow, hits)
        hint = f"{odds.wounds:.1f} wounds on average, {percent(odds.drop)} to go down"
    take = Offer.of(moves.Defend, "Take it", defence="take").but(hint=hint)
    return text, [*answers, take]


def _guard_offer(reader: FightReader, who: str, guard: Guard, hits: int | None) -> Offer:
    label, dice = guard.way.title(), total(guard.pool)
    hint = dice_count(dice)
    if hits:
        stakes = Stakes(willpower=armed(reader, who, "defence"), house_rules=reader.house)
        stakes = stakes.on(guard.pool)
        hint += f", {percent(at_least(successes_of(dice, stakes), hits))} to avoid it"
        if reader.sheet(who).willpower.temporary and not stakes.willpower:
            willed = at_least(successes_of(dice, stakes.but(willpower=True)), hits)
            hint += f" ({percent(willed)} with Willpower)"
    by_spell = guard.costs == "spell"
    if guard.costs == "action":
        hint += ". Uses an action"
    return Offer(
        action=moves.Defend.name,
        label=f"Give up the spell and {guard.way}" if by_spell else label,
        fields={"defence": guard.way, **({"give_up_spell": True} if by_spell else {})},
        preview=preview(reader, who, "defence", label, guard.pool, Stakes()),
        hint=hint,
    )


def _luck(reader: FightReader, exchange: Exchange, ask: Ask) -> Asked:
    sheet = reader.sheet(ask.character)
    points = luck_to_clear(sheet, exchange.thrown[ask.step].roll)
    hint = f"A plain failure instead. {sheet.luck.temporary} Luck to spend."
    return f"{ask.label}: a botch.", [
        Offer.of(moves.AnswerLuck, f"Spend {points} Luck", spend=True).but(hint=hint),
        Offer.of(moves.AnswerLuck, "Keep the botch", spend=False),
    ]


def _to_match(
    reader: FightReader, perms: Permissions, exchange: Exchange, step: Step
) -> int | None:
    """The successes that a defence or a resistance is up against, if the viewer knows them."""
    if step == "defence":
        return _known_hits(reader, perms, exchange)
    if step != "resistance" or not perms.sees(reader.cast[exchange.actor]):
        return None
    if exchange.share:
        return exchange.share.successes
    cast = exchange.thrown.get("spell")
    return exchange.ruled_successes.get("spell") or (cast.roll.successes if cast else None)


def _dice(reader: FightReader, ask: Ask, to_match: int | None) -> Asked:
    again = ", and one more for each 10" if ask.stakes.reroll_tens else ""
    roll = preview(
        reader, ask.character, ask.step, ask.label, ask.pool, ask.stakes, offers_willpower=False
    )
    text = f"{ask.label}: roll {dice_count(total(ask.pool))}{again}."
    if ask.step in ("defence", "resistance"):
        # One success may not be enough, so the usual odds would flatter it.
        roll = roll.but(chances=(), buys=())
    if to_match:
        willpower = ask.stakes.willpower or armed(reader, ask.character, ask.step)
        stakes = ask.stakes.but(willpower=willpower, house_rules=reader.house).on(ask.pool)
        chance = at_least(successes_of(total(roll.pool), stakes), to_match)
        text += f" It takes {successes_count(to_match)} to stop it: {percent(chance)}."
    return text, [
        Offer.of(moves.AnswerDice, "Use these dice").but(asks=("faces",), preview=roll),
        Offer.of(moves.AnswerDice, "Roll for me").but(hint="The server rolls from now on."),
    ]
