"""How a fight is likely to go, found by playing it many times with its own procedure."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import sqrt
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import Field

from rules.procedures.encounters.state import EncounterState, Side
from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember, Sheet
from rules.values import limits
from rules.values.model import Model

E = TypeVar("E", bound=EncounterState)
S = TypeVar("S", bound=Sheet)
H = TypeVar("H", bound=Model)
AnyGame = GameState[Any, Any, Any]

SIDES: tuple[Side, Side] = ("party", "foes")
MOST_TURNS = 50
Z_95 = 1.959964
POINTS_IN_A_CHART = 7


class SeededDice(Random):
    """One run's dice, and its choices."""

    def roll(self, count: int, sides: int) -> Sequence[int]:
        # Only `random` is promised to repeat a seed in every version of Python.
        random = self.random
        return [int(random() * sides) + 1 for _ in range(count)]

    def take(self, among: list[str]) -> str:
        return among.pop(int(self.random() * len(among)))


class Tactics(ABC, Generic[E, S, H]):
    """What combatants choose when nobody plays them. The rules do the rest."""

    in_words: ClassVar[str]

    @abstractmethod
    def is_down(self, sheet: S) -> bool: ...

    @abstractmethod
    def unhurt(self, sheet: S) -> S:
        """For one more foe of a kind."""

    @abstractmethod
    def unattended(self, game: GameState[E, S, H]) -> GameState[E, S, H]:
        """The same fight, in which nobody is asked anything."""

    @abstractmethod
    def play_out(
        self, game: GameState[E, S, H], dice: SeededDice
    ) -> tuple[int, Mapping[str, CastMember[S]]]:
        """The turns that it takes from here, and the cast at the end.

        The game is an `unattended` one, whose state may have yet to catch up with its cast.
        """

    def standing(self, state: E, cast: Mapping[str, CastMember[S]], side: Side) -> Iterator[str]:
        is_down, side_of = self.is_down, state.side_of
        return (key for key, who in cast.items() if side_of(who) == side and not is_down(who.sheet))

    def enemies(self, state: E, cast: Mapping[str, CastMember[S]], of: str) -> list[str]:
        side: Side = "foes" if state.side_of(cast[of]) == "party" else "party"
        return list(self.standing(state, cast, side))

    def decided(self, state: E, cast: Mapping[str, CastMember[S]]) -> bool:
        return not all(any(self.standing(state, cast, side)) for side in SIDES)


AnyTactics = Tactics[Any, Any, Any]


class Outcome(NamedTuple):
    party_won: bool
    turns: int
    down: tuple[str, ...]
    """Of the party."""


@dataclass(frozen=True)
class Scenario:
    """A fight as it stands, ready to be played out any number of times."""

    tactics: AnyTactics
    game: AnyGame

    @classmethod
    def of(cls, tactics: AnyTactics, game: AnyGame) -> Self:
        """An ambush is sprung, the hidden join in, and neutrals stand aside."""
        cast = {
            key: replace(who, hidden=False)
            for key, who in game.cast.items()
            if game.state.side_of(who) != "neutral"
        }
        in_the_open = GameState(game.state.but(ambush=None), cast, game.house, told=False)
        return cls(tactics, tactics.unattended(in_the_open))

    def on_side(self, side: Side) -> list[CastMember[Any]]:
        return [who for who in self.game.cast.values() if self.game.state.side_of(who) == side]

    def run(self, seed: int, number: int, source: type[SeededDice] = SeededDice) -> Outcome:
        game = replace(self.game, house=_first_equal(self.game.house))
        turns, cast = self.tactics.play_out(game, source(f"{seed}:{number}"))
        party, foes = (set(self.tactics.standing(self.game.state, cast, side)) for side in SIDES)
        down = tuple(who.id for who in self.on_side("party") if who.id not in party)
        return Outcome(bool(party and not foes), turns, down)

    def by_number(self, kind: Sequence[str]) -> dict[int, Self]:
        """Itself among others with fewer and more of these foes, at even steps."""
        step = max(1, len(kind) // 4)
        fewest = len(kind) - step * min(POINTS_IN_A_CHART // 2, (len(kind) - 1) // step)
        most = len(kind) + limits.COMBATANTS - len(self.game.cast)
        counts = range(fewest, most + 1, step)[:POINTS_IN_A_CHART]
        return {count: self._with(count, kind) for count in counts}

    def _with(self, count: int, kind: Sequence[str]) -> Self:
        if count == len(kind):
            return self
        cast = {key: who for key, who in self.game.cast.items() if key not in kind[count:]}
        state, first = self.game.state, self.game.cast[kind[0]]
        sheet = self.tactics.unhurt(first.sheet)
        more = [replace(first, id=f"more-{n}", sheet=sheet) for n in range(len(kind), count)]
        state = state.taking_sides((who, "foes") for who in more)
        if first.id in state.surprised:
            state = state.but(surprised=(*state.surprised, *(who.id for who in more)))
        cast |= {who.id: who for who in more}
        return replace(self, game=replace(self.game, state=state, cast=cast))


@lru_cache(maxsize=64)
def _first_equal(house: Model) -> Model:
    """The rules' caches find the very same value far sooner than one that is only equal."""
    return house


@dataclass
class Tally:
    runs: int = 0
    wins: int = 0
    turns: int = 0
    down: dict[str, int] = field(default_factory=dict)

    def add(self, outcome: Outcome) -> None:
        self.runs += 1
        self.wins += outcome.party_won
        self.turns += outcome.turns
        for key in outcome.down:
            self.down[key] = self.down.get(key, 0) + 1

    def per_run(self, count: int) -> float:
        return count / self.runs if self.runs else 0.0

    def chance(self) -> "PartyChance":
        return PartyChance(
            runs=self.runs, party_wins=self.per_run(self.wins), margin=margin(self.wins, self.runs)
        )


class PartyChance(Model):
    runs: int = Field(description="How many fights were played. With none, the shares are 0.")
    party_wins: float = Field(
        description="The share that end with every foe down and someone of the party standing."
    )
    margin: float = Field(description="Of `party_wins`, either way, at 95% confidence.")


def margin(wins: int, runs: int) -> float:
    """To the farther end of Wilson's interval, which holds near 0 and 1 too."""
    if not runs:
        return 1.0
    share, weight = wins / runs, Z_95**2 / runs
    half = sqrt(weight * share * (1 - share) + weight**2 / 4)
    return (half + weight * abs(share - 0.5)) / (1 + weight)
