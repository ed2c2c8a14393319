"""A whole attack for anyone to try, with no sheets."""

from pydantic import Field

from rules.dice.odds import NOTHING, mean, trimmed
from rules.dice.rolls import AttackChances, Question
from rules.systems.unknown.harm import knocks_down
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import Scoring
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import HEALTH
from rules.values import limits
from rules.values.model import Tone

ATTACK_TONES: dict[str, Tone] = {
    "down": "good",
    "wounded": "good",
    "unharmed": "gold",
    "miss": "plain",
}
OPEN_ENDED = Scoring(needed=None)
STURDY = UnknownSheet.model_validate({"attributes": {"constitution": 10}})


class UnknownAttackQuestion(Question):
    dice: int = Field(ge=1, le=limits.POOL, title="Attack dice")
    damage: int = Field(ge=1, le=limits.POOL, title="Damage dice")
    defence: int = Field(
        0, ge=0, le=limits.POOL, title="Defence dice", description="0 doesn't defend."
    )
    health: int = Field(
        6, ge=0, le=HEALTH.maximum(STURDY), title="Health left", description="Before the blow."
    )
    advantage: bool = Field(False, title="Advantage on the attack")
    minion: bool = Field(False, title="The target is a minion")
    house_rules: UnknownHouseRules = UnknownHouseRules()

    def answer(self) -> AttackChances:
        house, scoring = self.house_rules, OPEN_ENDED.but(again=10 if self.advantage else None)
        attack = odds.successes(self.dice, scoring)
        defence = odds.successes(self.defence, OPEN_ENDED) if self.defence else NOTHING
        hit = odds.chance_to_hit(attack, defence, house)
        target = HEALTH.moved(STURDY.but(minion=self.minion), self.health - HEALTH.maximum(STURDY))
        outcomes = dict.fromkeys(ATTACK_TONES, 0.0) | {"miss": max(0.0, 1 - hit)}
        dealt = [hit * chance for chance in odds.successes(self.damage, OPEN_ENDED)]
        for points, chance in enumerate(dealt):
            standing = "wounded" if points else "unharmed"
            outcomes["down" if knocks_down(target, HEALTH, points, house) else standing] += chance
        wounds = (outcomes["miss"] + dealt[0], *dealt[1:])
        return AttackChances(outcomes=outcomes, mean=mean(wounds), wounds=trimmed(wounds))
