"""A call: the GM asks some characters for a test, and each answers in their own time.

Every system's call has this shape, so one template draws them all. A system brings its own as
`System.call`, or gets the plain one in `rules.systems.plain_call`.
"""

from abc import abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import not_
from typing import Any, ClassVar, Final, Generic, Literal, Self, TypeVar

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from rules.dice.rolls import Preview, RollResult, Term
from rules.dice.throwing import Dice
from rules.procedures.protocol import GameState, MoveResult, Offer, Procedure, View, Wait
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import CastMember, Sheet
from rules.values import limits
from rules.values.model import Json, Key, Model, Tone
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.values.words import listed
from rules.visibility import Permissions


class Part(Model):
    """One character's share of a call."""

    character: str
    roll_key: str = ""
    """From the move that makes the roll, so that one made after an undo is a new roll."""
    excused: bool = False
    unseen: bool = Field(False, exclude_if=not_)
    """It was hidden at its last roll, which stays a secret when it is revealed or deleted."""

    def known_to(self, perms: Permissions) -> bool:
        return not self.unseen or perms.controls(self.character)

    @property
    @abstractmethod
    def result_out(self) -> bool: ...

    @property
    @abstractmethod
    def paid(self) -> bool:
        """Whether points were spent on it, so that its result must never be dropped."""

    @property
    def done(self) -> bool:
        return self.excused or self.result_out


P = TypeVar("P", bound=Part)


class CallState(Model, Generic[P]):
    card: str
    aim: str
    hidden_difficulty: bool = False
    secret: bool = False
    """The players never learn that there was a call."""
    parts: tuple[P, ...] = ()

    @property
    def open_parts(self) -> list[P]:
        return [part for part in self.parts if not part.done]

    def having(self, *changed: P) -> Self:
        new = {part.character: part for part in changed}
        return self.but(parts=tuple(new.get(part.character, part) for part in self.parts))


@dataclass(frozen=True)
class MadeRoll:
    """One of a call's rolls, as it is stored."""

    key: str
    character: str
    roll: RollResult


class CallRow(Model):
    character: str
    name: str
    text: str = Field(description="Where this character stands, or how it ended for them.")
    note: str = Field("", description="The rule that matters at this step.")
    tone: Tone = "plain"
    done: bool = False
    mine: bool = Field(False, description="This viewer is its player.")
    rating_terms: tuple[Term, ...] = ()
    faces: tuple[int, ...] = Field((), description="Dice that wait for a choice.")
    offers: tuple[Offer, ...] = Field((), description="What this viewer can do for this character.")
    standing_in: bool = Field(False, description="The GM would be answering for a player.")

    def unsaid(self) -> "CallRow":
        """Without a word of how it ended."""
        return self.but(text="Only the GM knows", note="", tone="plain", rating_terms=())


Result = Literal["success", "failure"]
UNTOLD: Final = "untold"
Lull = Literal["mid_try", "between_tries", "set_aside"]


def _untold() -> Literal["untold"]:
    """As a factory, so that the schema shows no default."""
    return UNTOLD


def _left_out(description: str) -> Any:
    return Field(None, description=description, exclude_if=lambda value: value is None)


class Tally(Model):
    """Each part is left out unless the viewer may know all that it follows from."""

    successes: int | None = _left_out("Not capped at the goal. For a contest, the margin.")
    outcome: Result | SkipJsonSchema[Literal["untold"]] | None = Field(
        default_factory=_untold,
        description="Null while it is open, or if it was called off.",
        exclude_if=lambda value: value == UNTOLD,
    )
    chance: float | None = _left_out("Of success from here, with no points spent. It is exact.")


class Progress(Model):
    """How a contest, a task or a group stands, for a page to draw."""

    text: str
    tone: Tone = "plain"
    value: int | None = None
    goal: int | None = Field(None, description="With `value`, it makes a bar.")
    chance_of: str = Field("", description="What the tally's chance is, as in 'to finish in time'.")


class CallView(View):
    """Its headline is the aim."""

    facts: tuple[str, ...] = Field((), description="Its terms, as in 'Difficulty hidden'.")
    rows: tuple[CallRow, ...] = ()
    progress: Progress | None = _left_out("Of a contest, a long task or a group.")
    tally: SkipJsonSchema[Tally | None] = Field(None, exclude=True)

    def all_offers(self) -> tuple[Offer, ...]:
        return (*(offer for row in self.rows for offer in row.offers), *self.offers)


class Excuse(Action):
    """Let one character off. A result that they have paid for is released instead."""

    name: ClassVar = "excuse"
    title: ClassVar = "Leave them out"
    keeps_step: ClassVar = True
    character: Key


