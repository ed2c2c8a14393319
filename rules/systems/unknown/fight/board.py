"""The shared board, with attacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from types import MappingProxyType

from rules.dice.rolls import Preview
from rules.dice.throwing import Dice
from rules.procedures.board.display import BoardPrompt, BoardRow, BoardTag
from rules.procedures.board.procedure import Board
from rules.procedures.board.state import CloseBoard, NextRound, Withdraw, controlled, present
from rules.procedures.protocol import Offer, Played, Seat, Wait
from rules.sheets.actions import Action
from rules.sheets.sheet import Status
from rules.systems.unknown import harm
from rules.systems.unknown.actions import Wake
from rules.systems.unknown.attributes import GROUPS
from rules.systems.unknown.display import reminders
from rules.systems.unknown.fight import handlers, offers, previews
from rules.systems.unknown.fight.exchange import Exchange
from rules.systems.unknown.fight.handlers import Result
from rules.systems.unknown.fight.moves import (
    MOVES,
    DealDamage,
    Harm,
    Rally,
    Resist,
    Strike,
    Survive,
)
from rules.systems.unknown.fight.state import Blow, Fight, FightState
from rules.systems.unknown.harm import Someone
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.status import status_of
from rules.systems.unknown.tracks import TRACKS, is_out, penalties_in_words
from rules.values.refusals import NotNow
from rules.values.words import successes_count


class UnknownFight(Board[FightState, UnknownSheet, UnknownHouseRules]):
    state = FightState
    moves = (*MOVES, *Board.moves)
    claims = MappingProxyType({Wake.name: Rally})

    def status(self, sheet: UnknownSheet, house: UnknownHouseRules) -> Status:
        return status_of(sheet, house)

    def resolve(self, table: Fight, seat: Seat, move: Action, dice: Dice) -> Result:
        match move:
            case Strike():
                return handlers.strike(table, seat, move, dice)
            case Resist():
                return handlers.resist(table, seat, move, dice)
            case DealDamage():
                return handlers.deal_damage(table, seat, move, dice)
            case Survive():
                return handlers.survive(table, seat, move, dice)
            case Rally():
                return handlers.rally(table, seat, move, dice)
            case Harm():
                return handlers.inflict(table, seat, move, dice)
            case NextRound() | CloseBoard():
                return self._end_round(table, seat, move, dice)
            case Withdraw() if not seat.gm:
                who = controlled(table, seat, move.character, "character")
                if any(blow.answerer == who.id for blow in table.state.blows):
                    raise NotNow(f"{who.name} has a roll to make before leaving.")
        return _carried_on(table, super().resolve(table, seat, move, dice), dice)

    def _end_round(self, table: Fight, seat: Seat, move: Action, dice: Dice) -> Result:
        """Whatever still waits is rolled as usual, so that an absent player stalls nothing."""
        exchange = Exchange(table, dice, ask=False)
        exchange.carry_on_all()
        rolled = exchange.played(table.state.but(rallied=()))
        return _joined(rolled, super().resolve(_after(table, rolled), seat, move, dice))

    def preview(self, table: Fight, seat: Seat, move: Action) -> Preview:
        return previews.of_move(table, seat, move) or super().preview(table, seat, move)

    def settle(self, table: Fight, dice: Dice) -> Result:
        return _carried_on(table, super().settle(table, dice), dice)

    def waiting(self, table: Fight) -> tuple[Wait, ...]:
        answers = (_wait(table, blows) for blows in _grouped(table.state.blows))
        return (*answers, *_rallies(table), *super().waiting(table))

    def waiting_seen(self, table: Fight, seat: Seat) -> tuple[Wait, ...]:
        known = tuple(blow for blow in table.state.blows if _knows_of(table, seat, blow))
        return self.waiting(replace(table, state=table.state.but(blows=known)))

    def prompts(self, table: Fight, seat: Seat) -> tuple[BoardPrompt, ...]:
        mine = (
            blow
            for blow in table.state.blows
            if seat.controls(blow.answerer) and _knows_of(table, seat, blow)
        )
        return tuple(
            BoardPrompt(
                id=f"{blows[0].id}-{blows[0].stage}",
                text=_question(table, blows),
                offers=_for(table.cast[blows[0].answerer], seat, offers.answers(table, blows)),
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

    def rows(self, table: Fight, seat: Seat) -> tuple[BoardRow, ...]:
        ready, targets = self.yet_to_act(table), offers.targets(table, seat)

        def armed(row: BoardRow) -> BoardRow:
            who = table.cast[row.id]
            attacks = offers.attacks_on(table, seat, who, ready)
            own = offers.own_moves(table, seat, who, targets) if seat.controls(who.id) else ()
            return row.but(offers=(*attacks, *_for(who, seat, own), *row.offers))

        return tuple(map(armed, super().rows(table, seat)))

    def offers(self, table: Fight, seat: Seat) -> tuple[Offer, ...]:
        if not seat.gm:
            return ()
        next_round, close = super().offers(table, seat)
        foes = [each for each in present(table) if each.npc]
        if table.state.blows:
            next_round = next_round.but(main=False, hint="Rolls whatever still waits.")
        elif foes and all(is_out(each.sheet) for each in foes):
            next_round, close = next_round.but(main=False), close.but(main=True)
        several = offers.group_attack(self.yet_to_act(table), offers.targets(table, seat))
        return (next_round, *several, close)


def _for(who: Someone, seat: Seat, offered: Iterable[Offer]) -> tuple[Offer, ...]:
    """The GM can answer for a player, but that is never the GM's likely move."""
    standing_in = seat.gm and not who.npc and who.id not in seat.plays
    return tuple(offer.but(main=offer.main and not standing_in) for offer in offered)


