"""The exact odds of a whole attack: the swing, any defence, damage and soak."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from pydantic import Field

from rules.dice import odds
from rules.dice.odds import Distribution
from rules.dice.rolls import Term, rolls_again, shifted, total
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import successes_of
from rules.values import limits
from rules.values.model import Model

Pool = Sequence[Term]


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
    defence_difficulty: int = 6
    damage_difficulty: int = 6
    soak_difficulty: int = 6
    attack_tens: bool = False

    @classmethod
    def of(
        cls,
        difficulty: int = 6,
        *,
        damage: Pool,
        soak: Pool,
        attack: Pool = (),
        defence: Pool = (),
        **more: Any,
    ) -> Self:
        """From whole pools, whose modifiers may shift a difficulty."""
        return cls(
            attack=total(attack),
            difficulty=shifted(difficulty, attack),
            attack_tens=bool(rolls_again(attack)),
            defence=total(defence),
            defence_difficulty=shifted(6, defence),
            damage=total(damage),
            damage_difficulty=shifted(6, damage),
            soak=total(soak),
            soak_difficulty=shifted(6, soak),
            **more,
        )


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
    hit, wounds = wounds_dealt(blow, rolled)
    drop = odds.at_least(wounds, blow.wounds_left)
    lost = odds.mean(wounds[: blow.wounds_left]) + drop * blow.wounds_left
    return BlowOdds(hit=hit, wounds=lost, drop=drop)


def wounds_dealt(blow: Blow, rolled: int | None = None) -> tuple[float, Distribution]:
    """The chance of a hit, and of each count of wounds through one. Those add up to the first."""
    if rolled is None:
        attack = _successes(
            blow, blow.attack, blow.attack_willpower, blow.difficulty, tens=blow.attack_tens
        )
    else:
        attack = (*[0.0] * rolled, 1.0)
    defence = _successes(blow, blow.defence, blow.defence_willpower, blow.defence_difficulty)
    margins = odds.reduced(attack, defence)
    hit = odds.at_least(margins, 1)
    if not hit:
        return 0, (0.0,)

    # The chance of each count of bonus damage dice. Misses are left out, as they do no harm.
    bonuses = margins[1:] if blow.house.carry_over == "on" else (hit,)
    damage = odds.mixed(
        (
            chance,
            _successes(
                blow, blow.damage + bonus, blow.damage_willpower, blow.damage_difficulty, tens=True
            ),
        )
        for bonus, chance in enumerate(bonuses)
        if chance > odds.NEGLIGIBLE or not bonus
    )
    soak = _successes(blow, blow.soak, blow.soak_willpower, blow.soak_difficulty, tens=True)
    return hit, odds.reduced(damage, soak)


def _successes(
    blow: Blow, dice: int, willpower: bool, difficulty: int, *, tens: bool = False
) -> Distribution:
    stakes = Stakes(
        difficulty=difficulty,
        willpower=willpower and dice > 0,
        reroll_tens=tens,
        house_rules=blow.house,
    )
    return successes_of(min(dice, limits.POOL), stakes)
