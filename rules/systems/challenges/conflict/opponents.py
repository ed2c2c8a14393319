"""What the party faces in a conflict, and the moves that concern it."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from rules.dice.rolls import QUICK, TRAIT, RollResult
from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardRow, BoardTag
from rules.procedures.encounters.moves import RollToNotice
from rules.procedures.protocol import Offer
from rules.sheets.actions import Action
from rules.sheets.sheet import CastMember, Sheet
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.rolls.request import ChallengesRollRequest, quick_challenge
from rules.systems.challenges.rolls.scoring import Level
from rules.systems.challenges.sheet import ChallengesSheet, Strain
from rules.values.folding import spelling
from rules.values.model import Key, Label, Model, Name, suggestion
from rules.values.refusals import BadInput
from rules.visibility import Permissions


class Opponent(Model):
    id: str
    name: str
    difficulty: int
    hidden_difficulty: bool = False
    bested: bool = False
    """A Challenge against it has succeeded. Whether that defeats it is the GM's call."""
    defeated: bool = False
    has_sheet: bool = False
    """It is an NPC on the board, and shares that character's id."""
    follows_sheet: bool = False
    """Its Difficulty is its best Skill, until the GM sets or tells one."""


def as_opponent(npc: CastMember[ChallengesSheet], kept: Opponent | None) -> Opponent:
    best = max(npc.sheet.ratings().values(), default=0)
    if kept is None:
        flags = {"hidden_difficulty": True, "has_sheet": True, "follows_sheet": True}
        return Opponent(id=npc.id, name=npc.name, difficulty=best, **flags)
    follows = kept.follows_sheet and kept.hidden_difficulty
    return kept.but(name=npc.name, difficulty=best if follows else kept.difficulty)


class AddOpponent(Action):
    """Put something on the board for the party to face."""

    name: ClassVar = "add_opponent"
    title: ClassVar = "Add an opponent"
    gm_only: ClassVar = True
    label: Name = Field(title="Name", json_schema_extra=QUICK)
    difficulty: Level = Field(json_schema_extra=QUICK)
    hidden_difficulty: bool = Field(False, title="Hide the Difficulty", json_schema_extra=QUICK)


class ChangeOpponent(Action):
    """Mark an opponent as defeated or not, or give later Challenges another Difficulty."""

    name: ClassVar = "change_opponent"
    title: ClassVar = "Change"
    gm_only: ClassVar = True
    opponent: Key
    defeated: bool | None = None
    difficulty: Level | None = Field(None, json_schema_extra=QUICK)
    hidden_difficulty: bool | None = Field(
        None, title="Hide the Difficulty", json_schema_extra=QUICK
    )


class FaceOpponent(Action):
    """Start a Challenge at an opponent's Difficulty, as the character's action this round."""

    name: ClassVar = "challenge"
    title: ClassVar = "Challenge"
    keeps_step: ClassVar = True
    opponent: Key = Field(description="The id of its row, which for an NPC is the character's.")
    character: Key = Field(title="Who", json_schema_extra=QUICK)
    aim: Label = Field("", description="What they are trying to do.")
    skill: Label = Field(
        "", description="Blank leaves the choice for later.", json_schema_extra=TRAIT
    )
    attacked: bool = Field(
        False, description="For the GM: the opponent acts, and the character keeps their action."
    )


class GiveStrain(Strain, Action):
    """Put a Strain on the sheet of someone on the board."""

    name: ClassVar = "strain"
    title: ClassVar = "Give a Strain"
    gm_only: ClassVar = True
    keeps_step: ClassVar = True
    character: Key


class ConflictNotice(RollToNotice):
    """Test one side in secret, before an ambush is sprung. Who fails is marked as surprised.

    Nobody knows to Boost, so there are no dice.
    """

    skill: Name = Field(description="Whoever lacks it is rated as unskilled.")
    difficulty: Level

    def check(self, sheets: Sequence[Sheet]) -> None:
        known = [name for sheet in sheets for name in sheet.labelled()]
        if self.faces:
            raise BadInput("Nobody knows to Boost, so there are no dice.", field="faces")
        if not spelling(self.skill, known):
            hint = suggestion(self.skill, known)
            raise BadInput(f"None of them has the Skill “{self.skill}”.{hint}", field="skill")

    def roll(
        self,
        sheet: ChallengesSheet,
        house: ChallengesHouseRules,
        dice: Dice,
        typed: Sequence[int] | None,
    ) -> RollResult:
        traits = (self.skill,) if spelling(self.skill, sheet.labelled()) else ()
        request = ChallengesRollRequest(traits=traits, label="Notice", difficulty=self.difficulty)
        return quick_challenge(sheet, request, house, dice)[1]


def opponent_row(opponent: Opponent, perms: Permissions, challenge: tuple[Offer, ...]) -> BoardRow:
    difficulty = f"Difficulty {opponent.difficulty}"
    if opponent.hidden_difficulty:
        difficulty = f"{difficulty}, hidden" if perms.gm else "Difficulty hidden"
    tags = [BoardTag(label=difficulty, tone="magic" if opponent.hidden_difficulty else "plain")]
    if opponent.defeated or opponent.bested:
        tags.append(BoardTag(label="Defeated" if opponent.defeated else "Bested", tone="good"))
    offers = () if opponent.defeated else challenge
    return BoardRow(
        id=opponent.id,
        name=opponent.name,
        side="foes",
        out=opponent.defeated,
        bested=opponent.bested,
        tags=tuple(tags),
        offers=offers + _changes(opponent) if perms.gm else offers,
    )


def _changes(opponent: Opponent) -> tuple[Offer, ...]:
    fields = {"opponent": opponent.id}
    return (
        Offer(
            action=ChangeOpponent.name,
            label="Back in" if opponent.defeated else "Mark defeated",
            fields={**fields, "defeated": not opponent.defeated},
            main=opponent.bested,
        ),
        Offer(
            action=ChangeOpponent.name,
            label="Change the Difficulty",
            fields={
                **fields,
                "difficulty": opponent.difficulty,
                "hidden_difficulty": opponent.hidden_difficulty,
            },
            asks=("difficulty", "hidden_difficulty"),
            minor=True,
        ),
    )
