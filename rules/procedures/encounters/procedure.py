"""The part of a fight's procedure that is the same on a ladder and on a board."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from rules.dice.throwing import Dice
from rules.procedures.encounters.forecast import Tactics
from rules.procedures.encounters.moves import RollToNotice, SetSide, SpringAmbush
from rules.procedures.encounters.state import EncounterOpening, EncounterState, Ending
from rules.procedures.protocol import GameState, MoveResult, Offer, Option, Procedure
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import CastMember, Sheet, Status
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.values.words import counted, cut_to, listed
from rules.visibility import Permissions

E = TypeVar("E", bound=EncounterState)
S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)

NAMES_IN_A_LINE = 8
UNSPRUNG = "The ambush hasn't been sprung yet."
UNSPRUNG_HEADLINE = "Not yet sprung · hidden from the players"


def names_with(combatants: Iterable[CastMember[Any]], one: str, many: str) -> str:
    """As in 'Tom and Bill are surprised.' Empty for nobody."""
    names = cut_to(NAMES_IN_A_LINE, [who.name for who in combatants])
    return f"{listed(names)} {many if names[1:] else one}." if names else ""


class Encounter(Procedure[E, S, H]):
    noun: ClassVar[str] = "fight"
    turn_noun: ClassVar[str] = "turn"
    surprise_rule: ClassVar[str]
    opening: type[Model] = EncounterOpening
    leaving: type[Action]
    """The move that takes a `character` out."""
    ending: type[Action]
    adding: type[Action] | None = None
    """The move that brings in a foe without a sheet."""
    notice: type[RollToNotice] | None = None

    @abstractmethod
    def status(self, sheet: S, house: H) -> Status: ...

    @abstractmethod
    def begin(self, game: GameState[E, S, H], dice: Dice) -> E:
        """The state with the cast in it."""

    @abstractmethod
    def resolve(
        self, game: GameState[E, S, H], perms: Permissions, move: Action, dice: Dice
    ) -> MoveResult[E, S]:
        """Make one of this kind's own moves, in a fight that is still open."""

    @abstractmethod
    def follow_cast(self, game: GameState[E, S, H], dice: Dice) -> MoveResult[E, S]:
        """`sync_cast`, for a fight that is still open."""

    @abstractmethod
    def turns(self, game: GameState[E, S, H]) -> int:
        """How many have begun."""

    def is_down(self, game: GameState[E, S, H], who: CastMember[S]) -> bool:
        return self.status(who.sheet, game.house).out

    def spell_on(self, card: str) -> str:
        """A key for the spell that this card tells of, if it is one that comes off in its time."""
        return ""

    def condition(self, game: GameState[E, S, H], who: CastMember[S]) -> str:
        """As the summary tells it."""
        return self.status(who.sheet, game.house).condition

    def stat_block(self, game: GameState[E, S, H], character: str) -> list[tuple[str, str]]:
        """For the GM: what a combatant rolls, as labelled lines."""
        return []

    def tactics(self) -> Tactics[E, S, H] | None:
        """How a forecast plays it, if it can be played without people."""
        return None

    def combatants(self, game: GameState[E, S, H]) -> list[CastMember[S]]:
        return [game.cast[key] for key in self.members(game.state) if key in game.cast]

    def start(
        self,
        opening: EncounterOpening,
        cast: Mapping[str, CastMember[S]],
        house: H,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> MoveResult[E, S]:
        state = self.state(ambush=opening.ambush)
        state = state.taking_sides((cast[key], side) for key, side in opening.sides.items())
        surprised = (key for key, who in cast.items() if state.side_of(who) == opening.surprised)
        game = GameState(state.but(surprised=tuple(surprised)), cast, house, token)
        game = replace(game, state=self.begin(game, dice))
        if opening.ambush:
            line = Line("An ambush is laid. No player knows of it until it is sprung.")
            return _unknown_to_players(MoveResult(game.state, (line,)))
        return MoveResult(game.state, (Line(f"The {self.noun} begins."), *self._surprise(game)))

    def shown(self, game: GameState[E, S, H], perms: Permissions) -> bool:
        return perms.gm or not self.concealed(game.state)

    def concealed(self, state: E) -> bool:
        return state.ambush is not None

    def kept_hidden(self, state: E) -> tuple[str, ...]:
        return state.unseen if self.over(state) else ()

    def sync_cast(self, game: GameState[E, S, H], dice: Dice) -> MoveResult[E, S]:
        if self.over(game.state):
            return MoveResult(game.state)
        return _unknown_to_players(self.follow_cast(game, dice))

    def play(
        self, game: GameState[E, S, H], perms: Permissions, move: Any, dice: Dice
    ) -> MoveResult[E, S]:
        if not perms.gm and (move.gm_only or getattr(move, "force", False)):
            raise NotAllowed("Only the GM can do that.")
        if self.over(game.state):
            raise NotNow(f"This {self.noun} is over.")
        match move:
            case SetSide():
                result = self._set_side(game, move)
            case SpringAmbush() | RollToNotice() if not game.state.ambush:
                raise NotNow("There is no ambush waiting to be sprung.")
            case SpringAmbush():
                result = self._spring(game, move, dice)
            case RollToNotice():
                result = self._notice(game, move, dice)
            case _ if game.state.ambush and not isinstance(move, (self.leaving, self.ending)):
                raise NotNow(UNSPRUNG)
            case _:
                result = self._with_leavers(game, self.resolve(game, perms, move, dice))
        if self.over(result.state):
            result = self._with_ending(game, result)
            if game.state.ambush:
                result = replace(result, lines=(Line("The ambush is called off."),))
        return _unknown_to_players(result)

    def ambush_offers(self, game: GameState[E, S, H]) -> tuple[Offer, ...]:
        """The GM's, until it is sprung."""
        standing = [who for who in self.combatants(game) if not self.is_down(game, who)]
        surprised = [who.id for who in standing if who.id in game.state.surprised]
        lurking = game.state.ambush.lurking if game.state.ambush else ()
        lurkers = [who for who in self.combatants(game) if who.hidden and who.id in lurking]
        kept = [who.name for who in self.combatants(game) if who.hidden and who.id not in lurking]
        spring = Offer.of(SpringAmbush, surprised=surprised).but(
            asks=("surprised", "held_back"),
            options={
                name: tuple(Option(value=who.id, label=who.name) for who in whom)
                for name, whom in (("surprised", standing), ("held_back", lurkers))
            },
            hint=self.surprise_rule
            + (f" Still hidden afterwards: {listed(kept)}." if kept else ""),
            main=True,
        )
        notice = []
        if self.notice:
            asks = tuple(name for name in self.notice.model_fields if name != "faces")
            hint = "Only you see it. Whoever fails is ticked as surprised."
            notice.append(Offer.of(self.notice).but(asks=asks, hint=hint))
        return spring, *notice, Offer.of(self.ending, "Call it off")

    def _member(self, game: GameState[E, S, H], key: str, field: str) -> CastMember[S]:
        if key not in game.cast or key not in self.members(game.state):
            raise NotFound(f"There is no such combatant in this {self.noun}.", field=field)
        return game.cast[key]

    def _set_side(self, game: GameState[E, S, H], move: SetSide) -> MoveResult[E, S]:
        who = self._member(game, move.character, "character")
        where = "neutral" if move.side == "neutral" else f"with the {move.side}"
        if game.state.side_of(who) == move.side:
            raise NotNow(f"{who.name} is already {where}.", field="side")
        line = Line(f"{who.name} is now {where}.", who.id, tone="gold")
        return MoveResult(game.state.taking_sides([(who, move.side)]), (line,))

    def _notice(self, game: GameState[E, S, H], move: RollToNotice, dice: Dice) -> MoveResult[E, S]:
        state, typed = game.state, move.faces or {}
        rollers = {
            who.id: who
            for who in self.combatants(game)
            if state.side_of(who) == move.side and not self.is_down(game, who)
        }
        if not rollers:
            raise NotNow("Nobody on that side is standing.", field="side")
        for key in typed.keys() - rollers.keys():
            name = self._member(game, key, "faces").name
            raise BadInput(f"{name} has no roll to notice to make.", field=f"faces.{key}")
        move.check([who.sheet for who in rollers.values()])
        lines, caught = [Line("A secret roll to notice")], []
        for who in rollers.values():
            try:
                roll = move.roll(who.sheet, game.house, dice, typed.get(who.id))
            except BadInput as wrong:
                field = f"faces.{who.id}" if wrong.field == "faces" else wrong.field
                raise BadInput(f"{who.name}: {wrong.message}", field=field) from None
            if roll:
                lines.append(Line(who.name, who.id, roll=roll, roll_key=f"{game.token}:{who.id}"))
            else:
                lines.append(Line(f"{who.name} has no dice to roll.", who.id))
            if not roll or roll.outcome not in ("success", "overwhelming"):
                caught.append(who)
        lines.append(Line(names_with(caught, "doesn't notice", "don't notice") or "All notice."))
        others = (key for key in state.surprised if key not in rollers)
        return MoveResult(state.but(surprised=(*others, *(w.id for w in caught))), tuple(lines))

    def _spring(self, game: GameState[E, S, H], move: SpringAmbush, dice: Dice) -> MoveResult[E, S]:
        """The caller has brought those who lurk into sight."""
        # While it lay in wait it didn't follow its cast, lest a player's edit touch it.
        state = self.follow_cast(game, dice).state
        lurking = state.ambush.lurking if state.ambush else ()
        for key in move.held_back:
            self._member(game, key, "held_back")
        if move.surprised is not None:
            named = (self._member(game, key, "surprised").id for key in move.surprised)
            state = state.but(surprised=tuple(dict.fromkeys(named)))
        game = replace(game, state=state.but(ambush=None, former=()))
        seen = [who for who in self.combatants(game) if who.id in lurking and not who.hidden]
        lines = [Line(f"An ambush! The {self.noun} begins.", tone="bad")]
        lines += [Line(names_with(seen, "appears", "appear"))] if seen else []
        return MoveResult(game.state, (*lines, *self._surprise(game)))

    def _surprise(self, game: GameState[E, S, H]) -> list[Line]:
        caught = [who for who in self.combatants(game) if who.id in game.state.surprised]
        return _told(caught, "is surprised", "are surprised")

    def _with_leavers(self, game: GameState[E, S, H], result: MoveResult[E, S]) -> MoveResult[E, S]:
        before, after = self.members(game.state), self.members(result.state)
        if before == after:
            return result
        leavers = [key for key in before if key not in after]
        former = tuple(dict.fromkeys((*game.state.former, *leavers)))
        state = result.state.parting_with([game.cast[key] for key in leavers if key in game.cast])
        return replace(result, state=state.but(former=former))

    def _with_ending(self, game: GameState[E, S, H], result: MoveResult[E, S]) -> MoveResult[E, S]:
        turns = self.turns(game)
        cast = {k: replace(w, sheet=result.sheets.get(k, w.sheet)) for k, w in game.cast.items()}
        game = replace(game, state=result.state, cast=cast)
        everyone = self.combatants(game)
        down = [who for who in everyone if self.is_down(game, who)]
        ending = Ending(
            turns=turns,
            down=tuple(who.id for who in down),
            conditions={who.id: self.condition(game, who) for who in everyone},
        )
        lines = [Line(f"It took {counted(turns, self.turn_noun)}.")] if turns else []
        lines += _told(down, "is down", "are down")
        state = game.state.parting_with(everyone).but(ending=ending)
        return replace(result, state=state, lines=(*result.lines, *lines))


AnyEncounter = Encounter[Any, Any, Any]


def _told(combatants: list[CastMember[Any]], one: str, many: str) -> list[Line]:
    """A line for those in sight, and one for the GM about the rest."""
    return [
        Line(text, gm_only=hidden)
        for hidden in (False, True)
        if (text := names_with((who for who in combatants if who.hidden == hidden), one, many))
    ]


def _unknown_to_players(result: MoveResult[E, S]) -> MoveResult[E, S]:
    if not result.state.ambush:
        return result
    return replace(result, lines=tuple(replace(line, gm_only=True) for line in result.lines))
