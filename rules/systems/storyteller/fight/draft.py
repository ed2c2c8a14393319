"""The working copy on which one move is played."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rules.dice.rolls import total
from rules.dice.throwing import Dice
from rules.procedures.protocol import MoveResult
from rules.procedures.spending import spending_line
from rules.sheets.actions import Line
from rules.sheets.pools import paid
from rules.systems.storyteller.fight.reader import FightGame, FightReader
from rules.systems.storyteller.fight.state import (
    Armable,
    Effect,
    Exchange,
    Fight,
    Fighter,
    Pool,
    Step,
    TurnAhead,
)
from rules.systems.storyteller.rolls.pools import check_takes_willpower
from rules.systems.storyteller.sheet import Points, StorytellerSheet
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from rules.visibility import Permissions


class FightDraft(FightReader):
    def __init__(self, game: FightGame, perms: Permissions, dice: Dice) -> None:
        super().__init__(game)
        self.game = game
        self.perms = perms
        self.dice = dice
        self.lines: list[Line] = []
        self.redrawn: list[str] = []
        self.title = ""

    def result(self) -> MoveResult[Fight, StorytellerSheet]:
        changed = {
            key: fitted
            for key, who in self.cast.items()
            if who is not self.game.cast[key]
            and (fitted := _fitted(who.sheet)) != self.game.cast[key].sheet
        }
        return MoveResult(
            self.fight.but(fighters=tuple(self.fighters.values())),
            tuple(self.lines),
            changed,
            redrawn=tuple(self.redrawn),
            title=self.title,
        )

    def say(self, text: str, about: str | None = None, **details: Any) -> None:
        if self.game.told:
            self.lines.append(Line(text, about, **details))

    def record(self, **changes: Any) -> None:
        self.fight = self.fight.but(**changes)

    def mark(self, character: str, **changes: Any) -> None:
        fighter = self.fighters[character]
        if not changes.items() <= vars(fighter).items():
            self.fighters[character] = fighter.but(**changes)

    def write(self, character: str, sheet: StorytellerSheet) -> None:
        self.cast[character] = replace(self.cast[character], sheet=sheet)

    def apply(self, effect: Effect, sign: int = 1) -> None:
        """Make an effect, or with a sign of -1 take it back.

        Points may stray out of range until the move ends. That way taking a roll back and paying
        for it again changes nothing, however the sheet was edited in between.
        """
        key = effect.character
        sheet, fighter = self.sheet(key), self.fighters[key]
        if effect.wounds or effect.willpower or effect.luck:
            paid = sheet.but(
                wounds=sheet.wounds + sign * effect.wounds,
                willpower=_less(sheet.willpower, sign * effect.willpower),
                luck=_less(sheet.luck, sign * effect.luck),
            )
            self.write(key, paid)
        if effect.actions:
            self.mark(key, spent=fighter.spent + sign, held=fighter.held - sign * effect.held)
        if effect.lost:
            self.mark(key, casting=None if sign > 0 else effect.lost)
        if effect.fell and sign < 0:
            self.mark(key, fell_on=None)
        if change := effect.condition:
            others = {k: each for k, each in sheet.conditions.items() if k != change.key}
            now = change.after if sign > 0 else change.before
            self.write(key, sheet.but(conditions=others | ({change.key: now} if now else {})))

    def pay(self, character: str, spend: Mapping[str, int]) -> None:
        """From the template's tracks."""
        if spend:
            sheet = paid(self.sheet(character), spend)
            if any(spend.values()):
                self.lines.append(spending_line(self.cast[character], spend))
                self.write(character, sheet)

    def spend_action(self, character: str, *, due: bool = False) -> Effect:
        """Their next action: a held one if there is any, unless it is the one `due` now."""
        held = 0 if due else min(1, self.fighters[character].held)
        effect = _an_action(character, held)
        self.apply(effect)
        self.mark(character, cutting_in=False)
        self.count_turn(character)
        return effect

    def engage(self, attacker: str, target: str) -> None:
        self.mark(attacker, opponent=target)
        if not self.cast[attacker].hidden:
            self.mark(target, opponent=self.fighters[target].opponent or attacker)

    def count_turn(self, character: str) -> None:
        """They act, so this turn counts against the conditions that they bear now."""
        conditions = self.sheet(character).conditions.items()
        if conditions and (counted := self.fighters[character].acted_under) is not None:
            timed = {key: each.turns for key, each in conditions if each.turns}
            self.mark(character, acted_under=counted | timed)

    def keep_wounds(self, character: str | None = None) -> None:
        """No open card takes back wounds that were edited since, or this character's as of now."""

        def kept(exchange: Exchange) -> Exchange:
            target = exchange.target
            if not (target and exchange.can_wound and self.intact(exchange)) or exchange.asks:
                return exchange
            if target != character and not self.wounds_were_set(exchange):
                return exchange
            now, dealt = self.sheet(target).wounds, sum(each.wounds for each in exchange.effects)
            return exchange.but(
                wounds_set=True,
                target_wounds=exchange.target_wounds or (now - dealt, now),
                effects=tuple(each for each in exchange.effects if not each.wounds),
            )

        self.record(exchanges=tuple(map(kept, self.fight.exchanges)))

    def unshelve(self, exchange: Exchange) -> None:
        self.record(shelved=tuple(each for each in self.fight.shelved if each is not exchange))

    def return_to(self, exchange: Exchange) -> None:
        """Take the ladder back to an open card. If the next turn has begun, it waits as it is."""
        fight = self.fight
        if fight.tick is not None and exchange.turn == fight.turn:
            self.record(tick=max(fight.tick, exchange.tick))
            return
        ticking = () if fight.tick is None else tuple(self.fighters.values())
        if ticking:
            self.place(fight.turn_before)
        ahead = TurnAhead(initiatives=fight.initiatives, fighters=ticking)
        self.record(turn=exchange.turn, tick=exchange.tick, initiatives={}, turn_ahead=ahead)

    def place(self, fighters: Iterable[Fighter]) -> None:
        """Give everyone the ticks and actions of another turn. Anyone left out has none."""
        placed = {each.id: each for each in fighters}
        for who, now in self.fighters.items():
            self.fighters[who] = (placed.get(who) or Fighter(id=who, acted_under={})).but(
                armed=now.armed, real_dice=now.real_dice, opponent=now.opponent
            )

    def arm(self, character: str, roll: Armable | Step, *, armed: bool = True) -> None:
        others = tuple(each for each in self.fighters[character].armed if each != roll)
        self.mark(character, armed=(*others, roll) if armed else others)

    def check_willpower(self, character: str, pool: Pool | None = None) -> None:
        if pool is not None:
            check_takes_willpower(pool)
        if not self.sheet(character).willpower.temporary:
            name = self.name(character)
            raise NotNow(f"{name} has no temporary Willpower left.", field="willpower")

    def use_armed(
        self, character: str, roll: Armable | Step, pool: Pool, *, promised: bool = False
    ) -> bool:
        """Whether this roll gets Willpower. The point is the caller's to charge."""
        if not (promised or roll in self.fighters[character].armed) or total(pool) <= 0:
            return False
        self.arm(character, roll, armed=False)
        return self.sheet(character).willpower.temporary > 0

    def close_luck(self) -> None:
        """A new move settles the rolls before it, except on a card that is still growing."""
        growing = self.pending[0].first_card if self.pending else None
        self.record(
            exchanges=tuple(each for each in self.fight.exchanges if each.first_card == growing),
            turn_before=(),
            initiatives=self.fight.initiatives if self.fight.tick is None else {},
        )

    def find(self, character: str, field: str = "character") -> str:
        if character not in self.fighters or not self.perms.sees(self.cast[character]):
            raise NotFound("There is no such combatant in this fight.", field=field)
        return character

    def mover(self, named: str | None, likely: str | None = None) -> str:
        """Whom a move is for: the one named, else the likely one, else the viewer's only one."""
        if named is not None:
            if not self.perms.controls(self.find(named)):
                raise NotAllowed(f"{self.name(named)} is not yours to play.", field="character")
            return named
        if likely and self.perms.controls(likely):
            return likely
        own = [key for key in self.fighters if self.perms.controls(key)]
        if not own:
            raise NotAllowed("You play nobody in this fight.")
        if len(own) > 1:
            raise BadInput("Say which character this is for.", field="character")
        return own[0]

    def require_tick(self) -> int:
        if self.fight.tick is None:
            raise NotNow("Initiative hasn't been rolled for this turn yet.")
        return self.fight.tick

    def refuse(self, reason: str) -> NotNow:
        return NotNow(f"{reason} {self.wait(self.perms).text}.")

    def forbid(self, character: str, reason: str, *, force: bool) -> None:
        """A rule says no. The GM may go on all the same, and the log says so."""
        if not force:
            raise NotNow(reason, field="force" if self.perms.gm else None)
        vague = f"The GM sets a rule aside for {self.name(character)}."
        self.say(f"The GM goes on despite a rule: {reason}", character, vague=vague, tone="gold")


@lru_cache(maxsize=1024)
def _an_action(character: str, held: int) -> Effect:
    return Effect(character=character, actions=1, held=held)


def _less(points: Points, spent: int) -> Points:
    return points.but(temporary=points.temporary - spent) if spent else points


def _fitted(sheet: StorytellerSheet) -> StorytellerSheet:
    def fit(points: Points) -> Points:
        return points.but(temporary=max(0, min(points.temporary, points.permanent)))

    wounds = max(0, min(sheet.wounds, sheet.wound_levels))
    return sheet.but(wounds=wounds, willpower=fit(sheet.willpower), luck=fit(sheet.luck))
