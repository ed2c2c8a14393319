"""The exact odds of a whole attack: the swing, any defence, damage and soak."""

from dataclasses import dataclass, replace
from functools import lru_cache

from pydantic import Field

from rules.dice import odds
from rules.dice.odds import Distribution
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import successes_of
from rules.values import limits
from rules.values.model import Model


@dataclass(frozen=True)
class Blow:
    """The dice on both sides of an attack, after every penalty."""

    attack: int
    damage: int
    soak: int
    wounds_left: int
    """The Wound Levels that would put the target down."""
    difficulty: int = 6
    defence: int = 0
    """The dice of the target's dodge or parry. With none, there is no defence."""
    attack_willpower: bool = False
    defence_willpower: bool = False
    damage_willpower: bool = False
    soak_willpower: bool = False
    house: StorytellerHouseRules = StorytellerHouseRules()  # noqa: RUF009 (it is frozen)


class BlowOdds(Model):
    hit: float
    wounds: float = Field(description="Wound Levels lost on average, misses included.")
    drop: float = Field(description="The chance that the target goes down.")


class AttackOdds(Model):
    undefended: BlowOdds
    defended: BlowOdds | None = Field(description="Null if the target can't defend.")


def attack_odds(blow: Blow) -> AttackOdds:
    return AttackOdds(
        undefended=blow_odds(replace(blow, defence=0)),
        defended=blow_odds(blow) if blow.defence > 0 else None,
    )


@lru_cache(maxsize=4096)
def blow_odds(blow: Blow, rolled: int | None = None) -> BlowOdds:
    """Once the attack has `rolled` its successes, these are the odds of what is still to come."""
    if rolled is None:
        attack = _successes(blow, blow.attack, blow.attack_willpower, difficulty=blow.difficulty)
    else:
        attack = (*[0.0] * rolled, 1.0)
    margins = odds.reduced(attack, _successes(blow, blow.defence, blow.defence_willpower))
    hit = odds.at_least(margins, 1)
    if not hit:
        return BlowOdds(hit=0, wounds=0, drop=0)

    # The chance of each count of bonus damage dice. Misses are left out, as they do no harm.
    bonuses = margins[1:] if blow.house.carry_over == "on" else (hit,)
    damage = odds.mixed(
        (chance, _successes(blow, blow.damage + bonus, blow.damage_willpower, tens=True))
        for bonus, chance in enumerate(bonuses)
        if chance > odds.NEGLIGIBLE or not bonus
    )
    wounds = odds.reduced(damage, _successes(blow, blow.soak, blow.soak_willpower, tens=True))
    drop = odds.at_least(wounds, blow.wounds_left)
    lost = odds.mean(wounds[: blow.wounds_left]) + drop * blow.wounds_left
    return BlowOdds(hit=hit, wounds=lost, drop=drop)


def _successes(
    blow: Blow, dice: int, willpower: bool, *, difficulty: int = 6, tens: bool = False
) -> Distribution:
    stakes = Stakes(
        difficulty=difficulty,
        willpower=willpower and dice > 0,
        reroll_tens=tens,
        house_rules=blow.house,
    )
    return successes_of(min(dice, limits.POOL), stakes)
