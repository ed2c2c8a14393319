"""In random fights on a board, the harm that each viewer's cards tell adds up to the sheet."""

import random
import re
from collections import Counter
from itertools import count
from typing import ClassVar

import pytest

from campaigns.access.viewers import viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.reading import projector, readable
from campaigns.log.writing import CampaignWrite
from characters.models import Character
from tests.rules.dice.scripted import SeededDice
from tests.standing.chance import offers_in

pytestmark = pytest.mark.slow

MOVES, CHECKS = 60, 6
EVER_HIDDEN = ("Odo", "Lurker")
"""What befalls them meanwhile is rightly missing from the others' logs."""


class UnknownHarm:
    sheet: ClassVar = {
        "attributes": {"dexterity": 3, "strength": 4, "constitution": 3, "conviction": 3},
        "skills": {"Brawl": 3},
        "attacks": {
            "fist": {"name": "Fist", "skill": "Brawl"},
            "howl": {"name": "Howl", "skill": "Brawl", "track": "sanity"},
        },
    }
    must_happen = ("strike", "resist", "action")

    def action(self, rng, serial):
        track = rng.choice(("health", "health", "sanity"))
        return rng.choice(
            (
                ("hit", {"track": track, "damage": rng.choice((0, 1, 1, 7))}),
                ("heal", {"track": track, "points": rng.choice((1, 1, 9))}),
                ("rest", {"kind": rng.choice(("night", "bed_rest"))}),
            )
        )

    def edit(self, rng, serial):
        ruling = {"damage": rng.choice((0, 1, 6)), "down": False, "gone": False}
        return {rng.choice(("health", "health", "sanity")): ruling}

    def on_sheet(self, sheet):
        return {track.title(): sheet[track]["damage"] for track in ("health", "sanity")}

    def told(self, lines, name):
        lost = {"Health": 0, "Sanity": 0}
        for text in (line.text for line in lines if line.text.startswith(name)):
            if hit := re.search(r"takes (\d+) damage(?:, of which (\d+) [\w ]+)?: (\w+)", text):
                lost[hit[3]] += int(hit[2] or hit[1])
            elif edit := re.search(r"(Health|Sanity) damage (\d+) → (\d+)", text):
                lost[edit[1]] += int(edit[3]) - int(edit[2])
            elif healing := re.search(r"healed by (\d+): (\w+)", text):
                lost[healing[2]] -= int(healing[1])
            elif "regains" in text:
                for points, track in re.findall(r"(\d+) (Health|Sanity)", text):
                    lost[track] -= int(points)
        return lost


class ChallengesHarm:
    """With no hit points, what a conflict costs is Willpower and Strains."""

    sheet: ClassVar = {"skills": {"Fencing": 4}, "willpower": 12}
    must_happen = ("challenge", "boost", "action")

    def action(self, rng, serial):
        return rng.choice(
            (
                ("strain", {"label": f"Ache {serial}", "impairment": rng.random() < 0.5}),
                ("resist", {"strain": "strain-1", "boost_dice": rng.randint(0, 1)}),
                ("rest", {"hours": 4}),
            )
        )

    def edit(self, rng, serial):
        return rng.choice(({"willpower": rng.choice((2, 12))}, {"strains": {"strain-1": None}}))

    def on_sheet(self, sheet):
        return {"Willpower": sheet["willpower"], "Strains": len(sheet["strains"])}

    def told(self, lines, name):
        willpower, strains = self.sheet["willpower"], 0
        for line in (line for line in lines if line.text.startswith(name)):
            for spent in getattr(line.attached, "spent", None) or ():
                willpower -= int(spent.split()[0])
            if gain := re.search(r"regains (\d+) Willpower", line.text):
                willpower += int(gain[1])
            elif edit := re.search(r"Willpower (\d+) → (\d+)", line.text):
                willpower += int(edit[2]) - int(edit[1])
            strains += bool(re.search(r"takes an? \w+: Ache", line.text))
            strains -= "removed Ache" in line.text
        return {"Willpower": willpower, "Strains": strains}


