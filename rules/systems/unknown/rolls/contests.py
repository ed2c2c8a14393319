"""Opposed rolls that both sides make for themselves, and long tasks."""

from types import MappingProxyType
from typing import ClassVar

from rules.dice.tallies import ScoreOdds
from rules.procedures.contests import ContestRules
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import to_win
from rules.systems.unknown.rolls.odds import outcomes, successes
from rules.systems.unknown.rolls.request import UnknownRollRequest, prepared_from
from rules.systems.unknown.sheet import UnknownSheet
from rules.values.model import Json


class UnknownContests(ContestRules):
    botch: ClassVar = "awful"
    botch_name: ClassVar = "awful fumble"
    shared_fields: ClassVar = ("target", "open_ended")
    without_need: ClassVar = MappingProxyType({"open_ended": True})
    counts_in_the_open: ClassVar = True

    def odds(
        self, sheet: UnknownSheet, request: UnknownRollRequest, house: UnknownHouseRules
    ) -> ScoreOdds:
        prepared = prepared_from(sheet, request, house)
        dice, scoring = prepared.dice, prepared.scoring
        return ScoreOdds.of(successes(dice, scoring), outcomes(dice, scoring)["awful"])

    def wins_a_tie(self, successes: int, asked: Json, house: UnknownHouseRules) -> bool:
        return successes >= to_win(successes, defending=asked["defending"], house=house)

    def botch_loses_all(self, house: UnknownHouseRules) -> bool:
        return house.task_fumble == "loses_all"
