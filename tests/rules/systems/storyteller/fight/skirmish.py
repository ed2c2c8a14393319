"""A fight that a test can play in a player's words. A combatant's id is their name, unspaced."""

from dataclasses import replace
from itertools import count

from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember
from rules.systems.storyteller.fight.ladder import LADDER
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.fight.state import Fight
from rules.systems.storyteller.gear import SPELLS, WEAPONS
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.model import merged, parse
from rules.visibility import Permissions
from tests.rules.dice.scripted import scripted
from tests.rules.systems.storyteller.facts import facts

GM = Permissions(gm=True)
SPECTATOR = Permissions()
MOVES = {move.name: move for move in LADDER.moves}


def key(name):
    return name.replace(" ", "_")


def player(name):
    return Permissions(plays=frozenset({key(name)}))


MILYA, TOM = player("Milya"), player("Tom")


def fighter(name, base=None, *, npc=False, hidden=False, open=False, **changes):
    sheet = parse(StorytellerSheet, merged({"luck": {"permanent": 0}, **(base or {})}, changes))
    return CastMember(key(name), name, sheet, npc=npc, hidden=hidden, open=open)


def milya(**changes):
    sheet = {
        "attributes": {"strength": 2, "dexterity": 2, "stamina": 2, "wits": 2},
        "abilities": {"Alertness": 1, "Melee": 2},
        "luck": {"permanent": 2},
        "weapons": {"sabre": WEAPONS["sabre"].stored()},
    }
    return fighter("Milya", sheet, **changes)


def tom(**changes):
    sheet = {
        "attributes": {"wits": 3},
        "abilities": {"Alertness": 2},
        "spellcasting": 3,
        "spells": {"missile": SPELLS["magic-missile"].stored()},
    }
    return fighter("Tom", sheet, **changes)


def bill(**changes):
    sheet = {
        "attributes": {"wits": 2},
        "abilities": {"Alertness": 1},
        "faith": 3,
        "spells": {"cure": SPELLS["cure-disease"].stored()},
    }
    return fighter("Bill", sheet, **changes)


def goblin(name="Goblin", **changes):
    sheet = {
        "attributes": {"strength": 2, "dexterity": 2, "stamina": 1, "wits": 2},
        "abilities": {"Alertness": 1, "Dodge": 2, "Melee": 1},
        "wound_levels": 3,
        "weapons": {"spear": WEAPONS["spear"].stored()},
    }
    return fighter(name, sheet, npc=True, **changes)


def dummy(name="Dummy", **changes):
    """A goblin that never defends."""
    return goblin(name, orders={"defence": "never"}, **changes)