class RandomBoard:
    def __init__(self, table, harm, seed):
        self.table, self.gm, self.harm = table, table.gm, harm
        self.rng, self.serials, self.done = random.Random(seed), count(), Counter()
        foes = {"Hound": {"open": True}, "Ghoul": {}, "Lurker": {"open": True, "hidden": True}}
        self.ids = {
            "Wren": table.character(table.player, "Wren", harm.sheet),
            "Odo": table.character(table.other, "Odo", harm.sheet),
        }
        for name, flags in foes.items():
            self.ids[name] = table.character(self.gm, name, harm.sheet, npc=True)
            self.gm.patch(f"characters/{self.ids[name]}/", flags)
        body = {"characters": list(self.ids.values()), "hidden": False}
        self.path = f"encounters/{self.gm.post(f'{table.path}encounters/', body)['id']}/"
        self.setting_up = {event["id"] for event in table.events(self.gm)}

    def attempt(self, kind, path, body=None, method="post"):
        answer = getattr(self.gm.api, method)(f"/api/v1/{path}", body or {}, "application/json")
        assert answer.status_code in (200, 201, 400, 404, 409), answer.text
        self.done[kind] += answer.status_code < 300

    def anyone(self):
        return self.ids[self.rng.choice(("Wren", *self.ids))]

    def move(self):
        deeds = (self.play, self.act, self.edit, self.show, self.undo, self.leave)
        self.rng.choices(deeds, (12, 3, 3, 3, 3, 1))[0]()

    def play(self):
        offers = list(offers_in(self.gm.get(self.path)["view"]))
        likely = {"strike": 3, "challenge": 3, "close": 0, "withdraw": 0, "change_opponent": 0}
        likely |= {"set_side": 0}
        likely |= dict.fromkeys(("mark_acted", "harm", "add_opponent", "excuse", "decline"), 0.3)
        weights = [likely.get(each["action"], 10) for each in offers]
        (offer,) = self.rng.choices(offers, weights)
        body = {"damage": 2} if offer["action"] == "harm" else {}
        for name, options in offer["options"].items():
            if options:
                picked = self.rng.choice(options)["value"]
                body[name] = [picked] if name == "attackers" else picked
        action = offer["action"]
        self.attempt(action, f"{self.path}actions/{action}/", body | offer["fields"])

    def act(self):
        action, body = self.harm.action(self.rng, next(self.serials))
        self.attempt("action", f"characters/{self.anyone()}/actions/{action}/", body)

    def edit(self):
        patch = {"sheet": self.harm.edit(self.rng, next(self.serials))}
        self.attempt("edit", f"characters/{self.anyone()}/", patch, "patch")

    def show(self):
        who = self.ids[self.rng.choice(EVER_HIDDEN)]
        if Character.objects.get(id=who).hidden:
            self.attempt("reveal", f"{self.path}reveal/", {"characters": [who]})
        else:
            self.attempt("hide", f"characters/{who}/", {"hidden": True}, "patch")

    def undo(self):
        """Not only the newest: whatever isn't refused. Undoing an undo restores."""
        event = self.rng.choice(self.gm.get(f"{self.table.path}events/?limit=4")["results"])
        if event["id"] not in self.setting_up:
            self.attempt("undo", f"events/{event['id']}/undo/")

    def leave(self):
        who = self.anyone()
        self.attempt("withdraw", f"{self.path}actions/withdraw/", {"character": who})
        self.attempt("return", f"{self.path}combatants/", {"characters": [who], "hidden": False})

    def check(self):
        table, in_sight = self.table, ("Wren", "Hound")
        follows = {table.gm: self.ids, table.other: (*in_sight, "Odo"), table.spectator: in_sight}
        viewers = {person: viewer_of(person.user, table.campaign.id) for person in follows}
        project = projector(viewers[table.gm].campaign, list(readable(viewers[table.gm])))
        sheets = dict(Character.objects.values_list("name", "sheet"))
        hits_on_the_closed_foe = []
        for person, names in follows.items():
            cards = [card for card in cards_of(project(viewers[person])) if not card.event.undone]
            lines = [line for card in cards for line in card.lines]
            for name in names:
                told = self.harm.told(lines, name)
                assert told == self.harm.on_sheet(sheets[name]), (person.name, name)
            hits = (re.match(r"Ghoul takes (\d+) damage", line.text) for line in lines)
            hits_on_the_closed_foe.append(sorted(hit[1] for hit in hits if hit))
        assert hits_on_the_closed_foe == hits_on_the_closed_foe[:1] * len(follows)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("system", "harm"), [("unknown", UnknownHarm()), ("challenges", ChallengesHarm())]
)
def test_the_harm_on_each_viewers_cards_adds_up_to_the_sheet(table, harm, seed, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(seed))
    board = RandomBoard(table, harm, seed)
    for _ in range(CHECKS):
        for _ in range(MOVES // CHECKS):
            board.move()
        board.check()
    assert {*harm.must_happen, "edit", "reveal", "undo", "return"} <= set(+board.done)


@pytest.mark.parametrize("system", ["unknown"])
def test_an_edit_that_is_made_twice_with_a_hit_between_is_told_twice(table):
    harm = UnknownHarm()
    path = f"characters/{table.character(table.player, 'Wren', harm.sheet)}/"
    for _ in range(2):
        table.gm.post(f"{path}actions/hit/", {"damage": 1})
        table.gm.patch(path, {"sheet": {"health": {"damage": 0}}})
    viewer = viewer_of(table.player.user, table.campaign.id)
    cards = cards_of(projector(viewer.campaign, list(readable(viewer)))(viewer))
    assert harm.told([line for card in cards for line in card.lines], "Wren")["Health"] == 0
