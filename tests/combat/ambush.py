"""The goblin fight's cast, and a fight driven through the API by its combatants' names."""

from tests.rules.dice.scripted import faces
from tests.rules.systems.storyteller.fight.skirmish import bill, milya, tom

GOBLIN = {"stamina": 1, "dodge": 2, "weapon": "Spear", "wound_levels": 3}
INITIATIVE = {
    "Milya": "7 9 6",
    "Tom": "1 3 5 8 6",
    "Bill": "4 5 2",
    "Goblin 1": "1 2 3",
    "Goblin 2": "2 3 3",
}
SECOND_INITIATIVE = {
    "Milya": "7 9 6",
    "Tom": "2 3 2 3 2",
    "Bill": "2 3 2",
    "Goblin 1": "2 3 3",
    "Goblin 2": "3 2 2",
}


def seat_the_party(table):
    """Milya is the player's. Tom and Bill are the other player's."""
    owners = {table.player: [milya()], table.other: [tom(), bill()]}
    return {
        who.name: table.character(owner, who.name, who.sheet.stored())
        for owner, theirs in owners.items()
        for who in theirs
    }


class Ambush:
    def __init__(self, table, goblins=2, **lineup):
        self.table, self.gm = table, table.gm
        foes = [{"name": "Goblin", "count": goblins, "stat_block": GOBLIN}]
        body = {"name": "Ambush at the ford", "party": True, "foes": foes, "hidden": False}
        self.id = self.gm.post(f"{table.path}encounters/", body | lineup)["id"]
        self.path = f"encounters/{self.id}/"
        self.url = f"/{self.path}"

    def seen(self, by=None):
        return (by or self.gm).get(self.path)

    def rows(self, by=None):
        rungs = self.seen(by)["view"]["rungs"]
        return {row["name"]: row for rung in rungs for row in rung["rows"]}

    def id_of(self, name):
        return self.rows()[name]["id"]

    def sheet(self, name):
        return self.gm.get(f"characters/{self.id_of(name)}/")["sheet"]

    @property
    def headline(self):
        return self.seen()["view"]["headline"]

    def play(self, action, by=None, status=None, **fields):
        for name in {"character", "target"} & set(fields):
            fields[name] = self.id_of(fields[name])
        if isinstance(fields.get("faces"), str):
            fields["faces"] = faces(fields["faces"])
        return (by or self.gm).post(f"{self.path}actions/{action}/", fields, status=status)

    def initiative(self, typed):
        rows = self.rows()
        return self.play("initiative", faces={rows[k]["id"]: faces(v) for k, v in typed.items()})

    def add(self, name, hidden=False, **stat_block):
        foes = [{"name": name, "stat_block": stat_block}]
        return self.gm.post(f"{self.path}combatants/", {"foes": foes, "hidden": hidden})

    def undo(self, way="undo"):
        self.gm.post(f"events/{self.seen()[way]['event']}/undo/")

    def newest_rolls(self):
        rolls = self.table.events(self.gm)[0]["data"]["rolls"]
        return [(roll["label"], roll["successes"], roll["outcome"]) for roll in rolls]
