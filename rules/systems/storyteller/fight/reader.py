"""Reading a fight: who is up, who can still act, and what it waits for."""

from collections.abc import Iterator
from operator import is_
from typing import NamedTuple

from rules.dice.rolls import total
from rules.procedures.encounters.state import Side
from rules.procedures.protocol import GameState, Wait
from rules.sheets.derived import per_sheet
from rules.sheets.sheet import CastMember
from rules.systems.storyteller.fight.pools import (
    action_penalty,
    defence_pool,
    defences_against,
    within_limit,
)
from rules.systems.storyteller.fight.state import (
    LAST_PHASE,
    Armable,
    Ask,
    Exchange,
    Fight,
    Fighter,
    Guard,
    Step,
)
from rules.systems.storyteller.gear import Weapon
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.sheet import Order, StandingOrders, StorytellerSheet
from rules.visibility import Permissions

FightGame = GameState[Fight, StorytellerSheet, StorytellerHouseRules]
Combatant = CastMember[StorytellerSheet]

WAITING_FOR_THE_GM = Wait(character=None, text="Waiting for the GM")


class Upcoming(NamedTuple):
    """An action, or a spell coming off, that is still ahead on the ladder."""

    tick: int
    character: str
    spell: bool = False


def tick_name(tick: int) -> str:
    return "the last phase" if tick == LAST_PHASE else f"tick {tick}"


def on_tick(tick: int) -> str:
    return f"{'in' if tick == LAST_PHASE else 'on'} {tick_name(tick)}"


