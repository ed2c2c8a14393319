"""Thousands of seeded fights with every kind of move, checked after each one."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from rules.procedures.protocol import GameState
from rules.sheets.modifiers import Condition
from rules.sheets.sheet import CastMember
from rules.systems.storyteller.fight.ladder import LADDER
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.gear import ARMOUR, WEAPONS, Spell
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.sheet import (
    Points,
    StandingOrders,
    StorytellerAttributes,
    StorytellerSheet,
)
from rules.values.refusals import Refusal
from rules.visibility import Permissions
from tests.rules.dice.scripted import SeededDice
from tests.rules.systems.storyteller.fight.skirmish import GM, MOVES, read_by

pytestmark = pytest.mark.slow

PLAYERS = Permissions(plays=frozenset({"pc0", "pc1"}))
HOUSE_RULES = {
    "botch": ("no_hits", "more_ones"),
    "willpower": ("guaranteed", "cancellable"),
    "carry_over": ("off", "on"),
    "extra_actions": ("same_tick", "one_per_tick"),
    "wound_penalties": ("none", "classic"),
}
ORDERS = (None, "ask", "always", "never")
MOST_MOVES = 2000


def random_sheet(rng):
    spell = Spell(
        name="Spell",
        level=rng.randint(0, 3),
        resistible=rng.random() < 0.5,
        effect=rng.choice(("none", "damage", "damage", "healing")),
        dice=rng.randint(1, 4),
        per_success=rng.random() < 0.5,
        targets=rng.choice((1, 3)),
        condition=rng.choice(("", "", "Dazed")),
    )
    return StorytellerSheet(
        attributes=StorytellerAttributes(
            strength=rng.randint(2, 5), dexterity=rng.randint(2, 5), wits=rng.randint(1, 4)
        ),
        abilities={"Melee": rng.randint(1, 4), "Dodge": rng.randint(0, 2), "Missile Weapon": 2},
        spellcasting=rng.randint(1, 4),
        willpower=Points(permanent=rng.randint(0, 2)),
        luck=Points(permanent=rng.randint(0, 3)),
        wound_levels=rng.randint(1, 3),
        weapons={"weapon": rng.choice(list(WEAPONS.values()))},
        armour=rng.choice((None, None, None, *ARMOUR.values())),
        spells={"spell": spell},
        conditions={"c": Condition(name="Dazed", dice=-1, turns=2)} if rng.random() < 0.2 else {},
        orders=StandingOrders(defence=rng.choice(ORDERS), luck=rng.choice(ORDERS)),
    )


class RandomFight:
    def __init__(self, seed, *, watched):
        self.rng, self.dice, self.watched = random.Random(seed), SeededDice(seed), watched
        rng = self.rng
        self.house = StorytellerHouseRules(**{k: rng.choice(v) for k, v in HOUSE_RULES.items()})
        self.cast, self.moves, self.foes = {}, 0, 0
        for number in range(rng.randint(1, 2)):
            self.cast[f"pc{number}"] = CastMember(
                f"pc{number}", f"Hero {number}", random_sheet(rng)
            )
        for _ in range(rng.choice((1, 2, 2, 3))):
            self.add_foe()
        self.state = LADDER.start(
            LADDER.opening(), self.cast, self.house, GM, self.dice, "start"
        ).state
        self.taken = Counter()
        self.spells = Counter()

    def add_foe(self):
        self.foes += 1
        hidden = self.rng.random() < 0.3
        name = f"{'lurker' if hidden else 'orc'}{self.foes}"
        self.cast[name] = CastMember(name, name, random_sheet(self.rng), npc=True, hidden=hidden)

    @property
    def table(self):
        return GameState(self.state, dict(self.cast), self.house, f"move{self.moves}")

    def keep(self, result):
        self.moves += 1
        before, self.state = self.state, result.state
        for who, sheet in result.sheets.items():
            self.cast[who] = replace(self.cast[who], sheet=sheet)
        if self.watched:
            self.check_secrets(result.lines)
        self.cast = {who: self.cast[who] for who in LADDER.members(self.state)}
        for card in result.redrawn:
            del self.spells[card]
        self.spells.update(line.card for line in result.lines if "comes off ·" in line.text)
        self.check(before)

    def play(self, action, **fields):
        self.keep(LADDER.play(self.table, GM, MOVES[action](**fields), self.dice))

    def attempt(self, action, **fields):
        try:
            self.play(action, **fields)
        except Refusal:
            return False
        return True

    def run(self):
        while {who.npc for who in self.cast.values() if not who.sheet.down} == {True, False}:
            assert self.moves < MOST_MOVES
            if self.rng.random() < 0.15:
                self.interfere()
            elif self.rng.random() < 0.5 and (rolls := LADDER.amendments(self.table, GM)):
                roll_key = self.rng.choice(sorted(rolls))
                self.keep(LADDER.amend(self.table, GM, "luck", roll_key, self.dice))
            else:
                self.go_on()
        self.play("end")
        assert LADDER.over(self.state)

    def go_on(self):
        reader, rng = FightReader(self.table), self.rng
        if reader.pending:
            self.answer(reader.pending[1])
        elif self.state.tick is None:
            self.attempt("declare", character=self.anyone(), actions=rng.randint(1, 3))
            self.play("initiative")
        else:
            self.act(reader.up)

    def answer(self, ask):
        if ask.kind == "luck":
            self.play("luck", spend=self.rng.random() < 0.7)
        elif ask.kind == "dice":
            self.play("roll")
        else:
            way, by_spell = self.rng.choice(("dodge", "parry")), self.rng.random() < 0.3
            if not self.attempt("defend", defence=way, give_up_spell=by_spell):
                self.play("defend", defence="take")

    def act(self, who):
        rng, declared = self.rng, FightReader(self.table).fighters[who].actions
        enemies = [key for key, each in self.cast.items() if each.npc != self.cast[who].npc]
        luck = rng.random()
        if luck < 0.1:
            return self.play("hold")
        if luck > 0.7 and self.attempt("group_attack"):
            return None
        self.taken[self.state.turn, who] += 1
        assert self.taken[self.state.turn, who] <= declared, "acted twice"
        most = min(len(self.cast), self.cast[who].sheet.spells["spell"].targets)
        targets = (rng.choice(enemies),) if most == 1 else tuple(rng.sample(list(self.cast), most))
        if luck < 0.3 and self.attempt("cast", spell="spell", targets=targets):
            return None
        # Whoever is pinned by their armour can't attack, and takes it off.
        if not self.attempt("attack", target=rng.choice(enemies), willpower=luck > 0.95):
            self.cast[who] = replace(self.cast[who], sheet=self.cast[who].sheet.but(armour=None))
            self.play("pass")
        return None

    def anyone(self):
        return self.rng.choice(list(self.cast))

    def interfere(self):
        rng, who = self.rng, self.anyone()
        if rng.random() < 0.15:
            if rng.random() < 0.5:
                self.add_foe()
            else:
                del self.cast[who]
            return self.keep(LADDER.sync_cast(self.table, self.dice))
        step = rng.choice(("attack", "defence", "spell", "damage", "soak"))
        action, fields = rng.choice(
            [
                ("use_held", {"character": who}),
                ("arm", {"character": who, "roll": rng.choice((step, "initiative"))}),
                ("own_initiative", {"character": who, "faces": (rng.randint(1, 10),) * 2}),
                ("set_tick", {"character": who, "tick": rng.randint(-1, 4)}),
                ("set_wounds", {"character": who, "wounds": rng.randint(0, 2)}),
                ("go_first", {"character": who}),
                ("fizzle", {"character": who}),
                ("correct", {"target": who, "kind": rng.choice(("physical", "fire"))}),
                ("override", {"roll": step, rng.choice(("dice", "successes")): rng.randint(0, 4)}),
                ("override", {"wounds": rng.randint(0, 3)}),
                ("defend", {"defence": rng.choice(("dodge", "take")), "force": True}),
            ]
        )
        if action in ("correct", "override") and self.state.exchanges and rng.random() < 0.5:
            fields["card"] = rng.choice(self.state.exchanges).card
        return self.attempt(action, **fields)

    def check(self, before):
        reader, now = FightReader(self.table), self.state.tick
        assert max(self.spells.values(), default=1) == 1, "a spell came off twice"
        assert now is None or reader.pending or reader.up, "stalled"
        assert reader.pending or not self.state.group, "a group stalled"
        cards = {each.card for each in self.state.shelved}
        waiting = (e for e in self.state.shelved if e.share and e.first_card not in cards)
        assert reader.pending or not any(map(reader.intact, waiting)), "a target was skipped"
        for fighter in self.state.fighters:
            sheet = self.cast[fighter.id].sheet
            assert 0 <= sheet.wounds <= sheet.wound_levels
            assert 0 <= sheet.willpower.temporary <= sheet.willpower.permanent
            assert 0 <= sheet.luck.temporary <= sheet.luck.permanent
            assert min(fighter.spent, fighter.held) >= 0
            assert fighter.spent + fighter.held <= fighter.actions
            if self.state.turn > before.turn and now is None:
                assert not fighter.casting, "a spell was skipped"
                assert sheet.down or fighter.spent + fighter.held == fighter.actions, "skipped"

    def check_secrets(self, lines):
        table = self.table
        shown = [LADDER.view(table, PLAYERS).model_dump_json(), *read_by(PLAYERS, lines, self.cast)]
        for action in ("pass", "roll"):
            try:
                LADDER.play(table, PLAYERS, MOVES[action](character="pc0"), SeededDice(0))
            except Refusal as refusal:
                shown.append(refusal.message)
        assert "lurker" not in " ".join(shown)
        assert LADDER.state.model_validate_json(self.state.model_dump_json()) == self.state
        assert LADDER.view(table, GM).headline


@pytest.mark.parametrize("batch", range(4))
def test_fights_end_with_nobody_skipped_or_acting_twice_and_every_count_in_range(batch):
    for seed in range(500 * batch, 500 * (batch + 1)):
        RandomFight(seed, watched=False).run()


def test_players_are_never_told_of_a_hidden_foe():
    for seed in range(10_000, 10_200):
        RandomFight(seed, watched=True).run()
