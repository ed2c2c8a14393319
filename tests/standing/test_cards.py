"""In random Storyteller fights, the wounds that each viewer's cards tell add up to the sheet."""

import random
import re
from collections import Counter

import pytest

from campaigns.access.viewers import viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.reading import projector, readable
from campaigns.log.writing import CampaignWrite
from characters.models import Character
from rules.visibility import Sight, sight
from tests.combat.ambush import GOBLIN, Ambush
from tests.rules.systems.storyteller.fight.skirmish import milya, tom

pytestmark = pytest.mark.slow

MOVES = 45
LEVELS = 12
FOES = ("Orc", "Lurker", "Shade")
SPELLS = {
    "bolt": {"name": "Bolt", "level": 1, "effect": "damage", "dice": 4},
    "mend": {"name": "Mend", "level": 0, "effect": "healing", "dice": 3},
    "blast": {"name": "Blast", "level": 0, "effect": "damage", "dice": 3, "targets": 3},
}
STURDY = {"wound_levels": LEVELS, "luck": {"permanent": 10}, "spellcasting": 4, "spells": SPELLS}


class EventfulDice(random.Random):
    """Mostly hits, with enough 1s for Luck to matter."""

    def roll(self, count, sides):
        return self.choices((1, 3, 8), (2, 2, 5), k=count)


def wounds_told(cards, name):
    """Read from the oldest card on, as a player would with a pencil."""
    wounds = 0
    for card in reversed(cards):
        for text in () if card.event.undone else (line.text for line in card.lines):
            if change := re.match(rf"{name} (takes|heals) (\d+) Wound", text):
                wounds += int(change[2]) * (1 if change[1] == "takes" else -1)
                wounds = min(wounds, LEVELS)
            elif ruled := re.match(
                rf"(?:The GM sets {name}'s wounds to|{name}: Wounds.*) (\d+)", text
            ):
                wounds = int(ruled[1])
    return wounds


class RandomFight:
    def __init__(self, table, seed):
        self.table, self.gm, self.rng, self.done = table, table.gm, random.Random(seed), Counter()
        for person, who in ((table.player, milya(**STURDY)), (table.other, tom(**STURDY))):
            table.character(person, who.name, who.sheet.stored())
        self.fight = Ambush(table, foes=[{"name": name, "stat_block": GOBLIN} for name in FOES])
        self.ids = {name: row["id"] for name, row in self.fight.rows().items()}
        for name in FOES:
            patch = {"sheet": STURDY, "hidden": name != "Orc", "open": name != "Lurker"}
            self.gm.patch(f"characters/{self.ids[name]}/", patch)
        self.edited = set()

    def attempt(self, kind, path, body=None, method="post"):
        answer = getattr(self.gm.api, method)(f"/api/v1/{path}", body or {}, "application/json")
        assert answer.status_code in (200, 201, 400, 404, 409), answer.text
        self.done[kind] += answer.status_code < 300
        return answer.status_code < 300

    def play(self, action, **fields):
        return self.attempt(action, f"{self.fight.path}actions/{action}/", fields)

    def anyone(self):
        return self.rng.choice(list(self.ids.values()))

    def move(self):
        seen = self.fight.seen()
        meddling = [self.luck] * 4 + [self.rule] * 4 + [self.show, self.undo] * 2 + [self.edit]
        if not (self.rng.random() < 0.55 and self.rng.choice(meddling)(seen)):
            self.go_on(seen["view"])

    def go_on(self, view):
        if view["prompt"]:
            answer = self.rng.choice(view["prompt"]["answers"])
            self.play(answer["action"], **answer["fields"])
        elif not view["move"]:
            self.play("own_initiative", character=self.anyone())
            self.play("initiative")
        elif self.rng.random() < 0.5:
            spell = self.rng.choice([*SPELLS, "blast"])
            targets = self.rng.sample(list(self.ids.values()), SPELLS[spell].get("targets", 1))
            self.done[spell] += self.play("cast", spell=spell, targets=targets)
        elif not self.play("attack", target=self.anyone()):
            self.play("hold")

    def luck(self, seen):
        events = self.gm.get(f"{self.table.path}events/?limit=3")["results"]
        rolls = [roll for event in events for roll in event["data"]["rolls"] if roll["amendments"]]
        return rolls and self.attempt("luck", f"rolls/{self.rng.choice(rolls)['id']}/luck/")

    def rule(self, seen):
        if not (cards := seen["view"]["open_cards"]):
            return False
        rng, card = self.rng, self.rng.choice(cards)
        on_it, steps = {"card": card["card"]}, card["steps"] or ["soak"]
        action, fields = rng.choice(
            (
                ("override", {**on_it, "roll": steps[0], "successes": 0}),
                ("override", {**on_it, "roll": rng.choice(steps), "successes": 3}),
                ("override", {**on_it, "wounds": rng.randint(0, 4)}),
                ("correct", {**on_it, "target": self.anyone()}),
                ("defend", {"defence": rng.choice(("dodge", "take")), "force": True}),
                ("set_wounds", {"character": card["target"], "wounds": rng.choice((1, 3, LEVELS))}),
            )
        )
        return self.play(action, **fields)

    def edit(self, seen):
        """Once each, because several edits of a sheet gather on one card, out of their order."""
        cards = seen["view"]["open_cards"]
        who, wounds = (cards and cards[-1]["target"]) or self.anyone(), self.rng.randint(0, 6)
        if who in self.edited:
            return False
        self.edited.add(who)
        return self.attempt("edit", f"characters/{who}/", {"sheet": {"wounds": wounds}}, "patch")

    def show(self, seen):
        who = self.ids[self.rng.choice(("Lurker", "Shade"))]
        if who in seen["hidden"]:
            return self.attempt("reveal", f"{self.fight.path}reveal/", {"characters": [who]})
        return self.attempt("hide", f"characters/{who}/", {"hidden": True}, "patch")

    def undo(self, seen):
        way = seen.get("redo") or seen.get("undo")
        return way and self.attempt("undo", f"events/{way['event']}/undo/")

    def check(self):
        table = self.table
        people = (table.gm, table.player, table.spectator)
        viewers = [viewer_of(person.user, table.campaign.id) for person in people]
        project = projector(viewers[0].campaign, list(readable(viewers[0])))
        # What befalls a foe while it is hidden is rightly missing from the players' log.
        fighters = Character.objects.filter(id__in=self.ids.values())
        for viewer in viewers:
            cards = cards_of(project(viewer))
            for who in fighters:
                if viewer.gm or who.name not in ("Lurker", "Shade"):
                    assert sight(viewer, who) >= Sight.SHEET
                    told = wounds_told(cards, who.name)
                    assert told == who.sheet["wounds"], (who.name, table.log(table.gm)[-1500:])


@pytest.mark.parametrize("seed", range(2))
def test_the_wounds_on_each_viewers_cards_add_up_to_the_sheet(table, seed, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", EventfulDice(seed))
    fight = RandomFight(table, seed)
    for _ in range(MOVES):
        fight.move()
        fight.check()
    assert all(
        fight.done[each] for each in ("attack", "blast", "luck", "override", "reveal", "undo")
    )
