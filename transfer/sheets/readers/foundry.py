"""An actor exported from Foundry's `worldofdarkness` system.

In type `PC`, abilities and advantages are items. Older types keep them under `system`.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import nh3

from rules.values import limits
from rules.values.model import Json
from rules.values.refusals import BadInput
from rules.values.words import listed
from transfer.sheets import vocabulary as slots
from transfer.sheets.givens import Found, FoundCharacter, Given
from transfer.sheets.readers.grids import tidied
from transfer.sheets.vocabulary import NO_PLACE, Slot, Vocabulary, label_key

SYSTEM = "worldofdarkness"
MOST_ITEMS = 1_000
# The system's ids have no spaces, and its English names are in a file of its own.
NAMES = {
    "animalken": "Animal Ken",
    "bloodpool": "Blood Pool",
    "hearthwisdom": "Hearth Wisdom",
    "ignoringpain": "Ignoring pain",
    "martialarts": "Martial Arts",
    "packname": "Pack",
    "packtotem": "Pack Totem",
    "primalurge": "Primal Urge",
    "selfcontrol": "Self-Control",
}
GROUPS = {"discipline": "Disciplines", "background": "Backgrounds", "virtue": "Virtues"}
# Kinds of item that are nothing until they have a dot.
RATED = frozenset(
    (
        *("discipline", "disciplinepath", "background", "art", "edge", "lore", "arcanoi", "hekau"),
        *("numina", "realms", "realm", "sphere", "resonance", "othertraits", "passion", "fetter"),
    )
)
PROSE = {"background": "Background", "roleplaytip": "Roleplaying", "notes": "", "gear": "Gear"}
NO_BIOGRAPHY = frozenset(("name", "worldanvil", "concept", "appearance", "generationmod", *PROSE))
NO_ADVANTAGES = frozenset(("attributes", "abilities", "health", "settings", "traits", "bio"))
LINE_ENDS = re.compile(r"<br\b[^<>]*>|</(?:p|li|div|h\d|tr)>", re.IGNORECASE)


@dataclass(frozen=True)
class Node:
    """Any part of the file. Its shape has changed often, so what is missing reads as empty."""

    raw: object = None

    def __getitem__(self, key: str) -> "Node":
        return Node(self.raw.get(key) if isinstance(self.raw, dict) else None)

    def __bool__(self) -> bool:
        return self.raw is not None

    def children(self) -> list[tuple[str, "Node"]]:
        parts = self.raw.items() if isinstance(self.raw, dict) else ()
        return [(key, Node(value)) for key, value in parts]

    def each(self) -> list["Node"]:
        return list(map(Node, self.raw)) if isinstance(self.raw, list) else []

    @property
    def system(self) -> "Node":
        return self["system"] or self["data"]

    @property
    def text(self) -> str:
        return tidied(str(self.raw)).strip() if type(self.raw) in (str, int, float) else ""

    @property
    def number(self) -> int:
        return int(self.text) if re.fullmatch(r"[-+]?[0-9]{1,9}", self.text) else 0

    @property
    def rating(self) -> str:
        """Empty for none. What is no number stays, to be listed as unread."""
        return "" if self.text == "0" else self.text

    @property
    def prose(self) -> str:
        bare = html.unescape(nh3.clean(LINE_ENDS.sub("\n", self.text), tags=set()))
        return "\n".join(filter(None, map(str.strip, bare.split("\n"))))

    @property
    def words(self) -> str:
        """A key such as `wod.abilities.animalken` as its name, and other text as it is."""
        return _named(self.text.rpartition(".")[2]) if self.text.startswith("wod.") else self.text

    @property
    def visible(self) -> bool:
        flags = (self["isvisible"], self["visible"], self["settings"]["isvisible"])
        return all(flag.raw is not False for flag in flags)


def _named(key: str) -> str:
    return NAMES.get(key, key.capitalize())


def is_actor(file: Json) -> bool:
    return "format" not in file and "type" in file and isinstance(Node(file).system.raw, dict)


def read_actor(vocabulary: Vocabulary, file: Json) -> Found:
    actor = Node(file)
    made_for = (actor["_stats"]["systemId"] or actor["flags"]["exportSource"]["system"]).text
    if made_for not in ("", SYSTEM):
        raise BadInput(f"This is from Foundry's “{made_for[:80]}”. Only “{SYSTEM}” can be read.")
    if not any(actor.system[key] for key in ("attributes", "advantages", "willpower")):
        raise BadInput(f"This is no actor of Foundry's “{SYSTEM}”: it has no attributes.")
    if len(actor["items"].each()) > MOST_ITEMS:
        raise BadInput(f"An actor has at most {MOST_ITEMS:,} items.")
    reader = _Reader(vocabulary, actor.system, actor["items"].each())
    givens = list(_within_the_notes(list(reader.givens()), reader.remarks))
    if reader.unseen:
        reader.remarks.append(f"Hidden in Foundry, and so left out: {listed(reader.unseen[:20])}.")
    character = FoundCharacter("the file", actor["name"].text, givens)
    return Found([character], remarks=reader.remarks)


def _within_the_notes(givens: list[Given], remarks: list[str]) -> Iterator[Given]:
    """The texts of many powers may not all fit, and must not keep the character out."""
    room, cut = limits.TEXT - sum(len(given.text) + 1 for given in givens), []
    for given in givens:
        if given.prose and (room := room - len(given.prose) - 1) < 0:
            cut.append(given.value)
        yield replace(given, prose="") if room < 0 else given
    if cut:
        remarks.append(f"The notes have no room for the texts from that of {cut[0]} on.")


@dataclass
class _Reader:
    vocabulary: Vocabulary
    system: Node
    items: list[Node]
    remarks: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    _advantages: set[str] = field(default_factory=set)
    _skills: dict[str, str] = field(default_factory=dict)
    """Those that are on the sheet, for a weapon to name."""
    _armoured: bool = False

    def givens(self) -> Iterator[Given]:
        system = self.system
        yield from self._biography()
        for key, node in system["attributes"].children():
            if node.visible:
                yield from self._trait("attributes", node, [_named(key)], group="Attributes")
        for key, node in system["abilities"].children():
            grouped = not (node["value"] or node.system)
            for inner, ability in node.children() if grouped else [(key, node)]:
                names = [ability["altlabel"].words, ability["label"].words or _named(inner)]
                yield from self._ability(ability, names, key if grouped else ability["type"].words)
        older = all(item["type"].text != "Advantage" for item in self.items)
        for key, node in (*system["advantages"].children(), *system.children()):
            if older and key not in NO_ADVANTAGES:
                yield from self._older_advantages(key, node, "")
        for item in sorted(self.items, key=lambda item: item["type"].text.endswith("Weapon")):
            yield from self._item(item)
        yield from self._health()
        yield from self._experience()

    def _given(self, place: str, label: str, value: str, slot: Slot | None) -> Given:
        text = f"{label}: {value}" if label else value
        return Given(place, text, slot or NO_PLACE, value, label)

    def _biography(self) -> Iterator[Given]:
        system = self.system
        bio = system["bio"] or system
        yield self._given("biography", "Concept", bio["concept"].text, slots.CONCEPT)
        # Foundry shows a secret block only to the GM and the owner, and a description is for all.
        secret = re.search(r"class=[\"'][^\"'<>]{0,80}secret", bio["appearance"].text)
        looks = slots.NOTES if secret else slots.DESCRIPTION
        yield self._given("biography", "", bio["appearance"].prose, looks)
        for key, title in PROSE.items():
            if prose := bio[key].prose or system[key]["notes"].prose:
                yield self._given(
                    "biography", "", f"{title}: {prose}" if title else prose, slots.NOTES
                )
        purse = system["gear"]["money"] or system["money"]
        sums = [
            f"{purse[key].text} {where}"
            for key, where in (("carried", "carried"), ("bank", "in the bank"))
            if purse[key].rating
        ]
        yield self._given("gear", "Money", ", ".join(sums), slots.MONEY)
        plain = [
            (_named(key), node)
            for key, node in (*bio.children(), *bio["focus"].children())
            if key not in NO_BIOGRAPHY
        ]
        own = [
            (node["label"].words or _named(key), node["value"])
            for key, node in bio["splatfields"].children()
            if node.visible
        ]
        for label, node in (*plain, *own):
            if value := Node(node.words).prose:
                yield self._given("biography", label, value, self.vocabulary.part("fields", label))

    def _trait(
        self, place: str, node: Node, names: list[str], group: str = "", *, skill: bool = False
    ) -> Iterator[Given]:
        """It goes under the first of its names that the sheet knows."""
        names = [name[: limits.NAME] for name in names if name] or ["Unnamed"]
        value = node["value"].rating or (node["level"].rating if group == "Backgrounds" else "")
        if not node.visible:
            self.unseen += [f"{names[0]} {value}"] if value else []
            return
        known = (self.vocabulary.exactly(name + end) for name in names for end in ("", "s"))
        slot: Slot | str | None = next((each for each in known if each and each.numeric), None)
        if slot is None and skill:
            slot = self.vocabulary.own_skill(names[0])
        if value or (slot and place == "attributes" and node["value"]):
            given = Given(
                place, f"{names[0]} {value or 0}", slot or NO_PLACE, value or "0", names[0]
            )
            yield replace(given, group=group, sure=skill, most=node["max"].number)
        elif place == "attributes" and not node["value"]:
            yield Given(place, names[0], "It has no rating.")
        if skill and isinstance(slot, Slot) and (value or not slot.new) and not slot.hidden:
            self._skills |= dict.fromkeys(map(label_key, names), slot.trait)
        if speciality := node["speciality"].text:
            trait = slot.trait if isinstance(slot, Slot) and (value or not slot.new) else ""
            text = f"{speciality} ({slot.label if isinstance(slot, Slot) else names[0]})"
            entry = {"name": speciality if trait else text, "trait": trait}
            yield Given(place, f"Speciality: {text}", slots.SPECIALITY, text, entry=entry)

    def _ability(self, node: Node, names: list[str], kind: str) -> Iterator[Given]:
        group = f"{kind.capitalize().removesuffix('secondability') or 'Skill'}s"
        return self._trait("abilities", node, names, group, skill=True)

    def _older_advantages(self, key: str, node: Node, group: str) -> Iterator[Given]:
        """Some are in the file twice, where they are kept now and where they once were."""
        if key in self._advantages or self.system["settings"][f"has{key}"].raw is False:
            return
        name = node["label"].words or _named(key)
        if node["permanent"] or node["temporary"]:
            self._advantages.add(key)
            yield from self._advantage(node, name, group)
        elif node["value"] and node["label"].text.startswith(("wod.advantages", "wod.spheres")):
            self._advantages.add(key)
            yield from self._trait("advantages", node, [name], group)
        elif group and node.rating:
            yield from self._trait("advantages", Node({"value": node.raw}), [name], group)
        elif key in ("virtues", "renown", "spheres") and not group:
            for inner, each in node.children():
                yield from self._older_advantages(inner, each, _named(key))

    def _advantage(self, node: Node, name: str, group: str) -> Iterator[Given]:
        lasting, now, settings = node["permanent"], node["temporary"], node["settings"]
        rated = bool(lasting) and settings["usepermanent"].raw is not False
        spent = bool(now) and settings["usetemporary"].raw is not False
        if not settings and name in ("Blood Pool", "Quintessence"):
            rated = False
        if not (lasting.rating or now.rating) and (rated or not node.visible):
            return  # As in Willpower 0 of 0, which nobody has filled in.
        if not node.visible:
            self.unseen.append(name)
            return
        track, trait = (self.vocabulary.part(kind, name) for kind in ("tracks", "traits"))
        whole = (lasting if rated else node["max"]).text
        pool = spent and (not rated or now.number <= lasting.number) and group != "Renown"
        if pool and trait and name != "Willpower" and not track and rated:
            pool = False
        slot = (track or (trait if rated else None)) if pool else trait or track
        value = f"{now.text} of {whole}" if pool else whole
        given = Given("advantages", f"{name} {value}", slot or NO_PLACE, value, name, group)
        yield replace(given, most=0 if pool else node["max"].number)
        if spent and not pool and now.rating and now.text != whole:
            yield self._given("advantages", f"Temporary {name}", now.text, None)

    def _item(self, item: Node) -> Iterator[Given]:
        node, name, kind = item.system, item["name"].text[: limits.NAME], item["type"].text
        sort = node["type"].text.rpartition(".")[2] or kind.casefold()
        text = (node["description"].prose or node["details"].prose)[: limits.TEXT]
        if kind == "Ability" or sort.endswith("secondability"):
            yield from self._ability(node, [name, node["label"].words], sort)
        elif kind == "Advantage":
            group = GROUPS.get(
                node["group"].text, "Renown" if node["group"].text == "renown" else ""
            )
            yield from self._advantage(node, node["label"].words or name, group)
        elif sort in RATED:
            yield from self._trait(
                f"{sort}s", node, [name, node["label"].words], GROUPS.get(sort, f"{_named(sort)}s")
            )
        elif not node.visible or kind == "Experience":
            return
        elif sort in ("merit", "flaw"):
            points = abs(node["value"].number or node["level"].number)
            entry = {"name": name, "flaw": sort == "flaw", "points": points, "text": text}
            yield _entry("merits", slots.FLAW if sort == "flaw" else slots.MERIT, entry)
        elif kind.endswith("Weapon"):
            yield self._weapon(node, name, ranged=kind.startswith("Ranged"))
        elif kind == "Armor":
            yield self._armour(node, name)
        elif kind in ("Item", "Fetish"):
            yield _entry("gear", slots.POSSESSION, {"name": name, "text": text})
        else:
            label = re.sub(
                "(?<=.)power$", " power", _named(sort if "." in node["type"].text else kind)
            )
            yield replace(self._given("items", label, name, None), prose=text)
            return
        if node["bonuslist"].each():
            yield self._given("items", "Bonus", f"that of {name}", None)

    def _weapon(self, node: Node, name: str, *, ranged: bool) -> Given:
        attack, damage = node["attack"], node["damage"]
        used, rolled_with = _named(attack["ability"].text), attack["attribute"].text
        ability = "Missile Weapon" if ranged else "Brawl" if used == "Brawl" else "Melee"
        entry = {
            "name": name,
            "ability": ability,
            "difficulty": (node["difficulty"] or node["diff"] or Node(6)).number,
            "damage": damage["bonus"].number,
            "adds_strength": damage["attribute"].text == "strength",
        }
        slot, shown = self.vocabulary.exactly("weapon"), self.vocabulary.template.label(ability)
        if (trait := self._skills.get(label_key(used))) and trait != ability:
            entry["other_trait"] = shown = trait
        unlike = (used and not trait and used != shown) or rolled_with not in ("", "dexterity")
        if slot and (unlike or attack["accuracy"].number):
            pool = [_named(rolled_with), used, attack["accuracy"].rating]
            there = " + ".join(filter(None, pool))
            self.remarks.append(f"{name} rolls {there} in Foundry, and Dexterity + {shown} here.")
        return _entry("weapons", slot, entry, "Weapon")

    def _armour(self, node: Node, name: str) -> Given:
        """A sheet wears one, with one figure for soak. The rest is carried."""
        bashing, soak = (node["soak"][kind].number for kind in ("bashing", "lethal"))
        penalty, slot = abs(node["dexpenalty"].number), self.vocabulary.exactly("armour")
        if self._armoured or not slot or (node["isequipped"] or node["active"]).raw is False:
            text = f"Armour, not worn: soak {soak}, Dexterity penalty {penalty}."
            return _entry("armour", slots.POSSESSION, {"name": name, "text": text})
        self._armoured = True
        if bashing != soak:
            self.remarks.append(f"{name} soaks {soak}, as it does lethal damage in Foundry.")
        return _entry("armour", slot, {"name": name, "soak": soak, "penalty": penalty})

    def _health(self) -> Iterator[Given]:
        health = self.system["health"]
        levels = sum(node["value"].number for _, node in health.children())
        levels = levels or self.system["traits"]["health"]["totalhealthlevels"]["max"].number
        wounds = sum(health["damage"][kind].number for kind in ("bashing", "lethal", "aggravated"))
        if levels and (slot := self.vocabulary.exactly("Wound Levels")):
            yield self._given("health", "Wound Levels", str(levels), slot)
        for key, node in self.system["conditions"].children():
            if node.raw is True:
                yield self._given("conditions", "Condition", _named(key.removeprefix("is")), None)
        if wounds:
            yield self._given("health", "Wounds", str(wounds), self.vocabulary.exactly("Wounds"))

    def _experience(self) -> Iterator[Given]:
        left = 0
        for node in (item.system for item in self.items if item["type"].text == "Experience"):
            if node["type"].text.endswith("expgained"):
                left += node["amount"].number
            elif (node["isspent"] or node["spent"]).raw:
                left -= node["amount"].number
        if left:
            yield self._given("experience", "Experience", str(left), slots.EXPERIENCE)


def _entry(place: str, slot: Slot | None, entry: Json, noun: str = "") -> Given:
    text = f"{slot.label if slot else noun}: {entry['name']}"
    return Given(place, text, slot or NO_PLACE, entry["name"], entry=entry)
