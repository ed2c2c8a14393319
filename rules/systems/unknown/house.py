from typing import Literal

from pydantic import Field

from rules.sheets.modifiers import SpecialityRule
from rules.values.model import Model


class UnknownHouseRules(Model):
    bands: Literal["table", "prose"] = Field(
        "table",
        title="Exactly two thirds",
        description="4 of 6 Health is Hurt by the book's Table, and still Healthy by its Prose.",
    )
    knockout: Literal["before", "after"] = Field(
        "before",
        title="Judge a knock-out",
        description="3 damage at 3 Health leaves you standing if Before, and out cold if After.",
    )
    sanity_rolls: Literal["exempt", "penalised"] = Field(
        "exempt",
        title="Rolls to keep your mind",
        description="Going Mad, Conviction 3 rolls 3 dice if Exempt, and 1 if Penalised.",
    )
    opposed_ties: Literal["defender", "attacker"] = Field(
        "defender",
        title="A tie goes to the",
        description="2 successes against 2 miss under Defender, and hit under Attacker.",
    )
    task_fumble: Literal["loses_all", "counts_zero"] = Field(
        "loses_all",
        title="An awful fumble in a long task",
        description="With 6 successes gathered, it leaves none under Loses all, or else all 6.",
    )
    specialities: SpecialityRule = Field(
        "tens_again",
        title="A speciality",
        description="Ticked for a roll that it fits, it rolls tens again, adds a die, or nothing.",
    )
