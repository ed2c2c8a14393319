from types import MappingProxyType
from typing import ClassVar

from rules.dice.rolls import Fortune, PartialResult, Preview, RollResult
from rules.dice.throwing import Dice
from rules.display.layout import Section
from rules.sheets.sheet import SHARED
from rules.sheets.tracks import RefillTrack
from rules.systems.protocol import System
from rules.systems.unknown.actions import ACTIONS, Hit
from rules.systems.unknown.bestiary import STARTERS, UnknownStatBlock
from rules.systems.unknown.display.guide import DIALECT, GUIDE
from rules.systems.unknown.display.layout import layout
from rules.systems.unknown.display.reference import REFERENCE
from rules.systems.unknown.experience import UnknownPrices
from rules.systems.unknown.fight.board import UnknownFight
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls import request as requests
from rules.systems.unknown.rolls.contests import UnknownContests
from rules.systems.unknown.rolls.judging import UnknownJudgement
from rules.systems.unknown.rolls.odds import UnknownOddsQuestion, UnknownScoreQuestion
from rules.systems.unknown.rolls.request import UnknownRollRequest
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.status import UnknownStatus, status_of
from rules.systems.unknown.tracks import FLOOR, HEALTH, TRACKS
from rules.values.model import Json
from rules.values.words import successes_count


class Unknown(System[UnknownSheet, UnknownHouseRules, UnknownRollRequest]):
    key: ClassVar = "unknown"
    name: ClassVar = "The Unknown"
    summary: ClassVar = "Pools of d10s against a need, with Health, Sanity and no initiative."

    sheet = UnknownSheet
    house_rules = UnknownHouseRules
    roll_request = UnknownRollRequest
    status_type = UnknownStatus
    score_question = UnknownScoreQuestion
    odds_question = UnknownOddsQuestion
    stat_block = UnknownStatBlock
    prices = UnknownPrices

    shared = SHARED | {
        *("attributes", "temporary", "skills", "virtue", "vice", "health", "sanity"),
        *("items", "attacks", "orders", "minion"),
    }
    gms_fields = frozenset({"minion"})
    difficulty_field = "needed"
    rival_fields = ("opposing_successes", "opposing_dice", "open_ended")
    called_fields = (*rival_fields, "defending", "target")
    actions = (*ACTIONS, RefillTrack)
    harm = Hit
    contests = UnknownContests()
    judgement = UnknownJudgement
    left_to_the_gm = MappingProxyType({"await_verdict": True})
    encounter = UnknownFight()
    starters = STARTERS
    reference = REFERENCE
    guide = GUIDE
    dialect = DIALECT

    def status(self, sheet: UnknownSheet, house: UnknownHouseRules) -> UnknownStatus:
        return status_of(sheet, house)

    def layout(self, sheet: UnknownSheet, house: UnknownHouseRules) -> tuple[Section, ...]:
        return layout(sheet, house)

    def preview(
        self, sheet: UnknownSheet, request: UnknownRollRequest, house: UnknownHouseRules
    ) -> Preview:
        return requests.preview(sheet, request, house)

    def roll(
        self, sheet: UnknownSheet, request: UnknownRollRequest, house: UnknownHouseRules, dice: Dice
    ) -> tuple[UnknownSheet, RollResult]:
        return sheet, requests.roll(sheet, request, house, dice)

    def revise(self, sheet: UnknownSheet, patch: Json) -> UnknownSheet:
        """Death outlasts the Constitution 0 that caused it, and hours owed lapse above −1."""
        revised = super().revise(sheet, patch)
        if HEALTH.is_gone(revised):
            revised = HEALTH.changed(revised, gone=True)
        for track in TRACKS.values():
            if track.current(revised) > FLOOR:
                revised = track.changed(revised, hours=0)
        return revised

    def partial_result(self, roll: RollResult) -> PartialResult:
        count = roll.successes or 0
        return PartialResult(marks=roll.marks, successes=count, verdict=successes_count(count))

    def fortune(self, roll: RollResult) -> Fortune | None:
        return odds.fortune(roll)


SYSTEM = Unknown()
