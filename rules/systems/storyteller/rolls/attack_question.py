"""A whole attack for anyone to try, with no sheets."""

from pydantic import Field

from rules.dice import odds
from rules.dice.rolls import AttackChances, Question
from rules.systems.storyteller.gear import Difficulty
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.attack_odds import Blow, wounds_dealt
from rules.systems.storyteller.rolls.dice import Stakes, check_willpower
from rules.systems.storyteller.rolls.odds import pool_odds
from rules.values import limits
from rules.values.model import Tone
from rules.values.refusals import BadInput

ATTACK_TONES: dict[str, Tone] = {
    "down": "good",
    "wounded": "gold",
    "unharmed": "magic",
    "defended": "plain",
    "miss": "plain",
    "botch": "bad",
}


class StorytellerAttackQuestion(Question):
    dice: int = Field(ge=0, le=limits.POOL, title="Attack dice")
    difficulty: Difficulty = 6
    damage: int = Field(ge=0, le=limits.POOL, title="Damage dice", description="With Strength.")
    defence: int = Field(
        0, ge=0, le=limits.POOL, title="Dodge or parry dice", description="0 doesn't defend."
    )
    soak: int = Field(0, ge=0, le=limits.POOL, title="Soak dice", description="Stamina and armour.")
    wounds_left: int = Field(7, ge=1, le=30, title="Wound Levels left")
    willpower: bool = Field(False, title="Willpower on the attack")
    defence_willpower: bool = Field(False, title="Willpower on the defence")
    house_rules: StorytellerHouseRules = StorytellerHouseRules()

    def answer(self) -> AttackChances:
        house, left = self.house_rules, self.wounds_left
        stakes = Stakes(difficulty=self.difficulty, willpower=self.willpower, house_rules=house)
        check_willpower(self.dice, stakes)
        if self.defence_willpower and not self.defence:
            raise BadInput("Willpower needs a defence with a die in it.", field="defence_willpower")
        swing = pool_odds(self.dice, stakes).outcomes
        hit, dealt = wounds_dealt(
            Blow(
                attack=self.dice,
                difficulty=self.difficulty,
                defence=self.defence,
                damage=self.damage,
                soak=self.soak,
                wounds_left=left,
                attack_willpower=self.willpower,
                defence_willpower=self.defence_willpower,
                house=house,
            )
        )
        hurt, down = [*dealt[1:left], *[0.0] * left][: left - 1], odds.at_least(dealt, left)
        outcomes = {
            "down": down,
            "wounded": sum(hurt),
            "unharmed": dealt[0],
            "defended": max(0.0, swing["success"] - hit) if self.defence else 0.0,
            "miss": swing["failure"],
            "botch": swing["botch"],
        }
        lost = (max(0.0, 1 - sum(hurt) - down), *hurt, down)
        return AttackChances(outcomes=outcomes, mean=odds.mean(lost), wounds=lost)
