from collections.abc import Mapping
from typing import ClassVar

from rules.dice.rolls import Fortune, Preview, RollResult
from rules.dice.throwing import Dice
from rules.display.layout import Section
from rules.sheets.sheet import SHARED
from rules.sheets.tracks import RefillTrack
from rules.systems.protocol import Amendment, System
from rules.systems.storyteller.actions import (
    DivineIntervention,
    Refill,
    ResistSpell,
    StorytellerRest,
    TakeWounds,
)
from rules.systems.storyteller.bestiary import STARTERS, StorytellerStatBlock, summary
from rules.systems.storyteller.display.guide import DIALECT, GUIDE
from rules.systems.storyteller.display.layout import layout
from rules.systems.storyteller.display.reference import REFERENCE
from rules.systems.storyteller.experience import StorytellerPrices
from rules.systems.storyteller.fight.initiative import INITIATIVE
from rules.systems.storyteller.fight.ladder import LADDER
from rules.systems.storyteller.fight.state import TARGETS_STEPS
from rules.systems.storyteller.gear import StorytellerCatalogue
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.magic.procedure import EFFECTS
from rules.systems.storyteller.magic.supplied import SUPPLIED
from rules.systems.storyteller.rolls import odds
from rules.systems.storyteller.rolls import request as requests
from rules.systems.storyteller.rolls.contests import StorytellerContests
from rules.systems.storyteller.rolls.judging import StorytellerJudgement
from rules.systems.storyteller.rolls.odds import StorytellerOddsQuestion, StorytellerScoreQuestion
from rules.systems.storyteller.rolls.request import StorytellerRollRequest
from rules.systems.storyteller.rolls.resisting import SpellResistance
from rules.systems.storyteller.rolls.rolling import open_to_luck, spend_luck
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.systems.storyteller.status import StorytellerStatus, status
from rules.systems.storyteller.templates import TEMPLATES
from rules.values.model import Json

LUCK = Amendment("luck", "Spend 1 Luck", die="one")


class Storyteller(System[StorytellerSheet, StorytellerHouseRules, StorytellerRollRequest]):
    key: ClassVar = "storyteller"
    name: ClassVar = "Storyteller"
    summary: ClassVar = "Pools of d10s where 1s cancel, with fights on a ladder of ticks."

    sheet = StorytellerSheet
    house_rules = StorytellerHouseRules
    roll_request = StorytellerRollRequest
    status_type = StorytellerStatus
    score_question = StorytellerScoreQuestion
    odds_question = StorytellerOddsQuestion
    stat_block = StorytellerStatBlock
    catalogue = StorytellerCatalogue
    prices = StorytellerPrices

    shared = SHARED | {
        *("attributes", "abilities", "spellcasting", "faith", "willpower", "luck"),
        *("wound_levels", "wounds", "weapons", "armour", "spells", "saved_rolls", "orders"),
    }
    called_fields = ("dice", "reroll_tens")
    actions = (DivineIntervention, ResistSpell, StorytellerRest, Refill, TakeWounds, RefillTrack)
    harm = TakeWounds
    amendments = (LUCK,)
    contests = StorytellerContests()
    resistance = SpellResistance()
    judgement = StorytellerJudgement
    encounter = LADDER
    effects = EFFECTS
    supplied = SUPPLIED
    starters = STARTERS
    reference = REFERENCE
    guide = GUIDE
    dialect = DIALECT
    unrolled = ("Luck",)
    ranked_budget = True
    templates = TEMPLATES

    def status(self, sheet: StorytellerSheet, house: StorytellerHouseRules) -> StorytellerStatus:
        return status(sheet, house)

    def layout(self, sheet: StorytellerSheet, house: StorytellerHouseRules) -> tuple[Section, ...]:
        return layout(sheet, house)

    def preview(
        self, sheet: StorytellerSheet, request: StorytellerRollRequest, house: StorytellerHouseRules
    ) -> Preview:
        return requests.preview(sheet, request, house)

    def roll(
        self,
        sheet: StorytellerSheet,
        request: StorytellerRollRequest,
        house: StorytellerHouseRules,
        dice: Dice,
    ) -> tuple[StorytellerSheet, RollResult]:
        return requests.roll(sheet, request, house, dice)

    def summarise(self, sheet: StorytellerSheet) -> str:
        return summary(sheet)

    def revise(self, sheet: StorytellerSheet, patch: Json) -> StorytellerSheet:
        """A lowered limit trims the value under it, unless the patch sets that value too."""
        # The new limit is known only once it is parsed, so the value waits at 0 until then.
        refit = [
            pool
            for pool in ("willpower", "luck")
            if isinstance(patch.get(pool), Mapping) and "temporary" not in patch[pool]
        ]
        emptied = {pool: getattr(sheet, pool).but(temporary=0) for pool in refit}
        revised = super().revise(sheet.but(wounds=0, **emptied), patch)
        for pool in refit:
            points = getattr(revised, pool)
            kept = min(points.permanent, getattr(sheet, pool).temporary)
            revised = revised.but(**{pool: points.but(temporary=kept)})
        if "wounds" not in patch:
            revised = revised.but(wounds=min(sheet.wounds, revised.wound_levels))
        for key, spell in revised.spells.items():
            known = sheet.spells[key].spend if key in sheet.spells else {}
            for track in spell.spend.keys() - known.keys():
                sheet.template.require("tracks", track, f"sheet.spells.{key}.spend.{track}")
        return revised

    def may_amend(self, sheet: StorytellerSheet, roll: RollResult) -> tuple[str, ...]:
        return (LUCK.name,) if sheet.luck_on_offer and open_to_luck(roll) else ()

    def amend(
        self, name: str, sheet: StorytellerSheet, roll: RollResult
    ) -> tuple[StorytellerSheet, RollResult]:
        if name != LUCK.name:
            return super().amend(name, sheet, roll)
        return spend_luck(sheet, roll)

    def fortune(self, roll: RollResult) -> Fortune | None:
        passes_or_fails = roll.label != INITIATIVE and not roll.question.get("resisting")
        return odds.fortune(roll) if passes_or_fails else None

    def is_a_defence(self, roll_key: str) -> bool:
        return roll_key.rpartition(":")[2] in TARGETS_STEPS


SYSTEM = Storyteller()
