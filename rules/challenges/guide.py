"""How the odds of a Challenge are shown, and how a quick one is typed."""

from rules.challenges.house import ChallengesHouseRules
from rules.challenges.questions import ChallengesOddsQuestion
from rules.challenges.scoring import TONES
from rules.guide import Axis, OddsGuide, Sample
from rules.notation.dialect import Dialect, Switch


def _two_short(house: ChallengesHouseRules) -> float:
    question = ChallengesOddsQuestion(skill=5, difficulty=7, boost_dice=1, house_rules=house)
    return question.answer().outcomes["success"]


GUIDE = OddsGuide(
    opening={"skill": 5, "difficulty": 7, "boost_dice": 1},
    rows=Axis("boost_dice", range(7)),
    columns=Axis("difficulty", range(1, 11)),
    tones=TONES,
    samples={"boost_table": Sample("Skill 5 meets Difficulty 7 with one Boost die", _two_short)},
    asked_rules=("boost_table",),
)

DIALECT = Dialect(
    bare_field="skill",
    switches=(Switch(("boost",), {"boost_dice": 1}, "with one Boost die"),),
    examples=("5 vs 7", "5 vs 7 boost"),
)
