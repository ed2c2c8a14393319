"""People who play at random through the API, in any system. Many of their moves are refused."""

import json
import random

from campaigns.models import Campaign
from rules.systems.plain_call import call_of


def offers_in(value):
    if isinstance(value, dict) and {"action", "fields", "asks"} <= value.keys():
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from offers_in(each)


class RandomPlay:
    def __init__(self, table, seed):
        self.table, self.chance = table, random.Random(seed)
        self.system = Campaign.objects.get(id=table.id).system
        self.sheets = [block.to_sheet() for block in self.system.starters.values()]
        self.cast = {
            table.character(
                table.gm, name, self.pick(self.sheets).stored(), owner=person.id
            ): person
            for person, name in ((table.player, "Milya"), (table.other, "Tom"), (table.gm, "Bill"))
        }

    def pick(self, choices):
        return self.chance.choice(list(choices))

    def move(self):
        """Make one move, and give its answer."""
        kinds = (self.edit, self.roll, self.act, self.direct, self.ask, self.write)
        method, person, path, body = self.pick((*kinds, *[self.fight] * 3, self.ask))()
        return person.api.generic(method, f"/api/v1/{path}", json.dumps(body), "application/json")

    def someone(self):
        who = self.pick(self.cast)
        return who, self.pick((self.cast[who], self.table.gm))

    def edit(self):
        who, person = self.someone()
        field, value = self.pick(self.pick(self.sheets).stored().items())
        return "PATCH", person, f"characters/{who}/", {"sheet": {field: value}}

    def roll(self):
        who, person = self.someone()
        if rolls := [r for e in self.table.events(person)[:3] for r in e["data"]["rolls"]]:
            roll = self.pick(rolls)
            after = self.pick([*(each["name"] for each in roll["amendments"]), "reveal", "", ""])
            if after:
                return "POST", person, f"rolls/{roll['id']}/{after}/", {}
        body = {
            "traits": [self.pick(self.system.traits(self.pick(self.sheets)))],
            "visibility": self.pick(("public", "gm", "blind")),
            self.system.difficulty_field: 4,
        }
        return "POST", person, f"characters/{who}/rolls/", body

    def act(self):
        (who, person), action = self.someone(), self.pick(self.system.actions)
        if action.party and self.pick((True, False)):
            path = f"{self.table.path}party/actions/{action.name}/"
            return "POST", self.table.gm, path, self.pick(action.party)[1]
        return "POST", person, f"characters/{who}/actions/{action.name}/", self.filled(action)

    def direct(self):
        (who, _), table = self.someone(), self.table
        flag = {self.pick(("npc", "hidden", "open")): self.pick((True, False, False))}
        rules = self.system.house_rules().stored()
        switches = {name: not on for name, on in rules.items() if isinstance(on, bool)}
        method, path, body = self.pick(
            (
                ("PATCH", f"characters/{who}/", flag),
                ("DELETE", f"characters/{who}/", {}),
                *[("POST", f"characters/{who}/restore/", {})] * 2,
                ("POST", f"characters/{who}/duplicate/", {}),
                ("POST", f"{table.path}awards/", {"points": 20}),
                ("POST", f"characters/{who}/purchases/", {"trait": "Melee"}),
                ("PATCH", table.path, {"house_rules": switches}),
            )
        )
        return method, table.gm, path, body

    def fight(self):
        gm, path = self.table.gm, f"{self.table.path}encounters/"
        running = [each for each in gm.get(path)["results"] if not each["over"]]
        if not running:
            foes = [{"name": self.pick(self.system.starters), "count": 2}]
            return "POST", gm, path, {"party": True, "foes": foes, "hidden": False}
        path = f"encounters/{running[0]['id']}/"
        return self.answer(path, gm.get(path), self.system.encounter.moves)

    def ask(self):
        gm, path = self.table.gm, f"{self.table.path}calls/"
        if calls := gm.get(path)["results"]:
            return self.answer(f"calls/{calls[0]['id']}/", calls[0], call_of(self.system).moves)
        return "POST", gm, path, {self.system.difficulty_field: 4, "hidden_difficulty": True}

    def answer(self, path, play, moves):
        offers = [each for each in offers_in(play["view"]) if not each["minor"]]
        offers += [each for each in offers if each["main"]] * 5
        offers += [
            {"action": name, "fields": {}} for name in play["actions"] if name == "attack"
        ] * 9
        offer = self.pick(offers or [{"action": moves[0].name, "fields": {}}])
        move = next(each for each in moves if each.name == offer["action"])
        body = self.filled(move, offer.get("options", {})) | offer["fields"]
        return "POST", self.table.gm, f"{path}actions/{move.name}/", body

    def write(self):
        (who, person), gm, path = self.someone(), self.table.gm, f"{self.table.path}scenes/"
        if not (scenes := gm.get(path)["results"]):
            return "POST", gm, path, {"title": "The ford", "text": "Rain."}
        post = {"text": "We wade in.", "character": who, "plans": ["Swim."]}
        return "POST", person, f"scenes/{scenes[0]['id']}/posts/", post

    def filled(self, action, options=None):
        """A value for each required field."""
        schema, body = action.model_json_schema(), {}
        for name in schema.get("required", ()):
            field = schema["properties"][name]
            offered = [each["value"] for each in (options or {}).get(name, ())]
            plain = {"integer": (1, 2, 3), "boolean": (True, False)}.get(field.get("type"))
            value = self.pick(offered or field.get("enum") or plain or self.cast)
            body[name] = [value] if field.get("type") == "array" else value
        return body
