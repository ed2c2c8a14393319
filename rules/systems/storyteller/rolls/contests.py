"""Contests and long tasks, which the book doesn't have."""

from typing import ClassVar

from rules.dice.rolls import total
from rules.dice.tallies import ScoreOdds
from rules.procedures.contests import ContestRules
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.odds import pool_odds, successes_of
from rules.systems.storyteller.rolls.request import StorytellerRollRequest, pool_of
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.model import Json


class StorytellerContests(ContestRules):
    botch: ClassVar = "botch"
    botch_name: ClassVar = "botch"
    shared_fields: ClassVar = ("difficulty",)

    def odds(
        self, sheet: StorytellerSheet, request: StorytellerRollRequest, house: StorytellerHouseRules
    ) -> ScoreOdds:
        pool = pool_of(sheet, request, house)
        dice, stakes = total(pool), request.stakes(house).on(pool)
        return ScoreOdds.of(successes_of(dice, stakes), pool_odds(dice, stakes).outcomes["botch"])

    def wins_a_tie(self, successes: int, asked: Json, house: StorytellerHouseRules) -> bool:
        return successes > 0 and house.contest_ties == "actor"

    def botch_loses_all(self, house: StorytellerHouseRules) -> bool:
        return house.task_botch == "loses_all"
