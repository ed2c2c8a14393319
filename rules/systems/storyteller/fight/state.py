"""What is stored of a fight between moves. Wounds and points stay on the sheets."""

from collections.abc import Mapping
from operator import not_
from typing import Literal, Self

from pydantic import Field

from rules.dice.rolls import RollResult, Term
from rules.procedures.encounters.state import EncounterState
from rules.sheets.modifiers import Condition
from rules.systems.storyteller.gear import DamageKind, Spell, Weapon
from rules.systems.storyteller.rolls.dice import Stakes
from rules.values.model import Model

LAST_PHASE = -1
"""The place below tick 0, for those who botched initiative."""
NO_TURN = 0
"""The turn of whatever happens outside a fight."""

Step = Literal["attack", "defence", "spell", "resistance", "damage", "healing", "soak", "other"]
Armable = Literal["initiative", "attack", "defence", "spell", "damage", "soak"]
Pool = tuple[Term, ...]

TARGETS_STEPS: tuple[Step, ...] = ("defence", "resistance", "soak")


class Casting(Model):
    """A spell that has been begun."""

    spell: Spell
    target: str | None
    action: int
    """Which of the caster's actions it took, counted from 1. A free action is 0."""
    modifier: int
    due: int
    card: str
    willpower: bool = False
    """A point is promised to this spell's roll, and to no other."""
    ticked: Pool = ()
    others: tuple[str, ...] = Field((), exclude_if=not_)
    """Its targets after the first."""

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, *self.others) if self.target else ()


class Fighter(Model):
    id: str
    declared: int = 1
    """Actions for the turn whose initiative is still to be rolled."""
    armed: tuple[Armable | Step, ...] = ()
    real_dice: bool = False
    """Their latest roll was typed in, so they are asked for the next."""
    opponent: str | None = None
    """Whom they last attacked, or else who first attacked them: the target to offer."""

    tick: int | None = None
    actions: int = 0
    spent: int = 0
    held: int = 0
    cutting_in: bool = False
    """Is using a held action now."""
    casting: Casting | None = None
    no_sooner: int | None = None
    """The highest tick left to them, after a spell or a late arrival."""
    fell_on: int | None = None
    moved: bool = False
    """Their tick is not the one that they rolled."""
    acted_under: dict[str, int] | None = None
    """The timed conditions that this turn counts against, with the turns that each had left.
    A fight saved before these were noted has none, and its turn counts against them all."""

    @property
    def unspent(self) -> int:
        return self.actions - self.spent


class Guard(Model):
    """The target's answer to an attack that connected."""

    way: Literal["dodge", "parry", "take"]
    pool: Pool = ()
    costs: Literal["action", "spell", "nothing"] = "nothing"
    remark: str = ""
    """Why there is no defence, unless a standing order is the reason."""


class Thrown(Model):
    key: str
    roll: RollResult
    base: Pool
    """The part of its pool that came from a sheet, which later edits must not change."""


class Ask(Model):
    """What an exchange has stopped for."""

    kind: Literal["defence", "luck", "dice"]
    character: str
    step: Step
    label: str = ""
    pool: Pool = ()
    stakes: Stakes = Stakes()


class ConditionChange(Model):
    key: str
    before: Condition | None
    after: Condition


class Effect(Model):
    """What an exchange did to one combatant, so that just this can be taken back."""

    character: str
    wounds: int = 0
    willpower: int = 0
    luck: int = 0
    actions: int = 0
    held: int = 0
    lost: Casting | None = None
    fell: bool = False
    condition: ConditionChange | None = Field(None, exclude_if=not_)


class Share(Model):
    """One target's part in a spell on several. The spell's own exchange made the shared rolls."""

    spell_card: str
    apart: bool = False
    """It has a card to itself, so that nothing done for a hidden target redraws the spell's."""
    successes: int = 0
    rolled: int = 0
    """The successes of the spell's damage or healing."""
    reached: bool = False
    """The spell has come at them, whatever was ruled since."""
    landed: bool = False


