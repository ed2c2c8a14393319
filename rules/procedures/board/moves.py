"""What can be done on any board."""

from typing import ClassVar

from rules.sheets.actions import Action
from rules.values.model import Key, Model


class BoardOpening(Model):
    """A board needs nothing but its cast."""


class MarkActed(Action):
    """Mark someone as having acted this round, or take the mark away."""

    name: ClassVar = "mark_acted"
    title: ClassVar = "Done"
    keeps_step: ClassVar = True
    character: Key
    acted: bool = True


class Withdraw(Action):
    """Take someone off the board. What they suffered stays on their sheet."""

    name: ClassVar = "withdraw"
    title: ClassVar = "Leave"
    keeps_step: ClassVar = True
    character: Key


class NextRound(Action):
    """Clear the marks, whether or not everyone has acted. Conditions run down by a turn."""

    name: ClassVar = "next_round"
    title: ClassVar = "Next round"
    gm_only: ClassVar = True


class CloseBoard(Action):
    """End the encounter."""

    name: ClassVar = "close"
    title: ClassVar = "End"
    gm_only: ClassVar = True
