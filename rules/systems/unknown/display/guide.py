"""How the Unknown's odds are shown, and how its rolls are typed."""

from typing import get_args

from rules.dice.notation.dialect import Counting, Dialect, Switch
from rules.dice.rolls import Term
from rules.display.charts import Axis, OddsGuide, Sample, Spread, WholeAttack
from rules.systems.unknown.attributes import AttributeName
from rules.systems.unknown.fight.attack_question import ATTACK_TONES, UnknownAttackQuestion
from rules.systems.unknown.harm import knocks_down, rally_roll
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import BEST_TARGET, TONES, Scoring
from rules.systems.unknown.rolls.odds import UnknownOddsQuestion
from rules.systems.unknown.rolls.pools import PreparedRoll, trait_pool
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import HEALTH, SANITY
from rules.values.model import Json

OPEN_ENDED = Scoring(needed=None)


def _someone(**attributes: int) -> UnknownSheet:
    return UnknownSheet.model_validate({"attributes": attributes})


def _at_two_thirds(house: UnknownHouseRules) -> float:
    sheet = HEALTH.moved(_someone(strength=3, constitution=4), -2)
    lifting = PreparedRoll("Strength", trait_pool(sheet, ["Strength"], house), Scoring())
    return odds.succeeding(odds.alone(lifting))


def _knocked_out(house: UnknownHouseRules) -> float:
    sheet, damage = _someone(constitution=1), odds.successes(6, OPEN_ENDED)
    return sum(p for dealt, p in enumerate(damage) if knocks_down(sheet, HEALTH, dealt, house))


def _rallying(house: UnknownHouseRules) -> float:
    sheet = SANITY.moved(_someone(conviction=4), -4)
    return odds.succeeding(odds.alone(rally_roll(sheet, SANITY, house)))


def _even_match(house: UnknownHouseRules) -> float:
    forecast = odds.opposed_by(odds.successes(5, OPEN_ENDED), defending=False, house=house)
    return odds.succeeding(
        forecast(PreparedRoll("Attack", (Term(label="Dice", dice=5),), OPEN_ENDED))
    )


def _spread(asked: UnknownOddsQuestion) -> Spread:
    scoring = asked.scoring()
    return Spread("Successes", odds.successes(asked.dice, scoring), scoring.to_succeed)


ATTACK_GUIDE = OddsGuide(
    opening={"dice": 6, "damage": 4, "defence": 3},
    rows=Axis("dice", range(1, 13)),
    columns=Axis("defence", range(9)),
    tones=ATTACK_TONES,
    spread=lambda asked: Spread("Damage dealt", asked.answer().wounds, 1),
    asked_rules=("knockout", "opposed_ties"),
    aim="to wound or knock out the target",
    counts="damage",
)
GUIDE = OddsGuide(
    opening={"dice": 5},
    rows=Axis("dice", range(13)),
    columns=Axis("needed", range(1, 8)),
    tones=TONES,
    spread=_spread,
    samples={
        "bands": Sample("Strength 3 succeeds at 4 of 6 Health", _at_two_thirds),
        "knockout": Sample("6 dice of damage knock out someone at 3 Health", _knocked_out),
        "sanity_rolls": Sample("Conviction 4 regains control while Going Mad", _rallying),
        "opposed_ties": Sample("An attack of 5 dice beats a defence of 5", _even_match),
    },
    attack=WholeAttack(UnknownAttackQuestion, ATTACK_GUIDE),
)


def _adopt(counting: Counting) -> Json | None:
    """A count with no need to meet is an open-ended roll."""
    target, again = counting.at_least, counting.again
    if counting.sides != 10 or counting.ones_cancel or target < BEST_TARGET:
        return None
    if again is not None and again < max(9, target):
        return None
    return {"dice": counting.dice, "target": target, "again": again, "open_ended": True}


DIALECT = Dialect(
    bare_field="dice",
    pool_sides=10,
    switches=(
        Switch(("adv", "advantage"), {"advantage": True}),
        Switch(("circ", "circumstance"), {"circumstance": True}),
        Switch(("open",), {"needed": None}),
    ),
    adopt=_adopt,
    abbreviations={name[:3].lower(): name for name in get_args(AttributeName)}
    | {"con": "Constitution", "cnv": "Conviction", "hp": "Health"},
    examples=("dex + 2 needs 3", "wits adv", "6 open", "{5d10!}>8"),
)
