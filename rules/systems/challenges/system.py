from collections.abc import Mapping
from typing import ClassVar

from rules.challenges import odds, quick
from rules.challenges.boosting import verdict_without_difficulty
from rules.challenges.challenge import CHALLENGE
from rules.challenges.conflict import CONFLICT
from rules.challenges.foes import STARTERS, ChallengesStatBlock
from rules.challenges.guide import DIALECT, GUIDE
from rules.challenges.house import ChallengesHouseRules
from rules.challenges.layout import layout
from rules.challenges.questions import ChallengesOddsQuestion, ChallengesScoreQuestion
from rules.challenges.quick import ChallengesRollRequest
from rules.challenges.recovery import ChallengesRest, ResistStrain, TakeStrain
from rules.challenges.reference import REFERENCE
from rules.challenges.sheet import ChallengesSheet
from rules.challenges.status import ChallengesStatus, status
from rules.dice import Dice
from rules.layout import Section
from rules.rolls import Preview, Roll, Veiled
from rules.system import System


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

    shared = frozenset({"skills", "willpower", "strains", "conditions"})
    actions = (ChallengesRest, ResistStrain, TakeStrain)
    harm = TakeStrain
    call = CHALLENGE
    encounter = CONFLICT
    starters = STARTERS
    reference = REFERENCE
    guide = GUIDE
    dialect = DIALECT

    def traits(self, sheet: ChallengesSheet) -> Mapping[str, int]:
        return sheet.skills

    def status(self, sheet: ChallengesSheet, house: ChallengesHouseRules) -> ChallengesStatus:
        return status(sheet)

    def layout(self, sheet: ChallengesSheet, house: ChallengesHouseRules) -> tuple[Section, ...]:
        return layout(sheet, house)

    def preview(
        self, sheet: ChallengesSheet, request: ChallengesRollRequest, house: ChallengesHouseRules
    ) -> Preview:
        stakes = quick.stakes_of(sheet, request, house)
        return odds.preview(quick.label_of(request, stakes), sheet, stakes, request.boost_dice)

    def roll(
        self,
        sheet: ChallengesSheet,
        request: ChallengesRollRequest,
        house: ChallengesHouseRules,
        dice: Dice,
    ) -> tuple[ChallengesSheet, Roll]:
        return quick.quick_challenge(sheet, request, house, dice)

    def veil(self, roll: Roll) -> Veiled:
        verdict = verdict_without_difficulty(roll)
        return Veiled(marks=roll.marks, rating=roll.rating, verdict=verdict)


SYSTEM = Challenges()
