from typing import ClassVar

from rules.dice.rolls import Fortune, PartialResult, Preview, RollResult
from rules.dice.throwing import Dice
from rules.display.layout import Section
from rules.sheets.sheet import SHARED
from rules.sheets.tracks import RefillTrack
from rules.systems.challenges.actions import ChallengesRest, ResistStrain, TakeStrain
from rules.systems.challenges.bestiary import STARTERS, ChallengesStatBlock
from rules.systems.challenges.challenge.procedure import CHALLENGE
from rules.systems.challenges.conflict.procedure import CONFLICT
from rules.systems.challenges.display.guide import DIALECT, GUIDE
from rules.systems.challenges.display.layout import layout
from rules.systems.challenges.display.reference import REFERENCE
from rules.systems.challenges.experience import ChallengesPrices
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls import odds
from rules.systems.challenges.rolls.boosting import verdict_without_difficulty
from rules.systems.challenges.rolls.judging import ChallengesJudgement
from rules.systems.challenges.rolls.odds import ChallengesOddsQuestion, ChallengesScoreQuestion
from rules.systems.challenges.rolls.request import (
    ChallengesRollRequest,
    label_of,
    quick_challenge,
    stakes_of,
)
from rules.systems.challenges.sheet import ChallengesSheet, ChallengesStatus, status
from rules.systems.protocol import System


class Challenges(System[ChallengesSheet, ChallengesHouseRules, ChallengesRollRequest]):
    key: ClassVar = "challenges"
    name: ClassVar = "Challenges"
    summary: ClassVar = "A Skill against a Difficulty. No dice, unless you pay Willpower to Boost."

    sheet = ChallengesSheet
    house_rules = ChallengesHouseRules
    roll_request = ChallengesRollRequest
    status_type = ChallengesStatus
    score_question = ChallengesScoreQuestion
    odds_question = ChallengesOddsQuestion
    stat_block = ChallengesStatBlock
    prices = ChallengesPrices

    shared = SHARED | {"skills", "willpower", "strains"}
    actions = (ChallengesRest, ResistStrain, TakeStrain, RefillTrack)
    harm = TakeStrain
    judgement = ChallengesJudgement
    call = CHALLENGE
    encounter = CONFLICT
    starters = STARTERS
    reference = REFERENCE
    guide = GUIDE
    dialect = DIALECT
    bears_on = "ratings"

    def status(self, sheet: ChallengesSheet, house: ChallengesHouseRules) -> ChallengesStatus:
        return status(sheet)

    def layout(self, sheet: ChallengesSheet, house: ChallengesHouseRules) -> tuple[Section, ...]:
        return layout(sheet, house)

    def preview(
        self, sheet: ChallengesSheet, request: ChallengesRollRequest, house: ChallengesHouseRules
    ) -> Preview:
        stakes = stakes_of(sheet, request, house)
        return odds.preview(label_of(request, stakes), sheet, stakes, request.boost_dice)

    def roll(
        self,
        sheet: ChallengesSheet,
        request: ChallengesRollRequest,
        house: ChallengesHouseRules,
        dice: Dice,
    ) -> tuple[ChallengesSheet, RollResult]:
        return quick_challenge(sheet, request, house, dice)

    def partial_result(self, roll: RollResult) -> PartialResult:
        verdict = verdict_without_difficulty(roll)
        return PartialResult(marks=roll.marks, rating=roll.rating, verdict=verdict)

    def fortune(self, roll: RollResult) -> Fortune | None:
        return odds.fortune(roll)


SYSTEM = Challenges()