class CancelCall(Action):
    """Call it off for everyone whose result isn't out. A result that is paid for is released."""

    name: ClassVar = "cancel"
    title: ClassVar = "Call it off"
    gm_only: ClassVar = True


C = TypeVar("C", bound=CallState[Any])
S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)


def check_cast(cast: Mapping[str, CastMember[Any]]) -> None:
    if not cast:
        raise BadInput("Choose at least one character.", field="characters")
    if len(cast) > limits.COMBATANTS:
        raise BadInput(f"A call holds at most {limits.COMBATANTS} characters.", field="characters")


def _named(cast: Iterable[CastMember[Any]]) -> list[CastMember[Any]]:
    """Hidden characters go unnamed, unless there is nobody else and so no player reads it."""
    everyone = list(cast)
    return [who for who in everyone if not who.hidden] or everyone


def heading(state: CallState[Any], cast: Mapping[str, CastMember[Any]], title: str) -> Line:
    named = _named(cast.values())
    text = f"{title} for {listed([who.name for who in named])}"
    return Line(
        f"{text}: {state.aim}" if state.aim else text,
        about=named[0].id if len(named) == 1 else None,
        naming=tuple(who.id for who in named),
        gm_only=state.secret,
        card=state.card,
    )


def releases_first(paid: Sequence[CastMember[Any]]) -> str:
    """The hint on a move that ends a call before these characters' results are out."""
    return f"First releases what {listed([who.name for who in paid])} paid for." if paid else ""


def open_part(
    game: GameState[C, S, H], perms: Permissions, character: str
) -> tuple[Any, CastMember[S]]:
    """An unfinished part that this viewer plays. A hidden one reads the same as an absent one."""
    part = next((part for part in game.state.parts if part.character == character), None)
    who = game.cast.get(character)
    if part is None or who is None or not (perms.sees(who) and part.known_to(perms)):
        raise NotFound("No such character was asked.", field="character")
    if not perms.controls(character):
        raise NotAllowed(f"{who.name} is not yours to play.", field="character")
    if part.done:
        raise NotNow(f"That is already settled for {who.name}.")
    return part, who


