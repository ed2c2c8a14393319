"""How Storyteller's odds are shown, and how its rolls are typed."""

from rules.dice.notation.dialect import Counting, Dialect, Switch
from rules.dice.rolls import total
from rules.display.charts import Axis, OddsGuide, Sample, Spread, WholeAttack
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.attack_odds import Blow, blow_odds
from rules.systems.storyteller.rolls.attack_question import ATTACK_TONES, StorytellerAttackQuestion
from rules.systems.storyteller.rolls.dice import TONES, Stakes
from rules.systems.storyteller.rolls.odds import pool_odds, successes_of
from rules.systems.storyteller.rolls.pools import trait_pool
from rules.systems.storyteller.sheet import ATTRIBUTES, StorytellerSheet
from rules.values.model import Json


def _botch(house: StorytellerHouseRules) -> float:
    return pool_odds(5, Stakes(difficulty=8, house_rules=house)).outcomes["botch"]


def _willpower(house: StorytellerHouseRules) -> float:
    return pool_odds(5, Stakes(difficulty=8, willpower=True, house_rules=house)).outcomes["success"]


def _drop(house: StorytellerHouseRules) -> float:
    return blow_odds(Blow(attack=6, damage=6, soak=1, wounds_left=3, house=house)).drop


def _wounded(house: StorytellerHouseRules) -> float:
    pool = trait_pool(StorytellerSheet(faith=4, wounds=4), ("Faith",), house)
    return pool_odds(total(pool), Stakes(house_rules=house)).outcomes["success"]


ATTACK_GUIDE = OddsGuide(
    opening={"dice": 7, "damage": 6, "defence": 4, "soak": 1, "wounds_left": 3},
    rows=Axis("dice", range(1, 13)),
    columns=Axis("damage", range(2, 11)),
    tones=ATTACK_TONES,
    spread=lambda asked: Spread("Wound Levels lost", asked.answer().wounds, asked.wounds_left),
    asked_rules=("botch", "willpower", "carry_over"),
    aim="to put the target down",
    counts="Wound Levels",
)
GUIDE = OddsGuide(
    opening={"dice": 5},
    rows=Axis("dice", range(1, 13)),
    columns=Axis("difficulty", range(2, 11)),
    tones=TONES,
    spread=lambda asked: Spread("Successes", successes_of(asked.dice, asked.stakes()), 1),
    samples={
        "botch": Sample("5 dice at difficulty 8 botch", _botch),
        "willpower": Sample("5 dice at difficulty 8 succeed with Willpower", _willpower),
        "carry_over": Sample("An attack of 6 dice, with 6 of damage, drops a goblin", _drop),
        "wound_penalties": Sample("4 dice at difficulty 6 succeed after 4 wounds", _wounded),
    },
    asked_rules=("botch", "willpower"),
    attack=WholeAttack(StorytellerAttackQuestion, ATTACK_GUIDE),
)


def _adopt(counting: Counting) -> Json | None:
    if counting.sides != 10 or not counting.ones_cancel or counting.again not in (None, 10):
        return None
    tens = counting.again == 10
    return {"dice": counting.dice, "difficulty": counting.at_least, "reroll_tens": tens}


DIALECT = Dialect(
    bare_field="dice",
    pool_sides=10,
    switches=(
        Switch(("wp",), {"willpower": True}, "spending Willpower"),
        Switch(("tens",), {"reroll_tens": True}),
    ),
    adopt=_adopt,
    abbreviations={name[:3].lower(): name for group in ATTRIBUTES.values() for name in group},
    examples=("dex + melee 7", "str + 4 tens", "wits + alert wp", "5d10>6f1"),
)
