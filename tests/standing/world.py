"""A campaign with one of everything that has an address, and a secret wherever one can be kept."""

from contextlib import contextmanager
from uuid import uuid4

from django.db import transaction

from tests.standing import areas
from tests.standing.random_campaigns import OWN_WAYS
from transfer.archive.placeholders import placeholder


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """`ids` has a value for each parameter of a route. `secrets` says who may read each."""

    def __init__(self, table):
        self.table, self.system = table, table.campaign.system
        self.ways = OWN_WAYS[self.system.key]
        self.secrets = {}
        self.ids = {"campaign_id": table.id, "user_id": table.other.id}
        self.ids |= dict.fromkeys(("system", "key"), self.system.key)
        for furnish in (self._cast, self._settings, self._fight, self._rolls, self._scene):
            furnish()
        for furnish in areas.parts("furnish"):
            furnish(self)
        table.player.patch(f"characters/{self.milya}/", {"name": "Milya"})
        self.ids["event_id"] = table.events(table.player)[0]["id"]

    def secret(self, name, *readers):
        """GMs read every secret."""
        text = f"Hush{name}"
        self.secrets[text] = {"gm", *readers}
        return text

    def _cast(self):
        table, ways = self.table, self.ways
        self.sheet = {
            **ways["sheet"],
            ways["skills"]: dict.fromkeys(ways["roll"]["traits"][-1:], 3),
        }
        notes = {"notes": self.secret("Diary", "player")}
        self.milya = self.ids["character_id"] = table.character(
            table.player, "Mila", self.sheet | notes
        )
        self.tom = table.character(table.other, "Tom", self.sheet)
        table.gm.patch(f"characters/{self.milya}/", {"gm_notes": self.secret("Curse")})
        closed = {**self.sheet, ways["skills"]: {self.secret("Skill"): 2}}
        self.ferryman = table.character(table.gm, "Ferryman", closed, npc=True)
        self.spy = table.character(table.gm, self.secret("Spy"), self.sheet, npc=True, hidden=True)
        self.gone = table.character(table.gm, "Bill")
        table.gm.delete(f"characters/{self.gone}/")

    def _settings(self):
        gm, path, ids = self.table.gm, self.table.path, self.ids
        gm.patch(path, {"gm_notes": self.secret("Plot")})
        ids["code"] = gm.post(f"{path}invites/", {"role": "player"})["code"]
        self.secrets[ids["code"]] = {"gm"}
        hook = gm.post(f"{path}webhooks/", {"url": "https://bot.example/HushHook"})
        ids["webhook_id"] = hook["id"]
        self.secrets |= {hook["signing_secret"]: {"gm"}, "HushHook": set()}
        ids["stand_in_id"] = uuid4()
        placeholder(self.table.campaign, ids["stand_in_id"], "Ann").save()
        if self.system.prices:
            gm.patch(f"{path}experience/", {"approval": True})
            award = {"points": 90, "characters": [self.milya]}
            gm.post(f"{path}awards/", award | {"reason": self.secret("Reward", "player")})
            ledger = self.table.player.post(
                f"characters/{self.milya}/purchases/", {"trait": "Wits", "new": True}
            )
            ids["entry_id"] = next(e["id"] for e in ledger["entries"] if e["standing"] == "pending")

    def _fight(self):
        gm, path, ids = self.table.gm, self.table.path, self.ids
        gm.post(f"{path}bestiary/", {"name": self.secret("Beast"), "stat_block": {}})
        foes = [{"name": self.secret("Lurker"), "stat_block": {}}]
        later = {"name": self.secret("Ambush"), "foes": foes}
        ids["prepared_id"] = gm.post(f"{path}prepared/", later)["id"]
        lineup = {"party": True, "characters": [self.ferryman], "foes": foes, "hidden": True}
        fight = gm.post(f"{path}encounters/", lineup)
        ids["encounter_id"], (self.lurker,) = fight["id"], fight["hidden"]
        self.secrets |= {who: {"gm"} for who in (self.lurker, self.spy)}
        call = {"characters": [self.milya, self.spy], **self.ways["call"]}
        ids["call_id"] = gm.post(f"{path}calls/", call)["id"]

    def roll(self, person, character, **fields):
        return person.post(f"characters/{character}/rolls/", self.ways["roll"] | fields)["id"]

    def _rolls(self):
        table = self.table
        self.roll(table.gm, self.spy, label=self.secret("Lurking"))
        self.roll(table.other, self.tom, label=self.secret("Blind", "other"), visibility="blind")
        self.roll(table.other, self.tom, label=self.secret("Quiet", "other"), visibility="gm")
        self.ids["roll_id"] = self.roll(table.player, self.milya)
        whisper = {"text": self.secret("Whisper", "other"), "whisper_to": table.other.id}
        table.gm.post(f"{table.path}chat/", whisper)
        slip = table.player.post(f"{table.path}chat/", {"text": self.secret("Slip")})
        table.gm.post(f"events/{slip['id']}/redact/")

    def _scene(self):
        table, ids = self.table, self.ids
        asides = [{"text": self.secret("Aside", "player"), "to": table.player.id}]
        scene = {"title": "The ford", "text": "Rain.", "asides": asides}
        ids["scene_id"] = table.gm.post(f"{table.path}scenes/", scene)["id"]
        posts = f"scenes/{ids['scene_id']}/posts/"
        table.gm.post(posts, {"text": self.secret("Watching"), "character": self.spy})
        self.rolled_post = table.player.post(posts, {"roll": self.ways["roll"]})["id"]
        asides = [{"text": self.secret("Confession", "player")}]
        post = table.player.post(posts, {"text": "I wade in.", "plans": ["Swim"], "asides": asides})
        ids["post_id"], ids["plan_id"] = post["id"], post["plans"][0]["id"]
