"""One fight is played twice, once with more foes hidden in it. Players must see the same."""

import json
import random
import re
from collections import Counter
from itertools import zip_longest

import pytest

from campaigns.log.writing import CampaignWrite
from rules.systems.registry import systems
from tests.standing.chance import offers_in
from tests.standing.world import taken_back

pytestmark = pytest.mark.slow

STEPS = 16
CHANCE = re.compile(
    r"[0-9a-f-]{24,}|\d{4}-\d\d-\d\d[T ][\d:.+Z]+|\d\d:\d\d"
    r'|name="(?:csrfmiddlewaretoken|csrf-token|_key)" \w+="[^"]*"|data-panel="\w+"'
)
BLAST = {"name": "Blast", "level": 0, "effect": "damage", "dice": 2, "targets": 4}
MAGE = {"spellcasting": 4, "spells": {"blast": BLAST}}
ENDINGS = ("end", "close", "flee")


class Dice(random.Random):
    def roll(self, count, sides):
        return [self.randint(1, sides) for _ in range(count)]


class Fight:
    """What happens in sight follows from the seed and the step alone. `extras` stay hidden."""

    def __init__(self, table, seed, monkeypatch, *, with_extras):
        self.table, self.gm, self.seed, self.monkeypatch = table, table.gm, seed, monkeypatch
        self.system = systems()[table.campaign.system_key]
        self.kind = next(iter(self.system.starters))
        self.with_extras, self.behind = with_extras, random.Random(seed)
        self.left, self.done = [], Counter()
        body = {"party": True, "foes": [{"name": self.kind, "count": 3 if with_extras else 1}]}
        fight = self.gm.post(f"{table.path}encounters/", body)
        self.path = f"encounters/{fight['id']}/"
        *self.extras, lurker = fight["hidden"]
        self.lurkers = [lurker]

    def chance(self, *of):
        return random.Random(repr((self.seed, *of)))

    def post(self, path, body):
        answer = self.gm.api.post(f"/api/v1/{self.path}{path}/", body, "application/json")
        assert answer.status_code in (200, 201, 400, 409), answer.text
        self.done[path.split("/")[-1]] += answer.status_code < 300
        return answer.json()

    def add(self, count, *, hidden):
        before = self.gm.get(self.path)["hidden"]
        body = {"foes": [{"name": self.kind, "count": count}], "hidden": hidden}
        return [each for each in self.post("combatants", body)["hidden"] if each not in before]

    def take_out(self, who):
        action = "leave" if self.system.encounter.kind == "ladder" else "withdraw"
        self.post(f"actions/{action}", {"character": who})

    def in_sight(self, step):
        rng, fight = self.chance(step), self.gm.get(self.path)
        self.monkeypatch.setattr(CampaignWrite, "dice", Dice(rng.random()))
        foes = [row["id"] for row in rows_of(fight["view"]) if row["name"].startswith(self.kind)]
        foes = [each for each in foes if each not in fight["hidden"]]
        match "add" if step == 0 else rng.choice(("add", "lurk", "reveal", "leave", *["play"] * 7)):
            case "add":
                self.add(rng.randint(1, 2), hidden=False)
            case "lurk":
                self.lurkers += self.add(1, hidden=True)
            case "reveal" if waiting := [each for each in self.lurkers if each in fight["hidden"]]:
                if rng.random() < 0.5:
                    self.post("reveal", {"characters": waiting[-1:]})
                else:
                    self.gm.patch(f"characters/{waiting[-1]}/", {"hidden": False})
            case "leave" if self.left:
                self.post("combatants", {"characters": [self.left.pop()]})
            case "leave" if len(foes) > 1:
                self.left.append(rng.choice(foes))
                self.take_out(self.left[-1])
            case _:
                self.play(rng, fight, step)

    def play(self, rng, fight, step):
        view, hidden = fight["view"], set(fight["hidden"])
        if view.get("declarations"):
            # The hidden roll real dice, so that the server's fall to the others alike.
            faces = {
                who: Dice(
                    repr((step, self.lurkers.index(who) if who in self.lurkers else -1 - n))
                ).roll(each["initiative_dice"], 10)
                for n, each in enumerate(view["declarations"])
                if (who := each["character"]) in hidden
            }
            self.post("actions/initiative", {"faces": faces})
        elif move := view.get("move"):
            targets = [each["id"] for each in move["weapons"][0]["foes"] if not each["hidden"]]
            if targets and move["spells"] and rng.random() < 0.6:
                self.blast(targets[:2])
            elif targets and rng.random() < 0.8:
                self.post("actions/attack", {"target": rng.choice(targets)})
            else:
                self.post("actions/hold", {})
        else:
            offers = offers_in(view.get("prompt") or view.get("prompts") or view)
            bodies = [self.filled(offer, hidden, step) for offer in offers]
            action, body = rng.choice([each for each in bodies if each])
            self.post(f"actions/{action}", body)

    def blast(self, targets):
        """The hidden are caught in it too. Their soak is the last that the server rolls."""
        self.post("actions/cast", {"spell": "Blast", "targets": self.extras[:2] + targets})
        while (prompt := self.gm.get(self.path)["view"]["prompt"]) and (
            prompt["character"] in self.extras
        ):
            self.post("actions/roll", {})

    def filled(self, offer, hidden, step):
        """An offer with its choices made, unless it is about somebody hidden."""
        options = {
            name: [each["value"] for each in choices if each["value"] not in hidden]
            for name, choices in offer["options"].items()
            if choices
        }
        about_them = any(who in str(offer["fields"]) for who in hidden)
        if about_them or offer["minor"] or offer["action"] in ENDINGS or not all(options.values()):
            return None
        picked = {name: self.chance(step, name).choice(each) for name, each in options.items()}
        needed = {"difficulty": 5} if "difficulty" in offer["asks"] else {}
        return offer["action"], needed | picked | offer["fields"]

    def let_the_hidden_pass(self):
        while (fight := self.gm.get(self.path))["view"].get("move"):
            if fight["view"]["move"]["character"] not in fight["hidden"]:
                break
            self.post("actions/pass", {})

    def out_of_sight(self):
        rng = self.behind
        match rng.choice(("add", "edit", "leave", "act", "rest", "rest")):
            case "add":
                self.extras += self.add(rng.randint(1, 2), hidden=True)
            case "edit" if self.extras:
                sheet = {"conditions": {"slow": {"name": "Slowed", "turns": 1}}}
                self.gm.patch(f"characters/{rng.choice(self.extras)}/", {"sheet": sheet})
            case "leave" if self.extras:
                self.take_out(self.extras.pop(0))
            case "act" if self.extras and self.system.encounter.kind == "board":
                self.post("actions/mark_acted", {"character": rng.choice(self.extras)})

    def seen_at_each_step(self):
        table = self.table
        for step in range(STEPS):
            self.in_sight(step)
            self.let_the_hidden_pass()
            if self.with_extras:
                self.out_of_sight()
                self.let_the_hidden_pass()
            yield table.player.get(self.path), table.player.get(f"{table.path}events/?limit=4")
        for person in (table.player, table.spectator):
            yield [person.get(path) for path in (self.path, f"{table.path}characters/")]
            yield table.events(person)
            yield [person.page(url).splitlines() for url in (f"/{self.path}", table.url)]


