"""The shared board, with attacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from types import MappingProxyType

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardPrompt, BoardRow, BoardTag
from rules.procedures.board.procedure import Board
from rules.procedures.board.state import (
    CloseBoard,
    NextRound,
    Withdraw,
    controlled_member,
    members_present,
)
from rules.procedures.protocol import MoveResult, Offer, Wait
from rules.procedures.spending import paid_for
from rules.sheets.actions import Action
from rules.sheets.sheet import Status
from rules.systems.unknown import harm
from rules.systems.unknown.actions import Wake
from rules.systems.unknown.attributes import GROUPS
from rules.systems.unknown.display import reminders
from rules.systems.unknown.fight import handlers, offers, previews
from rules.systems.unknown.fight.handlers import Result
from rules.systems.unknown.fight.moves import (
    MOVES,
    DealDamage,
    Harm,
    Rally,
    Resist,
    Strike,
    Survive,
    UnknownNotice,
)
from rules.systems.unknown.fight.resolver import AttackResolver
from rules.systems.unknown.fight.state import Blow, FightGame, FightState, after
from rules.systems.unknown.fight.tactics import BoardTactics
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.status import status_of
from rules.systems.unknown.tracks import TRACKS, is_out, penalties_in_words
from rules.values.model import Json
from rules.values.refusals import NotNow
from rules.values.words import successes_count
from rules.visibility import Permissions


class UnknownFight(Board[FightState, UnknownSheet, UnknownHouseRules]):
    state = FightState
    moves = (*MOVES, *Board.moves)
    notice = UnknownNotice
    intercepts = MappingProxyType({Wake.name: Rally})

    def status(self, sheet: UnknownSheet, house: UnknownHouseRules) -> Status:
        return status_of(sheet, house)

    def tactics(self) -> BoardTactics:
        return BoardTactics(self)

    def used_up(self, state: FightState, character: str) -> list[tuple[str, Json]]:
        tracks = (track for who, track in state.rallied if who == character)
        return [(Wake.name, {"track": track}) for track in tracks if character in state.members]

    def resolve(self, game: FightGame, perms: Permissions, move: Action, dice: Dice) -> Result:
        match move:
            case Strike():
                struck = handlers.strike(game, perms, move, dice)
                return paid_for(struck, game, move.attackers, move.spend)
            case Resist():
                resisted = handlers.resist(game, perms, move, dice)
                return paid_for(resisted, game, [move.character], move.spend)
            case DealDamage():
                return handlers.deal_damage(game, perms, move, dice)
            case Survive():
                return handlers.survive(game, perms, move, dice)
            case Rally():
                return handlers.rally(game, perms, move, dice)
            case Harm():
                return handlers.inflict(game, perms, move, dice)
            case NextRound() | CloseBoard():
                return self._end_round(game, perms, move, dice)
            case Withdraw() if not perms.gm:
                who = controlled_member(game, perms, move.character, "character")
                if any(blow.answerer == who.id for blow in game.state.blows):
                    raise NotNow(f"{who.name} has a roll to make before leaving.")
        return _advanced(game, super().resolve(game, perms, move, dice), dice)

    def _end_round(self, game: FightGame, perms: Permissions, move: Action, dice: Dice) -> Result:
        """Whatever still waits is rolled as usual, so that an absent player stalls nothing."""
        resolver = AttackResolver(game, dice, ask=False)
        resolver.advance_all()
        rolled = resolver.result(game.state.but(rallied=()))
        return _joined(rolled, super().resolve(after(game, rolled), perms, move, dice))

    def preview(self, game: FightGame, perms: Permissions, move: Action) -> Preview:
        return previews.of_move(game, perms, move) or super().preview(game, perms, move)

    def follow_cast(self, game: FightGame, dice: Dice) -> Result:
        return _advanced(game, super().follow_cast(game, dice), dice)

    def waiting(self, game: FightGame) -> tuple[Wait, ...]:
        answers = (_wait(game, blows) for blows in _grouped(game.state.blows))
        return (*answers, *_rallies(game), *super().waiting(game))

    def visible_waits(self, game: FightGame, perms: Permissions) -> tuple[Wait, ...]:
        known = tuple(blow for blow in game.state.blows if _knows_of(game, perms, blow))
        return self.waiting(replace(game, state=game.state.but(blows=known)))

    def prompts(self, game: FightGame, perms: Permissions) -> tuple[BoardPrompt, ...]:
        mine = (
            blow
            for blow in game.state.blows
            if perms.controls(blow.answerer) and _knows_of(game, perms, blow)
        )
        return tuple(
            BoardPrompt(
                id=f"{blows[0].id}-{blows[0].stage}",
                text=_question(game, blows),
                offers=_with_main_move(
                    game.cast[blows[0].answerer], perms, offers.answers(game, blows)
                ),
                standing_in=_stands_in(perms, game.cast[blows[0].answerer]),
            )
            for blows in _grouped(mine)
        )

    def tags(self, sheet: UnknownSheet, house: UnknownHouseRules) -> tuple[BoardTag, ...]:
        bands = [track.band(sheet, house) for track in TRACKS.values()]
        cost = penalties_in_words({g: sum(band.penalty(g) for band in bands) for g in GROUPS})
        ills = [cost, *(f"{each.name} 0" for each in reminders.spent_attributes(sheet))]
        if reminders.is_insane(sheet):
            ills.append(f"seeks only {reminders.goals(sheet)}")
        return (
            *(BoardTag(label=ill, tone="bad") for ill in ills if ill and not is_out(sheet)),
            *super().tags(sheet, house),
            *([BoardTag(label="minion")] if sheet.minion else []),
        )

    def rows(self, game: FightGame, perms: Permissions) -> tuple[BoardRow, ...]:
        ready, targets = self.yet_to_act(game), offers.targets(game, perms)

        def with_moves(row: BoardRow) -> BoardRow:
            who = game.cast[row.id]
            attacks = offers.attacks_on(game, perms, who, ready)
            own = offers.own_moves(game, perms, who, targets) if perms.controls(who.id) else ()
            return row.but(offers=(*attacks, *_with_main_move(who, perms, own), *row.offers))

        return tuple(map(with_moves, super().rows(game, perms)))

    def offers(self, game: FightGame, perms: Permissions) -> tuple[Offer, ...]:
        if not perms.gm:
            return ()
        next_round, close = super().offers(game, perms)
        foes = [each for each in members_present(game) if game.state.side_of(each) == "foes"]
        if game.state.blows:
            hint = "Rolls whatever still waits."
            next_round, close = next_round.but(main=False, hint=hint), close.but(hint=hint)
        elif foes and all(is_out(each.sheet) for each in foes):
            next_round, close = next_round.but(main=False), close.but(main=True)
        several = offers.group_attack(game, self.yet_to_act(game), offers.targets(game, perms))
        return (next_round, *several, close)


def _stands_in(perms: Permissions, who: UnknownCharacter) -> bool:
    return perms.gm and not who.npc and who.id not in perms.plays


def _with_main_move(
    who: UnknownCharacter, perms: Permissions, offered: Iterable[Offer]
) -> tuple[Offer, ...]:
    """The GM can answer for a player, but that is never the GM's likely move."""
    standing_in = _stands_in(perms, who)
    return tuple(offer.but(main=offer.main and not standing_in) for offer in offered)


