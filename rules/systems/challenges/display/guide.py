"""How the odds of a Challenge are shown, and how a quick one is typed."""

from rules.dice.notation.dialect import Dialect, Switch
from rules.dice.odds import mixed
from rules.display.charts import Axis, OddsGuide, Sample, Spread
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls.odds import ChallengesOddsQuestion, chosen_faces
from rules.systems.challenges.rolls.scoring import TONES, judge


def _two_short(house: ChallengesHouseRules) -> float:
    question = ChallengesOddsQuestion(skill=5, difficulty=7, boost_dice=1, house_rules=house)
    return question.answer().outcomes["success"]


def _ratings(asked: ChallengesOddsQuestion) -> Spread:
    stakes = asked.stakes()
    chances = mixed(
        (chance, (*[0.0] * judge(stakes, face).rating, 1.0))
        for face, chance in chosen_faces(stakes, asked.boost_dice).items()
    )
    return Spread("Rating", chances, asked.difficulty)


GUIDE = OddsGuide(
    opening={"skill": 5, "difficulty": 7, "boost_dice": 1},
    rows=Axis("boost_dice", range(7)),
    columns=Axis("difficulty", range(1, 11)),
    tones=TONES,
    spread=_ratings,
    samples={"boost_table": Sample("Skill 5 meets Difficulty 7 with one Boost die", _two_short)},
    asked_rules=("boost_table",),
)

DIALECT = Dialect(
    bare_field="skill",
    switches=(
        Switch(("boost",), {"boost_dice": 1}, "with one Boost die"),
        *(Switch((f"boost{n}",), {"boost_dice": n}, f"with {n} Boost dice") for n in range(2, 7)),
    ),
    examples=("5 vs 7", "5 vs 7 boost", "5 vs 8 boost2"),
)
