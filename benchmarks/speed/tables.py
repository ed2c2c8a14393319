"""A Storyteller table of five, and what it does."""

from copy import copy
from itertools import cycle, islice
from typing import Any
from uuid import uuid4

from django.db import connection, transaction

from benchmarks.speed.pages import OpenPage
from benchmarks.speed.people import Person
from benchmarks.speed.server import Server
from campaigns.models import Campaign, Change, Event
from characters.models import Roll

SHEET = {
    "attributes": {"strength": 3, "dexterity": 3, "stamina": 3, "wits": 3},
    "abilities": {"Melee": 3, "Dodge": 2, "Alertness": 2, "Stealth": 1},
    "orders": {"defence": "always", "luck": "never"},
}
PLAYERS = 4
BATCH = 5000


class Table:
    def __init__(self, server: Server) -> None:
        self.gm = Person(server)
        self.id = self.gm.api("campaigns/", {"name": "Benchmark", "system": "storyteller"})["id"]
        self.path = f"campaigns/{self.id}/"
        code = self.gm.api(f"{self.path}invites/", {"role": "player"})["code"]
        self.players = [Person(server) for _ in range(PLAYERS)]
        self.heroes = []
        for number, player in enumerate(self.players):
            player.api(f"invites/{code}/accept/", {})
            hero = {"name": f"Hero {number}", "sheet": SHEET}
            self.heroes.append(player.api(f"{self.path}characters/", hero)["id"])
        self.player, self.hero = self.players[0], self.heroes[0]

    def roll(self, who: int = 0) -> Any:
        request = {"traits": ["dexterity", "melee"]}
        return self.players[who].api(f"characters/{self.heroes[who]}/rolls/", request)

    def start_fight(self, combatants: int) -> None:
        foes = [{"name": "Goblin", "count": combatants - PLAYERS}]
        lineup = {"party": True, "foes": foes, "hidden": False}
        fight = self.gm.api(f"{self.path}encounters/", lineup)["id"]
        self.fight = f"encounters/{fight}/"
        self.gm.api(f"{self.fight}actions/initiative/", {})

    def prepare_attack(self) -> None:
        """Heal the fallen and roll initiative as needed, so that the next move is an attack."""
        view = self.gm.api(self.fight)["view"]
        for row in (row for rung in view["rungs"] for row in rung["rows"] if row["wounds"]):
            self.gm.submit(f"/characters/{row['id']}/set/", {"_path": '["wounds"]', "value": 0})
        while not (view := self.gm.api(self.fight)["view"])["move"]:
            offer = next(each for each in view["offers"] if each["main"])
            self.gm.api(f"{self.fight}actions/{offer['action']}/", offer["fields"])
        self.target = view["move"]["weapons"][0]["foes"][0]["id"]
        self.pages = [OpenPage(each, f"/{self.fight}") for each in (self.gm, *self.players)]

    def attack(self) -> None:
        self.pages[0].submit(f"/{self.fight}moves/attack/", {"target": self.target})

    def attack_for_all(self) -> None:
        self.attack()
        for page in self.pages[1:]:
            page.catch_up()

    def talk(self) -> None:
        self.player.api(f"{self.path}chat/", {"text": "Look out!"})

    def write_scene(self, posts: int) -> str:
        opening = {"title": "The ford", "text": "Rain."}
        scene = f"scenes/{self.gm.api(f'{self.path}scenes/', opening)['id']}/"
        for number in range(posts):
            text = f"We **wade** in, for time number {number}. " * 10
            post = {"text": text, "roll": {"traits": ["dexterity", "melee"]}}
            self.players[number % PLAYERS].api(f"{scene}posts/", post)
        return f"/{scene}"

    def age(self, events: int) -> None:
        """Play a little, then copy those events, with their rolls and changes, to fill the log."""
        first = Campaign.objects.get(id=self.id).events_logged
        for turn in range(20):
            who = turn % PLAYERS
            self.roll(who)
            self.roll(who)
            self.players[who].api(f"{self.path}chat/", {"text": f"We take road number {turn}."})
            form = {"_path": '["abilities", "Stealth"]', "value": 2 + turn // PLAYERS % 2}
            self.players[who].submit(f"/characters/{self.heroes[who]}/set/", form)
        log = Event.objects.filter(campaign=self.id, number__gt=first).order_by("number")
        sample = [(each, list(each.changes.all()), Roll.objects.filter(event=each)) for each in log]
        copies = enumerate(
            islice(cycle(sample), events - first - len(sample)), first + len(log) + 1
        )
        while batch := list(islice(copies, BATCH)):
            rows = [row for number, each in batch for row in _copied(number, *each)]
            with transaction.atomic():
                for model in (Event, Change, Roll):
                    model.objects.bulk_create([row for row in rows if isinstance(row, model)])  # type: ignore[misc]
        Campaign.objects.filter(id=self.id).update(events_logged=events)
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")


def _copied(number: int, event: Event, changes: list[Change], rolls: Any) -> list[Any]:
    rows: list[Any] = [copy(row) for row in (event, *changes, *rolls)]
    new, *its = rows
    new.id, new.number = uuid4(), number
    for row in its:
        row.id, row.event_id = uuid4() if isinstance(row, Roll) else None, new.id
    for roll in (row for row in its if isinstance(row, Roll)):
        new.lines = [line | {"attached": ["rolls", str(roll.id)]} for line in event.lines]
        for change in (row for row in its if getattr(row, "model", "") == "characters.roll"):
            change.row = roll.id
    return rows
