"""Campaigns lived in at random, over the API, by people who try things that may be refused."""

import random
from collections import Counter

from campaigns.log.writing import CampaignWrite
from tests.rules.dice.scripted import SeededDice
from tests.standing.chance import offers_in

NAMES = ("Milya", "李明", "Zoë O’Hare", "=SUM(A1)", "<b>Tom</b>")
SKILLS = ("Melee", "Dodge", "Скрытность", "剣術", "🧰Repair")
SPELL = {"name": "Firebolt", "level": 3, "effect": "damage", "dice": 2}
OWN_WAYS = {
    "storyteller": {
        "skills": "abilities",
        "sheet": {
            "attributes": {"dexterity": 4, "strength": 3},
            "spellcasting": 3,
            "willpower": {"permanent": 5},
            "luck": {"permanent": 4},
            "spells": {"bolt": SPELL},
        },
        "roll": {"traits": ["Dexterity", "剣術"], "difficulty": 6},
        "call": {"traits": ["Dexterity"]},
        "harm": {"wounds": 1},
    },
    "unknown": {
        "skills": "skills",
        "sheet": {"attributes": {"dexterity": 3, "strength": 3, "constitution": 4}},
        "roll": {"traits": ["Strength", "Скрытность"], "needed": 2},
        "call": {"traits": ["Wits"]},
        "harm": {"track": "health", "damage": 1},
    },
    "challenges": {
        "skills": "skills",
        "sheet": {"willpower": 9},
        "roll": {"traits": ["🧰Repair"], "difficulty": 5, "boost_dice": 1},
        "call": {"aim": "Climb", "difficulty": 6, "any_skill": True},
        "harm": {"label": "Bruised", "severity": 1},
    },
}


