"""A conflict: the board of who has acted, with opponents to face in Challenges."""

from dataclasses import replace
from typing import Any, ClassVar

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardPrompt, BoardRow, BoardTag
from rules.procedures.board.procedure import Board
from rules.procedures.board.state import CloseBoard, Withdraw, controlled_member, members_present
from rules.procedures.calls import CallRow, CancelCall
from rules.procedures.protocol import MoveResult, Offer, Option, Wait
from rules.sheets.actions import Action
from rules.sheets.sheet import Status
from rules.systems.challenges.actions import TakeStrain
from rules.systems.challenges.challenge import steps
from rules.systems.challenges.challenge.moves import Boost
from rules.systems.challenges.challenge.procedure import CHALLENGE
from rules.systems.challenges.conflict import facing
from rules.systems.challenges.conflict.facing import (
    ConflictGame,
    ConflictResult,
    ConflictState,
    challenge_of,
    challenger,
    name_faced,
    opponents_for,
)
from rules.systems.challenges.conflict.opponents import (
    AddOpponent,
    ChangeOpponent,
    ConflictNotice,
    FaceOpponent,
    GiveStrain,
    Opponent,
    opponent_row,
)
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.sheet import ChallengesSheet, Strain, status
from rules.values.refusals import NotNow
from rules.values.words import listed
from rules.visibility import Permissions

CHALLENGE_MOVES = tuple(move for move in CHALLENGE.moves if move is not CancelCall)