class Exchange(Model):
    """An attack, a spell coming off or another roll: one card of the log.

    It keeps every die and every decision, so playing it again from the top gives the same card.
    """

    card: str
    turn: int
    tick: int
    actor: str
    target: str | None = None
    held: bool = False
    unseen: bool = False
    """One side is hidden, so the other needs a heading of their own."""
    both_hidden: bool = False

    label: str
    pool: Pool
    difficulty: int
    weapon: Weapon | None = None
    casting: Casting | None = None
    kind: DamageKind = "physical"
    share: Share | None = Field(None, exclude_if=not_)
    hazard: bool = Field(False, exclude_if=not_)
    """A fall or a trap: a spell that nobody casts, and that can't fail."""

    guard: Guard | None = None
    thrown: dict[Step, Thrown] = Field(default_factory=dict)
    typed: dict[Step, tuple[int, ...]] = Field(default_factory=dict)
    """Real dice for rolls that haven't fallen due yet."""
    botches_kept: tuple[Step, ...] = ()
    ruled_dice: dict[Step, int] = Field(default_factory=dict)
    ruled_difficulty: dict[Step, int] = Field(default_factory=dict)
    ruled_successes: dict[Step, int] = Field(default_factory=dict)
    ruled_wounds: int | None = None
    target_wounds: tuple[int, int] | None = None
    """Before and after it, by which a later edit of the sheet is noticed."""
    wounds_set: bool = False
    """The target's wounds have been set by hand since."""
    condition_set: bool = Field(False, exclude_if=not_)
    """The condition that it left has been changed or ended since."""

    asks: Ask | None = None
    counted: tuple[Step, ...] = ()
    """The rolls on the card as it stands."""
    effects: tuple[Effect, ...] = ()
    told: int = 0
    """How many of its lines are in the log."""

    def roller(self, step: Step) -> str:
        return self.target if self.target and step in TARGETS_STEPS else self.actor

    @property
    def on_several(self) -> bool:
        """It rolls a spell once, and each target's share follows as an exchange of its own."""
        return self.casting is not None and self.casting.spell.targets > 1 and not self.share

    @property
    def first_card(self) -> str:
        return self.share.spell_card if self.share else self.card

    @property
    def drawn_on(self) -> str:
        """The card of the log that has its lines."""
        return self.card if self.share and self.share.apart else self.first_card

    @property
    def can_wound(self) -> bool:
        """Or heal."""
        harmless = self.casting is not None and self.casting.spell.effect == "none"
        return self.target is not None and not harmless

    @property
    def wounds_stand(self) -> bool:
        """What it did has been overwritten by hand, so playing it again leaves the sheet alone."""
        return self.wounds_set and len(set(self.target_wounds or ())) > 1

    @property
    def connected(self) -> bool:
        if self.share:
            return self.share.reached
        step: Step = "attack" if self.weapon else "spell"
        rolled = self.thrown[step].roll.successes if step in self.counted else 0
        return bool(self.ruled_successes.get(step, rolled))

    def without(self, *steps: Step) -> Self:
        def kept(by_step: Mapping[Step, object]) -> dict[Step, object]:
            return {step: each for step, each in by_step.items() if step not in steps}

        return self.but(
            thrown=kept(self.thrown),
            typed=kept(self.typed),
            ruled_dice=kept(self.ruled_dice),
            ruled_difficulty=kept(self.ruled_difficulty),
            ruled_successes=kept(self.ruled_successes),
            botches_kept=tuple(step for step in self.botches_kept if step not in steps),
        )


class Initiative(Model):
    key: str
    roll: RollResult


class TurnAhead(Model):
    """As much of the next turn as had begun when the last card of this one was reopened."""

    initiatives: dict[str, Initiative]
    fighters: tuple[Fighter, ...]
    """Empty if its ticks had not started."""


class Group(Model):
    """Several NPCs' attacks, made with one press. It is kept while one of them waits."""

    card: str
    tick: int
    waiting: tuple[str, ...]
    """Those who are still to attack."""
    target: str | None
    """None spreads them out."""
    modifier: int
    attacked: tuple[str, ...] = ()
    """The target of each attack so far."""


class Fight(EncounterState):
    turn: int = 1
    tick: int | None = None
    """None while actions are declared. The fighters then still show the turn that has ended."""
    over: bool = False
    fighters: tuple[Fighter, ...] = ()
    first: tuple[str, ...] = ()
    """Those whom the GM has put at the head of their tick."""
    initiatives: dict[str, Initiative] = Field(default_factory=dict)
    """Before the ticks, those handed in. Then, until the next move, those that hold a 1."""
    exchanges: tuple[Exchange, ...] = ()
    """What the latest move played, still open to Luck. Only the last can be waiting."""
    shelved: tuple[Exchange, ...] = ()
    """Spells taken back by Luck on an earlier roll. They come off again with the same dice.
    And the shares of a spell on several that are still to be played."""
    left: tuple[Fighter, ...] = ()
    """Who left during this turn, with the actions that they have if they come back."""
    departed: tuple[str, ...] = ()
    """The same in older saves, which don't say who had acted."""
    turn_before: tuple[Fighter, ...] = ()
    """Until this turn's first move, those whom reopening the last turn's cards could concern."""
    turn_ahead: TurnAhead | None = None
    aged: int = 0
    """The last turn that was taken off the conditions."""
    group: Group | None = Field(None, exclude_if=not_)