class Call(Procedure[C, S, H]):
    kind: ClassVar = "call"
    title: ClassVar[str]
    """What one is called, as in 'A Challenge'."""
    noun: ClassVar[str]
    """The same within a sentence."""
    start_label: ClassVar[str]
    request_fields: ClassVar[tuple[str, ...]] = ()
    """The opening's fields with which a player asks for one. With none, only a GM starts one."""
    rolling_move: type[Action]
    """The move that throws dice."""
    view_type: type[View] = CallView
    amended_by_the_sheet: ClassVar[bool] = False
    """Its rolls stay open to Luck and the like, and it hears of that through `roll_changed`."""

    @abstractmethod
    def resolve(
        self, game: GameState[C, S, H], perms: Permissions, move: Any, dice: Dice
    ) -> MoveResult[C, S]:
        """Make one of this call's own moves."""

    @abstractmethod
    def preview(self, game: GameState[C, S, H], perms: Permissions, move: Any) -> Preview:
        """The dice and odds of a `rolling_move`, as far as this viewer may know them."""

    @abstractmethod
    def waits(self, game: GameState[C, S, H], parts: list[Any]) -> tuple[Wait, ...]:
        """Whose answers these parts need."""

    @abstractmethod
    def row(self, game: GameState[C, S, H], perms: Permissions, part: Any) -> CallRow: ...

    @abstractmethod
    def facts(self, game: GameState[C, S, H], perms: Permissions) -> tuple[str, ...]: ...

    @abstractmethod
    def reopening(self, state: C) -> tuple[Json, tuple[str, ...]] | None:
        """The opening and the characters that would ask for the same again, if that is known."""

    def called(self, state: C) -> str:
        """What this one is called, where the kind has several sorts."""
        return self.title

    def also_cast(self, opening: Any) -> tuple[str, ...]:
        """Those whom the opening itself names."""
        return ()

    def tally(self, game: GameState[C, S, H], perms: Permissions) -> Tally | None:
        return None

    def progress(self, game: GameState[C, S, H], perms: Permissions) -> Progress | None:
        return None

    def lull(self, state: C) -> Lull | None:
        """Where one that may stay open for weeks has paused. None for any other."""
        return None

    def roll_changed(self, game: GameState[C, S, H], made: MadeRoll) -> MoveResult[C, S]:
        """For a call whose rolls the sheet amends, as it does any other."""
        raise NotNow("That roll is settled.")

    def offers(self, game: GameState[C, S, H]) -> tuple[Offer, ...]:
        """The GM's moves that belong to no one row."""
        parts = self.visible_parts(game, Permissions(gm=True))
        paid = [game.cast[part.character] for part in parts if part.paid and not part.done]
        return (Offer.of(CancelCall).but(hint=releases_first(paid)),)

    @abstractmethod
    def release_paid(self, game: GameState[C, S, H], part: Any, dice: Dice) -> MoveResult[C, S]:
        """Give out a result that was paid for, or refuse if that takes the GM's word."""

    @abstractmethod
    def judge(self, game: GameState[C, S, H], made: MadeRoll, judgement: Any) -> MoveResult[C, S]:
        """Judge a roll anew. Its first line has the roll, unless the log's copy stays as it is."""

    def call_off(self, game: GameState[C, S, H], dice: Dice) -> MoveResult[C, S]:
        lines: tuple[Line, ...] = ()
        revealed: tuple[str, ...] = ()
        for part in [part for part in game.state.open_parts if part.paid]:
            released = self.release_paid(game, part, dice)
            game, lines = replace(game, state=released.state), lines + released.lines
            revealed += released.revealed
        if rest := game.state.open_parts:
            named = _named(game.cast[part.character] for part in rest)
            text = f"The GM calls it off for {listed([who.name for who in named])}."
            lines += (self.announce(game, text),)
        state = game.state.having(*(part.but(excused=True) for part in rest))
        return MoveResult(state, lines, revealed=revealed)

    def may_leave(self, part: Any) -> bool:
        """Whether a player may back out, as one who asked for it may until the GM answers."""
        return False

    def over(self, state: C) -> bool:
        return not state.open_parts

    def members(self, state: C) -> tuple[str, ...]:
        return tuple(part.character for part in state.parts)

    def sync_cast(self, game: GameState[C, S, H], dice: Dice) -> MoveResult[C, S]:
        staying = tuple(part for part in game.state.parts if part.character in game.cast)
        return MoveResult(game.state.but(parts=staying))

    def play(
        self, game: GameState[C, S, H], perms: Permissions, move: Any, dice: Dice
    ) -> MoveResult[C, S]:
        state = game.state
        if all(part.done for part in self.visible_parts(game, perms)):
            raise NotNow("That is already settled.")
        match move:
            case CancelCall():
                return self.call_off(game, dice)
            case Excuse():
                part, who = open_part(game, perms, move.character)
                if not (perms.gm or self.may_leave(part)):
                    raise NotAllowed("Only the GM can leave a character out.")
                if part.paid:
                    return self.release_paid(game, part, dice)
                text = (
                    f"{who.name} is left out." if perms.gm else f"{who.name} thinks better of it."
                )
                line = Line(text, who.id, card=state.card)
                return MoveResult(state.having(part.but(excused=True)), (line,))
        return self.resolve(game, perms, move, dice)

    def announce(self, game: GameState[C, S, H], text: str) -> Line:
        """A line about the whole call. It is the GM's alone if only hidden characters are left."""
        in_sight = any(not part.done for part in self.visible_parts(game, Permissions()))
        return Line(text, gm_only=not in_sight, card=game.state.card)

    def visible_parts(self, game: GameState[C, S, H], perms: Permissions) -> list[Any]:
        """The parts that this viewer may know of. With none, it may not know of the call."""
        if game.state.secret and not perms.gm:
            return []
        return [
            part
            for part in game.state.parts
            if part.character in game.cast
            and perms.sees(game.cast[part.character])
            and part.known_to(perms)
        ]

    def shown(self, game: GameState[C, S, H], perms: Permissions) -> bool:
        return perms.gm or bool(self.visible_parts(game, perms))

    def waiting(self, game: GameState[C, S, H]) -> tuple[Wait, ...]:
        return self.waits(game, self.visible_parts(game, Permissions(gm=True)))

    def _shown_row(
        self,
        game: GameState[C, S, H],
        perms: Permissions,
        part: Part,
        awaited: Container[str | None],
    ) -> CallRow:
        who, mine = game.cast[part.character], part.character in perms.plays
        if part.excused:
            return CallRow(character=who.id, name=who.name, text="Called off", done=True, mine=mine)
        row = self.row(game, perms, part)
        players_move = not who.npc and who.id in awaited
        return row.but(mine=mine, standing_in=row.standing_in or (perms.gm and players_move))

    def view(self, game: GameState[C, S, H], perms: Permissions) -> CallView:
        parts = self.visible_parts(game, perms)
        if not self.shown(game, perms):
            return CallView(headline=self.title, over=True)
        over, waiting = all(part.done for part in parts), self.waits(game, parts)
        awaited = {wait.character for wait in waiting}
        return CallView(
            headline=game.state.aim or self.title,
            over=over,
            facts=self.facts(game, perms),
            progress=self.progress(game, perms),
            tally=self.tally(game, perms),
            rows=tuple(self._shown_row(game, perms, part, awaited) for part in parts),
            waiting=waiting,
            offers=self.offers(game) if perms.gm and not over else (),
        )
