from dataclasses import replace
from operator import not_
from typing import Literal

from pydantic import Field

from rules.dice.rolls import Term
from rules.procedures.board.state import BoardState
from rules.procedures.protocol import GameState, MoveResult
from rules.systems.unknown.gear import TrackKey, UnknownAttack
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownSheet
from rules.values.model import Model

Stage = Literal["defence", "damage", "survival"]


class Blow(Model):
    """An attack on its way: rolled, and not yet over."""

    id: str
    """Also its card in the log."""
    attacker: str
    defender: str
    attack: UnknownAttack
    successes: int
    stage: Stage = "defence"
    damage: int | None = None
    damage_faces: tuple[int, ...] | None = None
    hold_damage: bool = False
    damage_pool: tuple[Term, ...] = Field((), exclude_if=not_)
    """As it stood when the attack was made. Older fights lack it."""

    @property
    def answerer(self) -> str:
        return self.attacker if self.stage == "damage" else self.defender


class FightState(BoardState):
    blows: tuple[Blow, ...] = ()
    """Those that wait for someone. They hold up nobody else."""
    rallied: tuple[tuple[str, TrackKey], ...] = ()
    """Who has rolled this round to wake, or to regain control."""

    def waiting_for(self, character: str, stage: Stage) -> list[Blow]:
        return [blow for blow in self.blows if (blow.answerer, blow.stage) == (character, stage)]


FightGame = GameState[FightState, UnknownSheet, UnknownHouseRules]


def after(game: FightGame, result: MoveResult[FightState, UnknownSheet]) -> FightGame:
    changed = {key: replace(game.cast[key], sheet=sheet) for key, sheet in result.sheets.items()}
    return GameState(result.state, {**game.cast, **changed}, game.house, game.token, game.told)