def rows_of(view):
    return view.get("rows") or [row for rung in view["rungs"] for row in rung["rows"]]


@pytest.mark.parametrize(
    ("system", "seed"), [("storyteller", 2), ("unknown", 0), ("challenges", 0)]
)
def test_players_see_the_same_fight_with_and_without_hidden_foes(table, seed, monkeypatch):
    sheets = [block.to_sheet() for block in table.campaign.system.starters.values()]
    for person, name in ((table.player, "Milya"), (table.other, "Tom")):
        lucky = {"luck": {"permanent": 3}, **MAGE} if hasattr(sheets[0], "luck") else {}
        table.character(table.gm, name, sheets[1].stored() | lucky, owner=person.id)
    for person in (table.gm, table.player, table.spectator):
        assert person.api
        assert person.browser
    seen = []
    for with_extras in (False, True):
        with taken_back():
            fight = Fight(table, seed, monkeypatch, with_extras=with_extras)
            views = (json.dumps(each, indent=0) for each in fight.seen_at_each_step())
            seen.append([CHANCE.sub("", each.replace('\\"', '"')).splitlines() for each in views])
        assert len(+fight.done) > 3
        assert fight.done["cast"] or fight.system.effects is None
    for step, views in enumerate(zip(*seen, strict=True)):
        differing = (pair for pair in zip_longest(*views) if pair[0] != pair[1])
        assert (step, next(differing, None)) == (step, None)