class RandomCampaign:
    """It finds its way by names and places in lists, so a copy can be played on in step."""

    def __init__(self, table, path, seed):
        self.table, self.path, self.gm = table, path, table.gm
        self.rng, self.dice = random.Random(seed), SeededDice(seed)
        self.ways = OWN_WAYS[table.campaign.system_key]
        self.done = Counter()

    def live(self, monkeypatch, steps, *, begin=True):
        """Each kind of thing is tried once, and then things are tried at random."""
        monkeypatch.setattr(CampaignWrite, "dice", self.dice)
        deeds = [self.roll, self.edit, self.talk, self.write, self.ask, self.prepare, self.earn]
        if begin:
            self.begin()
        chosen = self.rng.choices([*deeds, self.undo, self.fight], [1] * 8 + [6], k=steps)
        for deed in (deeds if begin else []) + chosen:
            deed()
        return self

    def attempt(self, person, path, body=None, method="post"):
        send = getattr(person.api, method)
        response = send(f"/api/v1/{path}", body or {}, content_type="application/json")
        assert response.status_code in (200, 201, 204, 400, 403, 404, 409)
        self.done[path.split("/")[-2]] += response.status_code < 300
        return response.json() if response.status_code in (200, 201) else None

    def listed(self, what):
        return self.gm.get(f"{self.path}{what}/")["results"]

    def someone(self):
        character = self.rng.choice(self.listed("characters"))
        players = {each.id: each for each in (self.table.player, self.table.other)}
        return players.get(character.get("owner"), self.gm), character["id"]

    def begin(self):
        table, names = self.table, self.rng.sample(NAMES, 3)
        for person, name in zip((table.player, table.other, table.gm), names, strict=True):
            skills = {skill: self.rng.randint(1, 4) for skill in SKILLS}
            sheet = {**self.ways["sheet"], self.ways["skills"]: skills}
            table.character(person, name, sheet, **{"npc": True} if person is table.gm else {})
        self.gm.patch(self.path, {"gm_notes": "The ferryman lies.", "players_type_dice": False})
        self.gm.post(f"{self.path}scenes/", {"title": "The ford", "text": "*Rain.*"})
        self.gm.patch(f"{self.path}members/{table.spectator.id}/", {"role": "player"})
        self.gm.patch(f"{self.path}members/{table.spectator.id}/", {"role": "spectator"})
        self.fight()

    def roll(self):
        person, who = self.someone()
        body = dict(self.ways["roll"])
        body["visibility"] = self.rng.choice(("public", "public", "gm", "blind"))
        if person is self.gm:
            body["hidden_difficulty"] = self.rng.random() < 0.5
        if roll := self.attempt(person, f"characters/{who}/rolls/", body):
            self.attempt(self.gm, f"rolls/{roll['id']}/{self.rng.choice(('luck', 'reveal'))}/")

    def edit(self):
        person, who = self.someone()
        condition = self.rng.choice((None, {"name": "Dazed", "dice": -1, "turns": 2}))
        sheet = {"notes": f"Note {self.rng.random()}", "conditions": {"dazed": condition}}
        self.attempt(person, f"characters/{who}/", {"sheet": sheet}, "patch")
        owner = self.rng.choice((self.table.player, self.table.other)).id
        patch = self.rng.choice(({"owner": owner}, {"gm_notes": "Cursed"}, {"open": True}))
        self.attempt(self.gm, f"characters/{who}/", patch, "patch")

    def talk(self):
        to = self.rng.choice((None, self.table.other.id))
        said = self.attempt(
            self.table.player, f"{self.path}chat/", {"text": "Psst", "whisper_to": to}
        )
        if self.rng.random() < 0.3:
            self.attempt(self.gm, f"events/{said['id']}/redact/")

    def write(self):
        scene, (person, who) = self.listed("scenes")[0]["id"], self.someone()
        roll = self.ways["roll"]
        body = {"text": "I **wade** in.", "character": who, "roll": roll, "plans": ["Swim"]}
        body["asides"] = [{"text": "I can't swim."}]
        if post := self.attempt(person, f"scenes/{scene}/posts/", body):
            self.attempt(person, f"posts/{post['id']}/", {"text": "I wade."}, "patch")
            self.attempt(self.gm, f"plans/{post['plans'][0]['id']}/answer/", {"roll": roll})
        self.attempt(self.gm, f"scenes/{scene}/nudge/")
        outcome = {"text": "Cold.", "outcome": self.rng.random() < 0.5}
        outcome["harm"] = [{"character": who, **self.ways["harm"]}]
        outcome["asides"] = [{"text": "You feel a hand.", "to": self.table.player.id}]
        self.attempt(self.gm, f"scenes/{scene}/posts/", outcome)

    def ask(self):
        body = {"characters": [self.someone()[1], self.someone()[1]], **self.ways["call"]}
        self.attempt(self.gm, f"{self.path}calls/", body)
        for call in self.listed("calls")[:2]:
            self.take_an_offer(f"calls/{call['id']}/")

    def prepare(self):
        foes = [{"name": f"Thing {self.rng.randint(1, 9)}", "count": 2, "stat_block": {}}]
        body = {"name": "Later", "characters": [self.someone()[1]], "foes": foes}
        self.attempt(self.gm, f"{self.path}prepared/", body)

    def earn(self):
        person, who = self.someone()
        self.attempt(self.gm, f"{self.path}experience/", {"approval": True}, "patch")
        self.attempt(self.gm, f"{self.path}awards/", {"points": 20, "characters": [who]})
        self.attempt(person, f"characters/{who}/purchases/", {"trait": "Melee"})

    def undo(self):
        event = self.rng.choice(self.gm.get(f"{self.path}events/?limit=3")["results"])
        if event["kind"] not in ("character", "member", "scene"):
            self.attempt(self.gm, f"events/{event['id']}/undo/")

    def fight(self):
        fights = [each for each in self.listed("encounters") if not each["over"]]
        if not fights:
            foes = [{"name": self.rng.choice(self.listed("bestiary"))["id"], "count": 2}]
            body = {"party": True, "foes": foes, "hidden": self.rng.random() < 0.4}
            self.gm.post(f"{self.path}encounters/", body)
        elif self.rng.random() < 0.1:
            self.attempt(self.gm, f"encounters/{fights[0]['id']}/reveal/")
        else:
            self.take_an_offer(f"encounters/{fights[0]['id']}/")

    def take_an_offer(self, path):
        offers = list(offers_in(self.gm.get(path)))
        weights = [12 if each["main"] else 0.1 if each["minor"] else 1 for each in offers]
        for offer in self.rng.choices(offers, weights, k=4) if offers else ():
            options = {name: each for name, each in offer["options"].items() if each}
            picked = {name: self.rng.choice(each)["value"] for name, each in options.items()}
            needed = {"difficulty": 5} if "difficulty" in offer["asks"] else {}
            if self.attempt(
                self.gm,
                f"{path}actions/{offer['action']}/",
                {**needed, **picked, **offer["fields"]},
            ):
                self.done["moves"] += 1
                return