def _rallies(table: Fight) -> list[Wait]:
    """Only the party's: that a foe may roll would tell that it has 1 or more."""
    return [
        Wait(character=who.id, text=f"{who.name} to roll to {track.rally}")
        for who in present(table)
        if not (who.npc or who.hidden or table.state.over)
        for track in offers.rallies_left(table, who)
        if not harm.hopelessness(harm.rally_attempt(who.sheet, track, table.house))
    ]


def _grouped(blows: Iterable[Blow]) -> list[list[Blow]]:
    """Those that ask the same of the same character, with the oldest first."""
    groups = defaultdict(list)
    for blow in blows:
        groups[blow.answerer, blow.stage].append(blow)
    return list(groups.values())


def _wait(table: Fight, blows: Sequence[Blow]) -> Wait:
    who = table.cast[blows[0].answerer]
    return Wait(character=None if who.npc else who.id, text=_question(table, blows))


def _question(table: Fight, blows: Sequence[Blow]) -> str:
    blow = blows[0]
    attacker, defender = table.cast[blow.attacker].name, table.cast[blow.defender].name
    if blow.stage == "defence" and len(blows) > 1:
        return f"{defender} to defend against {len(blows)} attacks"
    if blow.stage == "defence":
        return f"{defender} to defend against {attacker}'s {successes_count(blow.successes)}"
    if blow.stage == "damage":
        return f"{attacker} to roll damage against {defender}"
    return f"{defender} to roll to {TRACKS[blow.attack.track].survive}"


def _knows_of(table: Fight, seat: Seat, blow: Blow) -> bool:
    """That a survival roll is due would give away a closed foe's exact value."""
    defender = table.cast[blow.defender]
    if blow.stage == "survival" and not seat.reads(defender):
        return False
    return seat.sees(defender) and seat.sees(table.cast[blow.attacker])


def _carried_on(table: Fight, played: Result, dice: Dice) -> Result:
    exchange = Exchange(_after(table, played), dice)
    exchange.carry_on_all()
    return _joined(played, exchange.played())


def _after(table: Fight, played: Result) -> Fight:
    cast = {
        key: replace(who, sheet=played.sheets.get(key, who.sheet))
        for key, who in table.cast.items()
    }
    return replace(table, state=played.state, cast=cast)


def _joined(first: Result, second: Result) -> Result:
    return Played(second.state, first.lines + second.lines, {**first.sheets, **second.sheets})
