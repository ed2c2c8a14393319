"""The tick ladder as a procedure: which function plays which move."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice, TypedDice
from rules.procedures.encounters.moves import SetSide, SpringAmbush
from rules.procedures.encounters.procedure import Encounter
from rules.procedures.protocol import MoveResult, Wait
from rules.sheets.actions import Action
from rules.sheets.sheet import Status
from rules.systems.storyteller.fight import (
    answers,
    groups,
    initiative,
    moves,
    on_turn,
    rulings,
    turn_order,
)
from rules.systems.storyteller.fight.display.choices import RolledMove, preview_move
from rules.systems.storyteller.fight.display.projection import view_for
from rules.systems.storyteller.fight.display.shapes import LadderView
from rules.systems.storyteller.fight.display.stat_block import stat_block
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects.conditions import keep_conditions
from rules.systems.storyteller.fight.moves import LadderNotice
from rules.systems.storyteller.fight.reader import Combatant, FightGame, FightReader
from rules.systems.storyteller.fight.resolution import luck_can_change
from rules.systems.storyteller.fight.state import Fight
from rules.systems.storyteller.fight.tactics import LadderTactics
from rules.systems.storyteller.fight.turn_order import advance
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.systems.storyteller.status import status
from rules.values.refusals import NotNow
from rules.visibility import Permissions

PLAYS: Mapping[type[Action], Callable[[FightDraft, Any], None]] = {
    moves.DeclareActions: initiative.declare,
    moves.ArmWillpower: initiative.arm,
    moves.OwnInitiative: initiative.hand_in,
    moves.RollInitiative: initiative.roll_all,
    moves.LadderAttack: on_turn.attack,
    moves.GroupAttack: groups.attack,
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

FightResult = MoveResult[Fight, StorytellerSheet]


class Ladder(Encounter[Fight, StorytellerSheet, StorytellerHouseRules]):
    kind: ClassVar = "ladder"
    surprise_rule: ClassVar = "They neither act nor defend in the first turn."
    state = Fight
    view_type = LadderView
    leaving = moves.LeaveLadder
    ending = moves.EndLadder
    notice = LadderNotice
    moves = (*PLAYS, SetSide, SpringAmbush, LadderNotice)

    def status(self, sheet: StorytellerSheet, house: StorytellerHouseRules) -> Status:
        return status(sheet, house)

    def is_down(self, game: FightGame, who: Combatant) -> bool:
        return who.sheet.down

    def stat_block(self, game: FightGame, character: str) -> list[tuple[str, str]]:
        return stat_block(game.cast[character].sheet, game.house) if character in game.cast else []

    def spell_on(self, card: str) -> str:
        begun, mark, _ = card.partition(on_turn.SPELL_CARD)
        return begun if mark else ""

    def tactics(self) -> LadderTactics:
        return LadderTactics(PLAYS)

    def turns(self, game: FightGame) -> int:
        return game.state.turn - (game.state.tick is None)

    def begin(self, game: FightGame, dice: Dice) -> Fight:
        return self.follow_cast(game, dice).state

    def resolve(self, game: FightGame, perms: Permissions, move: Action, dice: Dice) -> FightResult:
        draft = _unfinished(game, perms, dice)
        PLAYS[type(move)](draft, move)
        advance(draft)
        return draft.result()

    def follow_cast(self, game: FightGame, dice: Dice) -> FightResult:
        draft = FightDraft(game, Permissions(gm=True), dice)
        turn_order.sync_fighters(draft)
        advance(draft)
        return draft.result()

    def preview(self, game: FightGame, perms: Permissions, move: Action) -> Preview:
        if not isinstance(move, RolledMove):
            return super().preview(game, perms, move)
        return preview_move(_unfinished(game, perms, TypedDice(())), move)

    def amendments(self, game: FightGame, perms: Permissions) -> Mapping[str, tuple[str, ...]]:
        return {
            key: ("luck",)
            for key, (who, roll) in answers.open_rolls(FightReader(game)).items()
            if perms.controls(who) and luck_can_change(game.cast[who].sheet, key, roll)
        }

    def amend(
        self, game: FightGame, perms: Permissions, name: str, roll_key: str, dice: Dice
    ) -> FightResult:
        if name != "luck":
            raise NotNow("Only Luck changes a roll in a fight.")
        draft = _unfinished(game, perms, dice)
        answers.luck_on(draft, roll_key)
        advance(draft)
        return draft.result()

    def view(self, game: FightGame, perms: Permissions) -> LadderView:
        ambush = self.ambush_offers(game) if game.state.ambush and perms.gm else ()
        return view_for(FightReader(game), perms, ambush)

    def waiting(self, game: FightGame) -> tuple[Wait, ...]:
        if game.state.over or game.state.ambush:
            return ()
        reader = FightReader(game)
        return (reader.wait(Permissions(gm=True)), *reader.yet_to_declare())

    def over(self, state: Fight) -> bool:
        return state.over

    def members(self, state: Fight) -> tuple[str, ...]:
        return tuple(fighter.id for fighter in state.fighters)


def _unfinished(game: FightGame, perms: Permissions, dice: Dice) -> FightDraft:
    if game.state.over:
        raise NotNow("This fight is over.")
    draft = FightDraft(game, perms, dice)
    draft.keep_wounds()
    keep_conditions(draft)
    return draft


LADDER = Ladder()