class Skirmish:
    """`dice` are the server's, and a move must use all of them. `faces` are typed in."""

    def __init__(self, *cast, opening=None, **house):
        self.cast = {who.id: who for who in cast}
        self.house = StorytellerHouseRules(**house)
        self.tokens = (f"move-{number}" for number in count())
        self.log = []
        opening = parse(LADDER.opening, opening or {})
        self._keep(LADDER.start(opening, self.cast, self.house, GM, scripted(), "start"))

    @property
    def table(self):
        return GameState(self.state, dict(self.cast), self.house, next(self.tokens))

    def _keep(self, result):
        self.state = parse(Fight, result.state.stored())
        for who, sheet in result.sheets.items():
            stored = parse(StorytellerSheet, sheet.stored()).under(sheet.template)
            self.cast[who] = replace(self.cast[who], sheet=stored)
        self.cast = {who: self.cast[who] for who in LADDER.members(self.state)}
        self.log = [line for line in self.log if line.card not in result.redrawn]
        self.log += result.lines
        return result

    def _with_dice(self, dice, step):
        source = scripted(dice)
        result = step(source)
        source.finish()
        return self._keep(result)

    def play(self, action, who=None, *, dice="", perms=GM, **fields):
        if who:
            fields["character"] = key(who)
        if fields.get("target"):
            fields["target"] = key(fields["target"])
        return self.make(parse(MOVES[action], fields), dice=dice, perms=perms)

    def make(self, move, *, dice="", perms=GM):
        return self._with_dice(dice, lambda source: LADDER.play(self.table, perms, move, source))

    def sync_cast(self, dice=""):
        return self._with_dice(dice, lambda source: LADDER.sync_cast(self.table, source))

    def luck(self, who, label, *, dice="", perms=GM):
        """Tap a 1 on their newest roll with this label."""
        roll_key = next(
            line.roll_key
            for line in reversed(self.log)
            if line.roll and (line.about, line.roll.label) == (key(who), label)
        )
        return self.amend(roll_key, dice=dice, perms=perms)

    def amend(self, roll_key, *, dice="", perms=GM):
        return self._with_dice(
            dice, lambda source: LADDER.amend(self.table, perms, "luck", roll_key, source)
        )

    def initiative(self, typed):
        return self.play("initiative", faces={key(who): dice for who, dice in typed.items()})

    def ticks(self, *ticks):
        """Have the server roll these ticks, in the cast's order. -1 is a botch."""
        dice = []
        reader = FightReader(self.table)
        standing = [who for who in self.cast.values() if reader.takes_turn(who.id)]
        for who, tick in zip(standing, ticks, strict=True):
            pool = next(each for each in self.view().declarations if each.character == who.id)
            shown = [1] if tick < 0 else [8] * tick
            dice += shown + [2] * (pool.initiative_dice - len(shown))
        self.play("initiative", dice=" ".join(map(str, dice)))
        return self

    def attack(self, who, target, dice="", **fields):
        return self.play("attack", who, target=target, dice=dice, **fields)

    def defend(self, who, defence, dice="", **fields):
        return self.play("defend", who, defence=defence, dice=dice, **fields)

    def edit(self, who, dice="", **patch):
        sheet = parse(StorytellerSheet, merged(self.sheet(who).stored(), patch))
        self.cast[key(who)] = replace(self.cast[key(who)], sheet=sheet)
        return self.sync_cast(dice)

    def set_hidden(self, who, hidden):
        self.cast[key(who)] = replace(self.cast[key(who)], hidden=hidden)
        return self.sync_cast()

    def join(self, who, dice=""):
        self.cast[who.id] = who
        return self.sync_cast(dice)

    def delete(self, who, dice=""):
        del self.cast[key(who)]
        return self.sync_cast(dice)

    def view(self, perms=GM):
        return LADDER.view(self.table, perms)

    def row(self, who, perms=GM):
        return next(row for row in self.view(perms).rows if row.name == who)

    def sheet(self, who):
        return self.cast[key(who)].sheet

    def wounds(self, who):
        return self.sheet(who).wounds

    def roll(self, label):
        """The newest roll with this label, as the log now shows it."""
        return next(
            line.roll for line in reversed(self.log) if line.roll and line.roll.label == label
        )

    @property
    def rolled(self):
        return [
            line.roll.label for line in self.log if line.roll and line.roll.label != "Initiative"
        ]

    @property
    def said(self):
        """The facts of each line that is no roll."""
        return [facts(line.text) for line in self.log if not line.roll]

    @property
    def up(self):
        """Who acts next, and on which tick. None between turns."""
        reader = FightReader(self.table)
        return reader.up and (self.cast[reader.up].name, self.state.tick)

    @property
    def asked(self):
        prompt = self.view().prompt
        return prompt and (prompt.name, prompt.kind)


def read_by(perms, lines, cast):
    """What the campaign's policy leaves of these lines for a seat."""
    for line in lines:
        named = [cast[who] for who in (line.about, *line.naming) if who in cast]
        if line.gm_only or not all(map(perms.sees, named)):
            continue
        closed = line.about in cast and not perms.reads(cast[line.about])
        if text := line.vague if closed and line.vague is not None else line.text:
            yield text