class FightReader:
    def __init__(self, game: FightGame) -> None:
        self.fight = game.state
        self.house = game.house
        self.cast = dict(game.cast)
        self._queued: tuple[tuple[object, ...], list[Upcoming]] = (), []
        self.fighters = {each.id: each for each in self.fight.fighters if each.id in self.cast}

    def name(self, character: str) -> str:
        return self.cast[character].name

    def sheet(self, character: str) -> StorytellerSheet:
        return self.cast[character].sheet

    def side(self, character: str) -> Side:
        return self.fight.side_of(self.cast[character])

    def opposed(self, character: str, other: str) -> bool:
        return self.fight.opposed(self.cast[character], self.cast[other])

    def surprised(self, character: str) -> bool:
        return self.fight.turn == 1 and character in self.fight.surprised

    def takes_turn(self, character: str) -> bool:
        """Whether they roll initiative, and so have actions, in this turn."""
        return not (self.sheet(character).down or self.surprised(character))

    def orders(self, character: str) -> StandingOrders:
        """Unless the sheet says otherwise, players are asked and NPCs answer by themselves."""
        given = self.sheet(character).orders
        default: Order = "always" if self.cast[character].npc else "ask"
        if given.defence and given.luck:
            return given
        return StandingOrders(defence=given.defence or default, luck=given.luck or default)

    def armed(self, character: str) -> tuple[Armable | Step, ...]:
        """The rolls that Willpower is promised to, counting a spell that was begun with it."""
        fighter = self.fighters[character]
        casting = fighter.casting
        if self.pending and self.pending[0].actor == character and not self.pending[0].thrown:
            casting = casting or self.pending[0].casting
        begun_with_it = casting and casting.willpower and "spell" not in fighter.armed
        return (*fighter.armed, "spell") if begun_with_it else fighter.armed

    def wounds_were_set(self, exchange: Exchange) -> bool:
        """Whether the target's wounds are other than this card and those after it left them."""
        if exchange.wounds_set or not (exchange.target and exchange.target_wounds):
            return exchange.wounds_set
        since = self.fight.exchanges[self.fight.exchanges.index(exchange) :]
        changes = [
            e.target_wounds for e in since if e.target == exchange.target and e.target_wounds
        ]
        found = [before for before, _ in changes[1:]] + [self.sheet(exchange.target).wounds]
        return found != [after for _, after in changes]

    def able(self, character: str, tick: int | None) -> bool:
        """Ties are simultaneous: whoever stood at the start of a tick still acts on it."""
        fell_on = self.fighters[character].fell_on
        return not self.sheet(character).down or (fell_on is not None and fell_on == tick)

    def may_cut_in(self, character: str) -> bool:
        fighter = self.fighters[character]
        return bool(fighter.held) and not fighter.casting and self.able(character, self.fight.tick)

    def slots(self, fighter: Fighter) -> list[int]:
        """The ticks of the actions that are neither spent nor held."""
        if fighter.tick is None:
            return []
        top = fighter.tick if fighter.no_sooner is None else min(fighter.tick, fighter.no_sooner)
        numbers = range(fighter.spent + fighter.held, fighter.actions)
        if self.house.extra_actions == "same_tick":
            return [top] * len(numbers)
        return [min(top, max(0, fighter.tick - number)) for number in numbers]

    def queue(self) -> list[Upcoming]:
        """Everyone's next entry on the ladder, in the order of play."""
        fight, (known, queue) = self.fight, self._queued
        if fight.tick is None:
            return []
        # A move asks several times. This is all that the order follows from.
        basis = fight.tick, fight.first, *self.fighters.values(), *self.cast.values()
        if len(basis) != len(known) or not all(map(is_, basis, known)):
            queue = sorted(self._entries(fight.tick), key=self.precedence)
            self._queued = basis, queue
        return queue

    def _entries(self, now: int) -> Iterator[Upcoming]:
        for fighter in self.fighters.values():
            if fighter.casting:
                yield Upcoming(fighter.casting.due, fighter.id, spell=True)
            if fighter.spent >= fighter.actions and not fighter.cutting_in:
                continue
            ticks = [now] if fighter.cutting_in else self.slots(fighter)
            if ticks and self.able(fighter.id, ticks[0]):
                yield Upcoming(ticks[0], fighter.id)

    def precedence(self, due: Upcoming) -> tuple[int, ...]:
        """On one tick: spells, the GM's choice, then player characters. The rest keep their order.

        Among botchers casters lead, since a botcher's spell comes off ahead of the others.
        """
        who, first = self.cast[due.character], self.fight.first
        return (
            -due.tick,
            not due.spell,
            not self.fighters[who.id].cutting_in,
            first.index(who.id) if who.id in first else len(first),
            due.tick == LAST_PHASE and not who.sheet.spells,
            who.npc,
        )

    @property
    def pending(self) -> tuple[Exchange, Ask] | None:
        newest = self.fight.exchanges[-1] if self.fight.exchanges else None
        return (newest, newest.asks) if newest and newest.asks and self.intact(newest) else None

    def intact(self, exchange: Exchange) -> bool:
        return all(each in self.fighters for each in (exchange.actor, exchange.target) if each)

    @property
    def up(self) -> str | None:
        """Whose action it is, unless an exchange is waiting for an answer."""
        queue = [] if self.pending else self.queue()
        return queue[0].character if queue else None

    def tick_for(self, perms: Permissions) -> int | None:
        """The tick as it would be without the combatants whom this viewer can't see."""
        if perms.gm or self.fight.tick is None:
            return self.fight.tick
        if self.pending:
            exchange, _ = self.pending
            if perms.sees(self.cast[exchange.actor]) and not exchange.held:
                return exchange.tick
        for due in self.queue():
            told = perms.reads if due.spell else perms.sees
            if told(self.cast[due.character]) and not self.fighters[due.character].cutting_in:
                return due.tick
        seen = (each for each in self.fighters.values() if perms.sees(self.cast[each.id]))
        return min((each.tick for each in seen if each.tick is not None), default=0)

    def tick_is_secret_from(self, character: str) -> bool:
        """The ladder stands on a tick that only somebody hidden has, and this one is in sight."""
        if self.cast[character].hidden or self.tick_for(Permissions()) == self.fight.tick:
            return False
        acting = [self.pending[0].actor] if self.pending else []
        acting += [due.character for due in self.queue() if due.tick == self.fight.tick]
        return any(self.cast[each].hidden for each in acting)

    def tick_known_to(self, character: str, now: int) -> int:
        """The tick for something done out of turn, which must not give a hidden one's away."""
        known = self.tick_for(Permissions()) if self.tick_is_secret_from(character) else None
        return now if known is None else min(now, known)

    def guards(self, character: str, weapon: Weapon, *, by_spell: bool = False) -> list[Guard]:
        """The defences that still have a die, the best first. `by_spell` gives a spell up."""
        fighter, sheet = self.fighters[character], self.sheet(character)
        if sheet.down or sheet.pinned or not (fighter.casting if by_spell else fighter.unspent):
            return []
        number = fighter.casting.action if by_spell and fighter.casting else fighter.spent + 1
        return list(_guards(sheet, weapon, self.house, number, fighter.actions, by_spell))

    def yet_to_declare(self) -> Iterator[Wait]:
        """Between turns. Handing in initiative is how a player says that they are ready."""
        for who in (self.cast[key] for key in self.fighters if self.fight.tick is None):
            if self.takes_turn(who.id) and not (who.npc or who.id in self.fight.initiatives):
                text = f"{who.name} may declare actions and roll initiative"
                yield Wait(character=who.id, text=text)

    def wait(self, perms: Permissions) -> Wait:
        """To a player every wait on an NPC reads the same, so that a hidden one doesn't show."""
        if self.pending:
            _, ask = self.pending
            who = self.cast[ask.character]
            text = {
                "defence": f"{who.name} may defend",
                "luck": f"{who.name} botched and may spend Luck",
                "dice": f"{who.name} rolls for {ask.label}",
            }[ask.kind]
        elif up := self.up:
            who = self.cast[up]
            text = f"{who.name}'s move"
        else:
            return Wait(character=None, text="Declare actions, then the GM rolls initiative")
        if not perms.controls(who.id) and (who.npc or who.hidden):
            return WAITING_FOR_THE_GM
        return Wait(character=who.id, text=text)


@per_sheet
def _guards(
    sheet: StorytellerSheet,
    weapon: Weapon,
    house: StorytellerHouseRules,
    number: int,
    actions: int,
    by_spell: bool,
) -> tuple[Guard, ...]:
    guards = [
        Guard(
            way=way,
            pool=within_limit(defence_pool(sheet, way, house) + action_penalty(number, actions)),
            costs="spell" if by_spell else "action",
        )
        for way in defences_against(weapon)
    ]
    guards.sort(key=lambda guard: -total(guard.pool))
    return tuple(guard for guard in guards if total(guard.pool) > 0)
