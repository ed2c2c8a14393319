from typing import Literal

from pydantic import Field

from rules.sheets.modifiers import SpecialityRule
from rules.values.model import Model


class StorytellerHouseRules(Model):
    botch: Literal["no_hits", "more_ones"] = Field(
        "no_hits",
        title="A botch",
        description="“1 1 6” at difficulty 6 fails under No hits, and botches under More ones.",
    )
    willpower: Literal["guaranteed", "cancellable"] = Field(
        "guaranteed",
        title="Willpower's success",
        description="“1 3 4” with Willpower is 1 success if Guaranteed, and none if Cancellable.",
    )
    carry_over: Literal["off", "on"] = Field(
        "off",
        title="Carry attack successes over",
        description="On: 4 successes against a dodge of 1 add 2 damage dice.",
    )
    extra_actions: Literal["same_tick", "one_per_tick"] = Field(
        "same_tick",
        title="Extra actions",
        description="Three actions from tick 3 all fall on 3, or on 3, 2 and 1.",
    )
    wound_penalties: Literal["none", "classic"] = Field(
        "none",
        title="Wound penalties",
        description="Classic: 4 of 7 Wound Levels cost 2 dice, not on damage, soak or Willpower.",
    )
    contest_ties: Literal["resister", "actor"] = Field(
        "resister",
        title="A tied contest goes to the",
        description="2 successes against 2 lose under Resister, and win under Actor.",
    )
    task_botch: Literal["loses_all", "counts_zero"] = Field(
        "loses_all",
        title="A botch in a long task",
        description="With 6 successes gathered, it leaves none under Loses all, or else all 6.",
    )
    specialities: SpecialityRule = Field(
        "tens_again",
        title="A speciality",
        description="Ticked for a roll that it fits, it rolls tens again, adds a die, or nothing.",
    )
