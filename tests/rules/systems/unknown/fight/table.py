"""A fight that tests can play by name."""

from dataclasses import replace
from itertools import count

from rules.procedures.protocol import Seat, Table
from rules.sheets.sheet import Character
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.system import SYSTEM
from rules.values.model import parse
from tests.rules.dice.scripted import scripted
from tests.rules.systems.unknown.cast import sheet

BOARD = SYSTEM.encounter
MOVES = {move.name: move for move in BOARD.moves}
GM, WREN, ODO = Seat(gm=True), Seat(plays=frozenset({"wren"})), Seat(plays=frozenset({"odo"}))
RIFLE = {"rifle": {"name": "Rifle", "skill": "Shoot", "damage_dice": 4}}


def wren(**changes):
    """Attacks with 5 dice for 4 of damage, defends with 4, and has 5 Health."""
    usual = {"dexterity": 3, "constitution": 3, "skills": {"Shoot": 2, "Dodge": 1, "Parry": 3}}
    return Character("wren", "Wren", sheet(**{**usual, "attacks": RIFLE, **changes}))


def foe(key="hound", *, hidden=False, open=False, **changes):
    """Attacks with 2 dice for 2 of damage, defends with 2, and has 4 Health."""
    made = sheet(**{"strength": 2, "dexterity": 2, "constitution": 2, **changes})
    return Character(key, key.title(), made, npc=True, hidden=hidden, open=open)


class Fight:
    def __init__(self, *cast, **house):
        members = {each.id: each for each in cast or (wren(), foe())}
        rules = UnknownHouseRules(**house)
        self.table = Table(
            BOARD.start(None, members, rules, GM, scripted(), "0").state, members, rules
        )
        self.lines, self.tokens = [], count(1)

    def play(self, seat, action, dice="", **fields):
        source = scripted(dice)
        self.move(seat, parse(MOVES[action], fields), source)
        source.finish()

    def move(self, seat, move, dice):
        self.keep(BOARD.play(replace(self.table, token=str(next(self.tokens))), seat, move, dice))

    def strike(self, seat, attackers, defender, dice="", **fields):
        self.play(seat, "strike", dice, attackers=attackers.split(), defender=defender, **fields)

    def recast(self, *changed, without=(), dice=""):
        cast = {**self.table.cast, **{each.id: each for each in changed}}
        self.table = replace(self.table, cast={k: v for k, v in cast.items() if k not in without})
        self.keep(BOARD.settle(self.table, scripted(dice)))

    def keep(self, played):
        state = BOARD.state.model_validate(played.state.stored())
        cast = {
            key: replace(who, sheet=played.sheets.get(key, who.sheet))
            for key, who in self.table.cast.items()
            if key in state.members
        }
        self.table = replace(self.table, state=state, cast=cast)
        self.lines += played.lines

    def status(self, who):
        return SYSTEM.status(self.table.cast[who].sheet, self.table.house)

    def health(self, who):
        return self.status(who).health.current

    def view(self, seat):
        return BOARD.view(self.table, seat)

    def row(self, seat, who):
        return next(row for row in self.view(seat).rows if row.id == who)

    @property
    def texts(self):
        return [line.text for line in self.lines]

    @property
    def rolls(self):
        return [line.roll for line in self.lines if line.roll]

    @property
    def stages(self):
        return [blow.stage for blow in self.table.state.blows]
