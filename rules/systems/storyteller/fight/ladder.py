"""The tick ladder as a procedure: which function plays which move."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice, TypedDice
from rules.procedures.protocol import Played, Procedure, Seat, Table, Wait
from rules.sheets.actions import Action
from rules.systems.storyteller.fight import answers, initiative, moves, on_turn, rulings, turn_order
from rules.systems.storyteller.fight.display.choices import RolledMove, forecast
from rules.systems.storyteller.fight.display.projection import view_for
from rules.systems.storyteller.fight.display.shapes import LadderView
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.reader import Combatant, FightTable, Position
from rules.systems.storyteller.fight.state import Fight
from rules.systems.storyteller.fight.turn_order import advance
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.model import Model
from rules.values.refusals import NotAllowed, NotNow

PLAYS: Mapping[type[Action], Callable[[Bout, Any], None]] = {
    moves.DeclareActions: initiative.declare,
    moves.ArmWillpower: initiative.arm,
    moves.OwnInitiative: initiative.hand_in,
    moves.RollInitiative: initiative.roll_all,
    moves.LadderAttack: on_turn.attack,
    moves.CastSpell: on_turn.cast,
    moves.OtherRoll: on_turn.other_roll,
    moves.HoldAction: on_turn.hold,
    moves.UseHeldAction: on_turn.use_held,
    moves.PassAction: on_turn.pass_action,
    moves.GiveUpSpell: on_turn.give_up_spell,
    moves.Flee: on_turn.flee,
    moves.Defend: answers.defend,
    moves.AnswerLuck: answers.answer_luck,
    moves.AnswerDice: answers.answer_dice,
    moves.SetTick: rulings.set_tick,
    moves.GoFirst: rulings.go_first,
    moves.SetWounds: rulings.set_wounds,
    moves.FizzleSpell: rulings.fizzle,
    moves.LeaveLadder: rulings.leave,
    moves.OverrideCard: rulings.override,
    moves.CorrectAttack: rulings.correct,
    moves.EndLadder: rulings.end,
}

FightPlayed = Played[Fight, StorytellerSheet]


class LadderOpening(Model):
    """A fight on the ladder needs nothing but its combatants."""


class Ladder(Procedure[Fight, StorytellerSheet, StorytellerHouseRules]):
    kind: ClassVar = "ladder"
    state = Fight
    opening = LadderOpening
    view_type = LadderView
    moves = tuple(PLAYS)

    def start(
        self,
        opening: LadderOpening,
        cast: Mapping[str, Combatant],
        house: StorytellerHouseRules,
        seat: Seat,
        dice: Dice,
        token: str,
    ) -> FightPlayed:
        bout = Bout(Table(Fight(), cast, house, token), seat, dice)
        bout.say("The fight begins.")
        turn_order.muster(bout, quietly=True)
        return bout.played()

    def play(self, table: FightTable, seat: Seat, move: Action, dice: Dice) -> FightPlayed:
        if not seat.gm and (move.gm_only or getattr(move, "force", False)):
            raise NotAllowed("Only the GM can do that.")
        bout = _unfinished(table, seat, dice)
        PLAYS[type(move)](bout, move)
        advance(bout)
        return bout.played()

    def settle(self, table: FightTable, dice: Dice) -> FightPlayed:
        if table.state.over:
            return Played(table.state)
        bout = Bout(table, Seat(gm=True), dice)
        turn_order.muster(bout)
        advance(bout)
        return bout.played()

    def preview(self, table: FightTable, seat: Seat, move: Action) -> Preview:
        if not isinstance(move, RolledMove):
            return super().preview(table, seat, move)
        return forecast(_unfinished(table, seat, TypedDice(())), move)

    def amendments(self, table: FightTable, seat: Seat) -> Mapping[str, tuple[str, ...]]:
        return {
            key: ("luck",)
            for key, (who, roll) in answers.open_rolls(Position(table)).items()
            if seat.controls(who) and "one" in roll.marks and table.cast[who].sheet.luck.temporary
        }

    def amend(
        self, table: FightTable, seat: Seat, name: str, roll_key: str, dice: Dice
    ) -> FightPlayed:
        if name != "luck":
            raise NotNow("Only Luck changes a roll in a fight.")
        bout = _unfinished(table, seat, dice)
        answers.luck_on(bout, roll_key)
        advance(bout)
        return bout.played()

    def view(self, table: FightTable, seat: Seat) -> LadderView:
        return view_for(Position(table), seat)

    def waiting(self, table: FightTable) -> tuple[Wait, ...]:
        if table.state.over:
            return ()
        position = Position(table)
        return (position.wait(Seat(gm=True)), *position.yet_to_declare())

    def over(self, state: Fight) -> bool:
        return state.over

    def members(self, state: Fight) -> tuple[str, ...]:
        return tuple(fighter.id for fighter in state.fighters)


def _unfinished(table: FightTable, seat: Seat, dice: Dice) -> Bout:
    if table.state.over:
        raise NotNow("This fight is over.")
    return Bout(table, seat, dice)


LADDER = Ladder()
