"""Carries attacks through defence, damage and survival, stopping where someone has a choice."""

from collections.abc import Sequence
from dataclasses import replace

from rules.dice.rolls import RollResult
from rules.dice.throwing import Dice
from rules.procedures.protocol import MoveResult
from rules.sheets.actions import Done, Line
from rules.systems.unknown import harm
from rules.systems.unknown.fight.pools import damage_of, defence_roll, is_improvised, usual_defence
from rules.systems.unknown.fight.state import Blow, FightGame, FightState
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.rolls.dice import to_win
from rules.systems.unknown.rolls.pools import NO_BONUSES, Bonuses, PreparedRoll
from rules.systems.unknown.rolls.request import opposed_in_words
from rules.systems.unknown.rolls.rolling import make_roll
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS, is_out
from rules.values.model import Tone

Typed = Sequence[int] | None


def wants_asking(who: UnknownCharacter) -> bool:
    order = who.sheet.orders.defence
    return order == "ask" if order else not who.npc


class AttackResolver:
    """Resolves the attacks of one move, on its own copy of the cast."""

    def __init__(self, game: FightGame, dice: Dice, *, ask: bool = True) -> None:
        self.game, self.house, self.dice, self.ask = game, game.house, dice, ask
        self.cast = dict(game.cast)
        self.blows = {blow.id: blow for blow in game.state.blows}
        self.lines: list[Line] = []

    def result(self, state: FightState | None = None) -> MoveResult[FightState, UnknownSheet]:
        state = (state or self.game.state).but(blows=tuple(self.blows.values()))
        before = self.game.cast
        changed = {
            k: x.sheet for k, x in self.cast.items() if x is not before[k] and x != before[k]
        }
        return MoveResult(state, tuple(self.lines), changed)

    def begin(self, blow: Blow, roll: RollResult, defence_faces: Typed, *, again: bool) -> None:
        attacker, defender = self.cast[blow.attacker], self.cast[blow.defender]
        attacks = f"{attacker.name} {'acts again and ' if again else ''}attacks {defender.name}"
        weapon = "" if is_improvised(attacker.sheet, blow.attack) else f": {blow.attack.name}"
        self._say(blow, f"{attacks}{weapon}.", attacker)
        self._say(blow, roll.label, attacker, roll=roll)
        if defence_faces is not None:
            self.defend(blow, defence_roll(defender.sheet, blow.attack, self.house), defence_faces)
        elif blow.successes:
            self.advance(blow)
        else:
            self._miss(blow)

    def advance_all(self) -> None:
        """Look again at whatever waits: the reason to wait may be gone."""
        before = None
        while before != self.blows:
            before = dict(self.blows)
            for blow in before.values():
                self.advance(blow)

    def advance(self, blow: Blow) -> None:
        """Make the next step as it is usually made, unless someone is to be asked."""
        # Damage that is already rolled no longer needs its attacker.
        needed = (blow.defender,) if blow.stage == "survival" else (blow.defender, blow.attacker)
        members = self.game.state.members
        if gone := [each for each in needed if each not in members or each not in self.cast]:
            self._drop(blow, gone[0])
            return
        defender = self.cast[blow.defender]
        if end := harm.beyond_harm(defender.sheet, TRACKS[blow.attack.track]):
            self._say(blow, f"{defender.name} is already {end}.", defender)
            self.blows.pop(blow.id, None)
        elif self._waits(blow):
            self.blows[blow.id] = blow
        elif blow.stage == "defence":
            self.defend(blow, usual_defence(defender.sheet, blow.attack, self.house))
        elif blow.stage == "damage":
            self._usual_damage(blow)
        else:
            self.apply_damage(blow)

    def _drop(self, blow: Blow, leaver: str) -> None:
        who = "its attacker" if leaver == blow.attacker else "its target"
        name = self.cast[leaver].name if leaver in self.cast else who
        text = f"The attack comes to nothing, as {name} has left."
        self.lines.append(Line(text, blow.defender, (blow.attacker, blow.defender), card=blow.id))
        self.blows.pop(blow.id, None)

    def _waits(self, blow: Blow) -> bool:
        defender = self.cast[blow.defender]
        if not self.ask:
            return False
        if blow.stage == "damage":
            if blow.damage is not None or blow.damage_faces is not None:
                return False
            attacker = self.cast[blow.attacker]
            empty = damage_of(blow, attacker.sheet, self.house).dice <= 0
            wanted = blow.hold_damage or (empty and wants_asking(attacker))
            return wanted and (attacker.npc or not defender.hidden)
        # A question would tell the player that someone unseen is there.
        unseen = blow.attacker in self.cast and self.cast[blow.attacker].hidden
        if not wants_asking(defender) or (unseen and not defender.npc):
            return False
        if blow.stage == "defence":
            return not is_out(defender.sheet)
        return harm.calls_for_survival(defender.sheet, TRACKS[blow.attack.track])

    def defend(self, blow: Blow, defence: PreparedRoll | None, typed: Typed = None) -> None:
        defender = self.cast[blow.defender]
        enough = to_win(blow.successes, defending=True, house=self.house)
        if defence is None:
            successes = 0
            self._say(blow, f"{defender.name} makes no defence.", defender)
        else:
            opposition = opposed_in_words(blow.successes)
            roll = make_roll(
                defence.scored_with(enough=enough), self.dice, typed, opposition=opposition
            )
            successes = roll.successes or 0
            self._say(blow, roll.label, defender, roll=roll)
        if successes >= enough:
            self._miss(blow)
        else:
            attacker = self.cast[blow.attacker]
            self._say(blow, f"{attacker.name} hits {defender.name}.", defender, tone="gold")
            self.advance(blow.but(stage="damage"))

    def _usual_damage(self, blow: Blow) -> None:
        usual = damage_of(blow, self.cast[blow.attacker].sheet, self.house)
        if blow.damage is not None:
            self.set_damage(blow, blow.damage)
        elif usual.dice > 0 or blow.damage_faces is not None:
            self.roll_damage(blow, usual, blow.damage_faces)
        else:
            self.set_damage(blow, 0)

    def roll_damage(self, blow: Blow, damage: PreparedRoll, typed: Typed) -> None:
        roll = make_roll(damage, self.dice, typed)
        if roll.outcome == "failure":
            roll = roll.but(verdict="No damage")
        self._say(blow, roll.label, self.cast[blow.attacker], roll=roll)
        self.advance(blow.but(stage="survival", damage=roll.successes))

    def set_damage(self, blow: Blow, damage: int) -> None:
        text = f"Damage {damage} to {self.cast[blow.defender].name}, with no roll."
        self._say(blow, text, self.cast[blow.attacker])
        self.advance(blow.but(stage="survival", damage=damage))

    def apply_damage(self, blow: Blow, bonuses: Bonuses = NO_BONUSES, typed: Typed = None) -> None:
        defender, track = self.cast[blow.defender], TRACKS[blow.attack.track]
        attacker = self.cast.get(blow.attacker)
        if attacker and attacker.hidden and not defender.hidden:
            text = f"An unseen attack hits {defender.name}."
            self.lines.append(Line(text, defender.id, card=blow.id))
        done = harm.suffer(defender, track, blow.damage or 0, self.house, self.dice, bonuses, typed)
        self.record(defender, done, blow.id)
        self.blows.pop(blow.id, None)

    def record(self, who: UnknownCharacter, done: Done[UnknownSheet], card: str = "") -> None:
        """These lines name nobody else, so a player reads them whoever struck the blow."""
        self.cast[who.id] = replace(who, sheet=done.sheet)
        if self.game.told:
            self.lines += (replace(line, card=card) for line in done.lines)

    def _miss(self, blow: Blow) -> None:
        attacker, defender = self.cast[blow.attacker], self.cast[blow.defender]
        self._say(blow, f"{attacker.name} misses {defender.name}.", attacker)
        self.blows.pop(blow.id, None)

    def _say(
        self,
        blow: Blow,
        text: str,
        who: UnknownCharacter,
        *,
        tone: Tone = "plain",
        roll: RollResult | None = None,
    ) -> None:
        if self.game.told:
            both = (blow.attacker, blow.defender)
            self.lines.append(Line(text, who.id, both, tone=tone, roll=roll, card=blow.id))