def _rallies(game: FightGame) -> list[Wait]:
    """Only the party's: that a foe may roll would tell that it has 1 or more."""
    return [
        Wait(character=who.id, text=f"{who.name} to roll to {track.rally}")
        for who in members_present(game)
        if not (who.npc or who.hidden or game.state.over)
        for track in offers.rallies_left(game, who)
        if not harm.why_hopeless(harm.rally_roll(who.sheet, track, game.house))
    ]


def _grouped(blows: Iterable[Blow]) -> list[list[Blow]]:
    """Those that ask the same of the same character, with the oldest first."""
    groups = defaultdict(list)
    for blow in blows:
        groups[blow.answerer, blow.stage].append(blow)
    return list(groups.values())


def _wait(game: FightGame, blows: Sequence[Blow]) -> Wait:
    who = game.cast[blows[0].answerer]
    return Wait(character=None if who.npc else who.id, text=_question(game, blows))


def _question(game: FightGame, blows: Sequence[Blow]) -> str:
    blow = blows[0]
    defender = game.cast[blow.defender].name
    if blow.stage == "survival":
        return f"{defender} to roll to {TRACKS[blow.attack.track].survive}"
    attacker = game.cast[blow.attacker].name
    if blow.stage == "defence" and len(blows) > 1:
        return f"{defender} to defend against {len(blows)} attacks"
    if blow.stage == "defence":
        return f"{defender} to defend against {attacker}'s {successes_count(blow.successes)}"
    return f"{attacker} to roll damage against {defender}"


def _knows_of(game: FightGame, perms: Permissions, blow: Blow) -> bool:
    """That a survival roll is due would give away a closed foe's exact value."""
    defender = game.cast[blow.defender]
    if blow.stage == "survival" and not perms.reads(defender):
        return False
    attacker = game.cast.get(blow.attacker)
    return perms.sees(defender) and (attacker is None or perms.sees(attacker))


def _advanced(game: FightGame, result: Result, dice: Dice) -> Result:
    resolver = AttackResolver(after(game, result), dice)
    resolver.advance_all()
    return _joined(result, resolver.result())


def _joined(first: Result, second: Result) -> Result:
    return MoveResult(second.state, first.lines + second.lines, {**first.sheets, **second.sheets})
