"""A fight that tests can play by name."""

from dataclasses import replace
from itertools import count

from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.system import SYSTEM
from rules.values.model import parse
from rules.visibility import Permissions
from tests.rules.dice.scripted import scripted
from tests.rules.systems.unknown.cast import sheet

BOARD = SYSTEM.encounter
MOVES = {move.name: move for move in BOARD.moves}
GM, WREN, ODO = (
    Permissions(gm=True),
    Permissions(plays=frozenset({"wren"})),
    Permissions(plays=frozenset({"odo"})),
)
RIFLE = {"rifle": {"name": "Rifle", "skill": "Shoot", "damage_dice": 4}}


def wren(**changes):
    """Attacks with 5 dice for 4 of damage, defends with 4, and has 5 Health."""
    usual = {"dexterity": 3, "constitution": 3, "skills": {"Shoot": 2, "Dodge": 1, "Parry": 3}}
    return CastMember("wren", "Wren", sheet(**{**usual, "attacks": RIFLE, **changes}))


def foe(key="hound", *, hidden=False, open=False, **changes):
    """Attacks with 2 dice for 2 of damage, defends with 2, and has 4 Health."""
    made = sheet(**{"strength": 2, "dexterity": 2, "constitution": 2, **changes})
    return CastMember(key, key.title(), made, npc=True, hidden=hidden, open=open)


class Fight:
    def __init__(self, *cast, **house):
        members = {each.id: each for each in cast or (wren(), foe())}
        rules = UnknownHouseRules(**house)
        self.game = GameState(
            BOARD.start(BOARD.opening(), members, rules, GM, scripted(), "0").state, members, rules
        )
        self.lines, self.tokens = [], count(1)

    def play(self, perms, action, dice="", **fields):
        source = scripted(dice)
        self.move(perms, parse(MOVES[action], fields), source)
        source.finish()

    def move(self, perms, move, dice):
        self.keep(BOARD.play(replace(self.game, token=str(next(self.tokens))), perms, move, dice))

    def strike(self, perms, attackers, defender, dice="", **fields):
        self.play(perms, "strike", dice, attackers=attackers.split(), defender=defender, **fields)

    def recast(self, *changed, without=(), dice=""):
        cast = {**self.game.cast, **{each.id: each for each in changed}}
        self.game = replace(self.game, cast={k: v for k, v in cast.items() if k not in without})
        self.keep(BOARD.sync_cast(self.game, scripted(dice)))

    def keep(self, result):
        state = BOARD.state.model_validate(result.state.stored())
        cast = {
            key: replace(who, sheet=result.sheets.get(key, who.sheet))
            for key, who in self.game.cast.items()
            if key in state.members
        }
        self.game = replace(self.game, state=state, cast=cast)
        self.lines += result.lines

    def status(self, who):
        return SYSTEM.status(self.game.cast[who].sheet, self.game.house)

    def health(self, who):
        return self.status(who).health.current

    def view(self, perms):
        return BOARD.view(self.game, perms)

    def row(self, perms, who):
        return next(row for row in self.view(perms).rows if row.id == who)

    @property
    def texts(self):
        return [line.text for line in self.lines]

    @property
    def rolls(self):
        return [line.roll for line in self.lines if line.roll]

    @property
    def stages(self):
        return [blow.stage for blow in self.game.state.blows]
