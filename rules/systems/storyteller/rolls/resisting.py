"""Any roll of Spellcasting or Faith is a casting, and can be resisted."""

from rules.dice.rolls import RollResult
from rules.dice.throwing import Dice
from rules.procedures.resisting import Resistance
from rules.sheets.actions import Line
from rules.systems.storyteller.actions import ResistSpell, Who
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.rolling import with_stakes


class SpellResistance(Resistance):
    def is_casting(self, roll: RollResult) -> bool:
        return any(term.trait in ("Spellcasting", "Faith") for term in roll.pool)

    def roll(
        self,
        who: Who,
        casting: RollResult,
        house: StorytellerHouseRules,
        dice: Dice,
        faces: tuple[int, ...] | None,
    ) -> Line:
        resist = ResistSpell(successes=casting.successes or 0, faces=faces)
        return resist.apply(who, house, dice).lines[0]

    def against(self, resistance: RollResult, casting: RollResult) -> RollResult:
        stakes = Stakes.model_validate(resistance.question)
        return with_stakes(resistance, stakes.but(resisting=casting.successes))
