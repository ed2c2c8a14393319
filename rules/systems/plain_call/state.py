"""What a call for a roll stores. A long task keeps only each roll's score, so it stays small."""

from dataclasses import dataclass, replace
from operator import not_
from typing import Annotated, Any, Self

from pydantic import Field

from rules.dice.rolls import RollResult
from rules.dice.tallies import BOTCHED, Together, joint_score
from rules.procedures.calls import CallState, Part, Result
from rules.procedures.protocol import GameState, MoveResult
from rules.systems.plain_call.moves import MOST_GOAL, MOST_TRIES
from rules.values import limits
from rules.values.model import Json, Model
from rules.visibility import Permissions

Score = Annotated[int, Field(ge=BOTCHED, le=limits.DICE_WITH_REROLLS + 1)]


class HeldRoll(Model):
    """One of a long task's rolls, whose result the GM has yet to release."""

    key: str
    paid: bool


class RollPart(Part):
    roll: RollResult | None = None
    released: bool = False
    """In a long task: the task has ended, and all know how."""
    resists: bool = Field(False, exclude_if=not_)
    scores: tuple[Score, ...] = Field((), exclude_if=not_)
    """In a long task, one for each try."""
    unseen_tries: tuple[int, ...] = Field((), exclude_if=not_)
    """Those that it made while hidden, by number. Each is secret until its roll is revealed."""
    held: tuple[HeldRoll, ...] = Field((), exclude_if=not_)
    usual: dict[str, tuple[str, ...]] = Field(default_factory=dict, exclude_if=not_)
    """What its roller ticked for the last try, and so finds ticked for the next."""

    @property
    def result_out(self) -> bool:
        return self.released

    @property
    def paid(self) -> bool:
        return bool(self.roll and self.roll.spent) or any(each.paid for each in self.held)

    @property
    def held_keys(self) -> tuple[str, ...]:
        single = (self.roll_key,) if self.roll and not self.done else ()
        return (*single, *(each.key for each in self.held))

    def tries_kept_from(self, perms: Permissions) -> tuple[int, ...]:
        return () if perms.controls(self.character) else self.unseen_tries


class Contest(Model):
    """It keeps the house rules that it began under, as a task does."""

    resisting: Json
    """The fields of the resister's roll."""
    wins_a_tie: bool
    wins_with_none: bool
    rolls_for_npcs: bool = False

    def won(self, ours: int, theirs: int) -> bool:
        tie = self.wins_a_tie if ours else self.wins_with_none
        return ours > theirs or (ours == theirs and tie)


class Task(Model):
    goal: int = Field(ge=1, le=MOST_GOAL)
    tries: int | None = Field(ge=1, le=MOST_TRIES)
    together: Together
    botch_loses_all: bool
    set_aside: bool = False


@dataclass(frozen=True)
class Gathered:
    """What a task's whole tries have come to."""

    successes: int = 0
    tries: int = 0
    lost: int = 0
    """What the last of them threw away."""
    outcome: Result | None = None


class RollCallState(CallState[RollPart]):
    asked: Json
    """The fields of the roll that the GM settled."""
    contest: Contest | None = Field(None, exclude_if=not_)
    task: Task | None = Field(None, exclude_if=not_)

    def part_of(self, character: str) -> RollPart | None:
        return next((part for part in self.parts if part.character == character), None)

    def asked_of(self, part: RollPart) -> Json:
        return self.contest.resisting if self.contest and part.resists else self.asked

    @property
    def sides(self) -> tuple[RollPart, RollPart] | None:
        """The actor and the resister, while it has both."""
        return (self.parts[0], self.parts[1]) if self.contest and len(self.parts) == 2 else None

    @property
    def called_off(self) -> bool:
        return all(part.excused for part in self.parts)

    @property
    def holding(self) -> bool:
        return any(part.held_keys for part in self.parts)

    @property
    def tries_made(self) -> int:
        return min((len(part.scores) for part in self.parts if not part.excused), default=0)

    @property
    def yet_to_roll(self) -> list[RollPart]:
        """It follows from no hidden result, so a task goes on until its end is released."""
        if self.task is None:
            return [part for part in self.open_parts if not part.roll]
        made = self.tries_made
        due = (part for part in self.open_parts if len(part.scores) == made)
        return [] if made == self.task.tries else list(due)

    def gathered(self, *, toward_the_goal: bool = True) -> Gathered:
        """Rolls after the try that reached the goal count for nothing."""
        task, so_far = self.task, Gathered()
        assert task
        whole = max(len(part.scores) for part in self.parts) if self.called_off else self.tries_made
        for place in range(whole):
            score = joint_score(self.scores_in(place), task.together)
            lost = so_far.successes if score == BOTCHED and task.botch_loses_all else 0
            successes = so_far.successes - lost + max(0, score)
            so_far = Gathered(successes, place + 1, lost)
            if toward_the_goal and successes >= task.goal and not self.called_off:
                return replace(so_far, outcome="success")
        failed = toward_the_goal and whole == task.tries and not self.called_off
        return replace(so_far, outcome="failure") if failed else so_far

    def scores_in(self, place: int) -> list[int]:
        return [part.scores[place] for part in self.parts if len(part.scores) > place]

    def settled(self) -> Self:
        """A task ends for everyone at once. A roll that is judged anew can open it again."""
        if self.task is None or not self.parts:
            return self
        ended = bool(self.gathered().outcome) and not self.holding
        return self.having(*(part.but(released=ended) for part in self.parts))


RollGame = GameState[RollCallState, Any, Any]
Rolled = MoveResult[RollCallState, Any]