class Conflict(Board[ConflictState, ChallengesSheet, ChallengesHouseRules]):
    noun: ClassVar = "conflict"
    state = ConflictState
    moves = (
        *Board.moves,
        AddOpponent,
        ChangeOpponent,
        FaceOpponent,
        GiveStrain,
        *CHALLENGE_MOVES,
        ConflictNotice,
    )
    adding = AddOpponent
    notice = ConflictNotice

    def status(self, sheet: ChallengesSheet, house: ChallengesHouseRules) -> Status:
        return status(sheet)

    def follow_cast(self, game: ConflictGame, dice: Dice) -> ConflictResult:
        synced = super().follow_cast(game, dice)
        return facing.tell_what_waited(game, replace(synced, state=synced.state.without_leavers()))

    def play(self, game: ConflictGame, perms: Permissions, move: Any, dice: Dice) -> ConflictResult:
        return facing.tell_what_waited(game, super().play(game, perms, move, dice))

    def resolve(
        self, game: ConflictGame, perms: Permissions, move: Action, dice: Dice
    ) -> ConflictResult:
        leaving: tuple[str, ...] = ()
        match move:
            case AddOpponent():
                return facing.add(game, move)
            case ChangeOpponent():
                return facing.change(game, move)
            case FaceOpponent():
                return facing.face(game, perms, move)
            case GiveStrain():
                who = controlled_member(game, perms, move.character, "character")
                taking = TakeStrain(**move.model_dump(exclude={"character"}))
                done = taking.apply(who, game.house, dice)
                return MoveResult(game.state, done.lines, {who.id: done.sheet})
            case _ if isinstance(move, CHALLENGE_MOVES):
                return facing.play_challenge(game, perms, move, dice)
            case Withdraw():
                who = controlled_member(game, perms, move.character, "character")
                if who.id in game.state.bouts and not perms.gm:
                    raise NotNow(f"{who.name} has a Challenge to finish first.")
                leaving = (who.id,)
            case CloseBoard():
                leaving = game.state.members
        ended = facing.tell_what_waited(game, facing.call_off(game, leaving, dice))
        result = super().resolve(replace(game, state=ended.state), perms, move, dice)
        return MoveResult(result.state.without_leavers(), ended.lines + result.lines, result.sheets)

    def waiting(self, game: ConflictGame) -> tuple[Wait, ...]:
        return self.visible_waits(game, steps.GM)

    def visible_waits(self, game: ConflictGame, perms: Permissions) -> tuple[Wait, ...]:
        if game.state.over or game.state.ambush:
            return ()
        waits = [
            wait
            for who in members_present(game)
            if who.id in game.state.bouts
            for wait in CHALLENGE.view(challenge_of(game, who.id), perms).waiting
        ]
        turns = super().waiting(game)
        return (*waits, *(wait for wait in turns if wait.character or not waits))

    def is_down(self, game: ConflictGame, who: steps.ChallengesCharacter) -> bool:
        defeated = any(each.id == who.id and each.defeated for each in game.state.opponents)
        return defeated or super().is_down(game, who)

    def condition(self, game: ConflictGame, who: steps.ChallengesCharacter) -> str:
        if self.is_down(game, who):
            return "Down"
        bested = any(each.id == who.id and each.bested for each in game.state.opponents)
        return "Bested" if bested else super().condition(game, who)

    def preview(self, game: ConflictGame, perms: Permissions, move: Any) -> Preview:
        if not isinstance(move, Boost):
            return super().preview(game, perms, move)
        return CHALLENGE.preview(challenge_of(game, challenger(game, perms, move).id), perms, move)

    def prompts(self, game: ConflictGame, perms: Permissions) -> tuple[BoardPrompt, ...]:
        rows = (_challenge_row(game, perms, who) for who in game.state.bouts if perms.controls(who))
        return tuple(
            BoardPrompt(
                id=row.character,
                text=f"{row.name}, facing {_what_is_faced(game, perms, row.character)}: {row.text}",
                offers=row.offers,
                note=row.note,
            )
            for row in rows
            if row.offers and not row.standing_in
        )

    def rows(self, game: ConflictGame, perms: Permissions) -> tuple[BoardRow, ...]:
        rows = {row.id: self._with_challenge(game, perms, row) for row in super().rows(game, perms)}
        for opponent in opponents_for(game, perms).values():
            offers = self._challenges(game, perms, opponent) + self._attack(game, perms, opponent)
            row = opponent_row(opponent, perms, offers)
            if npc := rows.get(row.id):
                # With no hit points, a beaten foe's sheet may still say that it is well.
                beaten = row.out or row.bested
                tags = tuple(tag for tag in npc.tags if not (beaten and tag.tone == "good"))
                row = npc.but(
                    out=row.out,
                    bested=row.bested,
                    tags=row.tags + tags,
                    offers=row.offers + npc.offers,
                )
            rows[row.id] = row
        return tuple(_with_strain(game, row) if perms.gm else row for row in rows.values())

    def _with_challenge(self, game: ConflictGame, perms: Permissions, row: BoardRow) -> BoardRow:
        if row.id not in game.state.bouts:
            return row
        attempt = _challenge_row(game, perms, row.id)
        tag = BoardTag(label=f"Facing {name_faced(game, perms, row.id)}", tone="gold")
        standing_in = attempt.offers if attempt.standing_in else ()
        return row.but(
            tags=(*row.tags, tag), offers=tuple(offer.but(minor=True) for offer in standing_in)
        )

    def _challenges(
        self, game: ConflictGame, perms: Permissions, opponent: Opponent
    ) -> tuple[Offer, ...]:
        if opponent.has_sheet and game.cast[opponent.id].hidden:
            return ()
        free = [
            who
            for who in self.yet_to_act(game)
            if perms.controls(who.id) and who.id not in game.state.bouts
            if who.id != opponent.id
            and (game.state.side_of(who) != "foes" or not (who.npc or opponent.has_sheet))
        ]
        offer = Offer.of(FaceOpponent, opponent=opponent.id)
        if len(free) == 1:
            fields = {**offer.fields, "character": free[0].id}
            label = f"Challenge with {free[0].name}" if perms.gm else offer.label
            return (offer.but(label=label, fields=fields, main=not perms.gm),)
        options = {"character": tuple(Option(value=who.id, label=who.name) for who in free)}
        return (offer.but(asks=("character", "aim"), options=options),) if free else ()

    def _attack(
        self, game: ConflictGame, perms: Permissions, opponent: Opponent
    ) -> tuple[Offer, ...]:
        """An opponent rolls nothing: whoever it attacks has a Challenge to meet."""
        state, npc = game.state, game.cast.get(opponent.id)
        if not perms.gm or (npc and (npc.id in state.acted or state.is_surprised(npc.id))):
            return ()
        targets = tuple(
            Option(value=who.id, label=who.name)
            for who in members_present(game)
            if state.side_of(who) == "party" and not (who.hidden or who.id in state.bouts)
        )
        offer = Offer.of(FaceOpponent, "Attack", opponent=opponent.id, attacked=True)
        hint = "They meet it with a Challenge at its Difficulty, and keep their own action."
        if npc and npc.hidden:
            hint += " It stays hidden."
        asking = offer.but(asks=("character", "aim"), options={"character": targets}, hint=hint)
        return (asking,) if targets else ()

    def offers(self, game: ConflictGame, perms: Permissions) -> tuple[Offer, ...]:
        if not perms.gm:
            return ()
        add = Offer.of(AddOpponent).but(
            asks=("label", "difficulty", "hidden_difficulty"), main=not opponents_for(game, perms)
        )
        bouts = game.state.bouts
        facing_one = (who for who in members_present(game) if who.id in bouts)
        owed = listed([who.name for who in facing_one if bouts[who.id].attempt.has_result])
        hint = f"First releases the result for {owed}." if owed else ""
        next_round, close = super().offers(game, perms)
        next_round = next_round.but(main=next_round.main and not bouts)
        return (add, next_round, close.but(hint=hint))


def _with_strain(game: ConflictGame, row: BoardRow) -> BoardRow:
    if row.id not in game.cast:
        return row
    give = Offer.of(GiveStrain, character=row.id).but(asks=tuple(Strain.model_fields), minor=True)
    return row.but(offers=(*row.offers, give))


def _what_is_faced(game: ConflictGame, perms: Permissions, character: str) -> str:
    """A GM judges the Skill by the aim. Players read that on its card, which may be redacted."""
    bout, name = game.state.bouts[character], name_faced(game, perms, character)
    opponent, aim = game.state.opponent_in(bout), bout.challenge.aim
    stated = aim not in (facing.plain_aim(opponent.name), facing.plain_aim(facing.UNSEEN))
    defeated = ", who is already defeated" if opponent.defeated and name == opponent.name else ""
    return f"{name}{defeated} (“{aim}”)" if perms.gm and stated else f"{name}{defeated}"


def _challenge_row(game: ConflictGame, perms: Permissions, character: str) -> CallRow:
    (row,) = CHALLENGE.view(challenge_of(game, character), perms).rows
    return row


CONFLICT = Conflict()
