"""The names that a sheet answers to: its system's, and those of the campaign's template."""

import difflib
import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from campaigns.models import Campaign
from rules.dice.notation.pools import candidates
from rules.display import layout
from rules.sheets.sheet import Sheet
from rules.sheets.template import Kind, SheetTemplate
from rules.values import limits
from rules.values.folding import folded, sort_key
from rules.values.model import Json, Path, nested
from rules.values.words import listed

SHORTEST = 3
NO_PLACE = "The sheet has no place for it."
NO_TRAIT = "That is not a trait on this sheet."
SPELLINGS = {"armor": "armour", "wp": "willpower", "temp": "temporary", "current": "temporary"} | {
    "wound": "wounds",
    "specialty": "speciality",
    "specialties": "specialities",
    "demeanor": "demeanour",
    "honor": "honour",
}
SKILL_HEADINGS = frozenset(
    (
        *("ability", "skill", "talent", "knowledge", "trait", "abilities", "skills", "talents"),
        *("knowledges", "traits", "secondary", "other", "and"),
    )
)
HEADINGS = SKILL_HEADINGS | {
    *("attribute", "attributes", "stat", "stats", "statistic", "statistics", "physical", "social"),
    *("mental", "advantages", "disciplines", "backgrounds", "virtues", "spheres", "powers"),
}


@lru_cache(4096)
def _key(name: str) -> str:
    words = re.sub(r"[\s_.*:#()-]+", " ", folded(name)).split()
    return " ".join(SPELLINGS.get(word, word) for word in words)


def label_key(name: str) -> str:
    return _key(name[: 2 * limits.NAME])


@dataclass(frozen=True)
class Slot:
    """A place on the sheet that can be given by name."""

    label: str
    path: Path
    kind: Literal["rating", "spent", "left", "track", "words", "flag", "gear"] = "rating"
    """`left` is what remains of a track that stores its loss."""
    current: Path = ()
    """Where a pool such as Willpower keeps what is left of it."""
    new: bool = False
    """The sheet has nothing of this name, so it is a guess."""
    single: bool = False
    shelf: Json | None = None
    """The catalogue's entries for it."""
    trait: str = ""
    """Its name in a roll."""
    most: int = 0
    long: bool = False
    """It takes the lines that follow it."""
    hidden: bool = False
    named_by: str = "name"
    """The field that holds an entry's name."""

    @property
    def numeric(self) -> bool:
        return self.kind not in ("words", "flag", "gear")


# What is said of a character, but is not on its sheet, has a path that starts with this.
ABOUT = "about"
NAME = Slot("Name", (ABOUT, "name"), "words")
PLAYER = Slot("Player", (ABOUT, "player"), "words")
EXPERIENCE = Slot("Experience", (ABOUT, "experience"), "spent")
NPC, HIDDEN = Slot("NPC", (ABOUT, "npc"), "flag"), Slot("Hidden", (ABOUT, "hidden"), "flag")
NOTES = Slot("Notes", ("notes",), "words", long=True)
DESCRIPTION = Slot("Description", ("description",), "words", long=True)
CONCEPT, MONEY = Slot("Concept", ("concept",), "words"), Slot("Money", ("money",), "words")
MERIT, FLAW = Slot("Merit", ("merits",), "gear"), Slot("Flaw", ("merits",), "gear")
POSSESSION = Slot("Inventory", ("inventory",), "gear")
SPECIALITY = Slot("Speciality", ("specialities",), "gear")
ON_EVERY_SHEET = {
    NOTES: ("notes",),
    DESCRIPTION: ("description",),
    CONCEPT: ("concept",),
    MONEY: ("money", "cash"),
    MERIT: ("merit", "merits"),
    FLAW: ("flaw", "flaws"),
    POSSESSION: ("inventory", "gear", "equipment", "possessions"),
    SPECIALITY: ("speciality", "specialities"),
}
OF_A_CHARACTER = {
    PLAYER: ("player", "player name", "played by"),
    EXPERIENCE: ("xp", "exp", "experience", "experience points", "unspent xp"),
    NPC: ("npc",),
    HIDDEN: ("hidden",),
}


class Vocabulary:
    def __init__(
        self, campaign: Campaign, template: SheetTemplate | None = None, *, foes: bool = False
    ) -> None:
        self.campaign, self.system, self.foes = campaign, campaign.system, foes
        self.template = template or campaign.template
        self.blank: Sheet = self.system.sheet().under(self.template)
        self._gear = campaign.gear.stored()
        self._slots: dict[str, Slot] = {}
        self._parts: dict[Kind, dict[str, Slot]] = {}
        self._headings = {*HEADINGS, *map(label_key, self.template.groups())}
        self._attributes: set[str] = set()
        self._new_skills: Path = ()
        self._found: dict[str, Slot | str] = {}
        self._learn_system()
        for slot, names in (ON_EVERY_SHEET | ({} if foes else OF_A_CHARACTER)).items():
            self._slots |= dict.fromkeys(names, slot)
        if foes:  # Players read a description, and what a GM wrote of a foe may be no such thing.
            self._slots["description"] = NOTES
        self._learn_template()
        self._unspaced = {key.replace(" ", ""): slot for key, slot in self._slots.items()}

    def rows(self, sheet: Sheet) -> list[layout.Row]:
        return [
            row for each in self.system.sections(sheet, self.campaign.house) for row in each.rows
        ]

    def _learn_system(self) -> None:
        plain = self.system.sheet()
        sections = self.system.sections(plain, self.campaign.house)
        self._headings |= {label_key(section.title) for section in sections}
        for row in sorted(self.rows(plain), key=lambda row: isinstance(row, layout.Boxes)):
            self._learn(row, plain.stored())

    def _learn(self, row: layout.Row, blank: Json) -> None:
        slots = self._slots
        match row:
            case layout.Dots():
                slots[label_key(row.label)] = Slot(row.label, row.path, trait=row.trait)
                if row.value:
                    self._attributes.add(label_key(row.label))
            case layout.Boxes(counts_loss=True):
                slots[label_key(row.label)] = Slot(row.label, row.path, "left")
            case layout.Boxes():
                name = label_key(row.label)
                if pool := slots.get(f"permanent {name}"):
                    slots[name] = replace(pool, label=row.label, current=row.path)
                    slots[f"permanent {name}"] = slots[name]
                    slots[f"temporary {name}"] = Slot(f"{row.label} left", row.path, "spent")
                else:
                    slots[name] = Slot(row.label, row.path, "rating" if row.value else "spent")
            case layout.Input(path=(key,)):
                label = row.label or self.system.sheet.model_fields[key].title or key
                if isinstance(blank[key], bool):
                    slots[label_key(label)] = Slot(label, row.path, "flag")
                else:
                    text = isinstance(blank[key], str)
                    slots[label_key(label)] = Slot(label, row.path, "words" if text else "rating")
            case layout.Collection():
                shelf = self._gear.get(row.catalogue)
                slot = Slot(row.noun.capitalize(), row.path, "gear", single=row.single, shelf=shelf)
                if "name" not in row.model.model_fields:
                    slot = replace(slot, named_by="label")
                slots[label_key(row.noun)] = slots[label_key(row.path[-1])] = slot
            case layout.NewSkill():
                self._new_skills = row.path

    def _learn_template(self) -> None:
        template, slots = self.template, self._slots
        for name, slot in list(slots.items()):
            built_in = (slot.trait or slot.label) if slot.kind == "rating" else ""
            if built_in in template.labels:
                slot = slots[name] = replace(slot, label=template.label(built_in))
                slots[label_key(slot.label)] = slot
                self._attributes |= {label_key(slot.label)} if name in self._attributes else set()
            if built_in in template.hidden:
                slots[name] = slots[label_key(slot.label)] = replace(slot, hidden=True)
        unused = {slot.current for slot in slots.values() if slot.hidden}
        slots |= {name: replace(s, hidden=True) for name, s in slots.items() if s.path in unused}
        self._parts = {
            "traits": {
                key: Slot(each.name, ("traits", key), trait=each.name, most=each.max)
                for key, each in template.traits.items()
            },
            "tracks": {
                key: Slot(each.name, ("tracks", key), "track", most=each.max)
                for key, each in template.tracks.items()
            },
            "fields": {
                key: Slot(each.name, ("fields", key), "words")
                for key, each in template.fields.items()
            },
        }
        for kind, parts in self._parts.items():
            for slot in parts.values():
                # Of two things with one name, the second is told apart as in “Faith (track)”.
                slots[label_key(f"{slot.label} {kind[:-1]}")] = slot
                taken = slots.get(name := label_key(slot.label))
                if not taken or taken.hidden or not (taken.numeric or taken.path[0] == "fields"):
                    slots[name] = slot

    def _heading_words(self, text: str) -> list[str]:
        return label_key(text.replace("&", " and ").replace("/", " ")).split()

    def is_heading(self, text: str) -> bool:
        words = self._heading_words(text)
        known = " ".join(words) in self._headings or HEADINGS.issuperset(words)
        return bool(words) and known and not self.exactly(text)

    def heads_skills(self, text: str) -> bool:
        words = set(self._heading_words(text))
        return bool(words & SKILL_HEADINGS) and words <= {
            *SKILL_HEADINGS,
            "physical",
            "social",
            "mental",
        }

    def is_skill(self, slot: Slot | str) -> bool:
        return isinstance(slot, Slot) and slot.path[:-1] == self._new_skills

    def exactly(self, name: str) -> Slot | None:
        key = label_key(name)
        return self._slots.get(key) or self._unspaced.get(key.replace(" ", ""))

    def part(self, kind: Kind, name: str) -> Slot | None:
        """The trait, the track or the field of this name, and nothing of another kind."""
        for slot in (self.exactly(f"{name} {kind[:-1]}"), self.exactly(name)):
            if slot and slot in self.parts(kind):
                return slot
        return None

    def parts(self, kind: Kind) -> list[Slot]:
        """The template's, and the system's that are like them."""
        like = {"traits": ("rating",), "tracks": ("spent", "left"), "fields": ("words",)}[kind]
        own = (slot for slot in self._slots.values() if slot.kind in like and not slot.hidden)
        slots = {slot.path: slot for slot in (*own, *self._parts[kind].values())}
        return sorted(slots.values(), key=lambda slot: sort_key(slot.label))

    def own_skill(self, name: str) -> Slot | str:
        if not self._new_skills:
            return NO_TRAIT
        return Slot(name, (*self._new_skills, name), new=True, trait=name)

    @cached_property
    def usual_dots(self) -> int:
        """How many a skill's row shows."""
        path = (*self._new_skills, "x")
        rows = self.rows(self.system.sheet.model_validate(nested(path, 1)))
        return next(row.shown for row in rows if isinstance(row, layout.Dots) and row.path == path)

    def knows(self, name: str) -> bool:
        slot = self.rated(name)
        return isinstance(slot, Slot) and not slot.new

    def is_title(self, name: str) -> bool:
        return self.knows(name) or self.is_heading(name)

    def rated(self, name: str) -> Slot | str:
        """Where a number under this name goes, or else why it goes nowhere."""
        if name not in self._found:
            self._found[name] = self.exactly(name) or self._guess(name)
        return self._found[name]

    def _guess(self, name: str) -> Slot | str:
        key = label_key(name)
        if meant := self.exactly(self.system.dialect.abbreviations.get(key, "")):
            return meant
        if len(name) > limits.NAME or self.is_heading(name) or not any(map(str.isalpha, name)):
            return NO_TRAIT
        traits = [
            each
            for each, slot in self._slots.items()
            if slot.kind in ("rating", "track") and not slot.hidden
            # “Per” is no way to write Permanent Luck.
            if " " in key or each == label_key(slot.label) or each == label_key(slot.trait)
        ]
        fits = candidates(key.split(), traits) if len(key) >= SHORTEST else []
        # “Int” is Intelligence to everyone, though Intimidation and Intuition begin with it too.
        fits = [each for each in fits if each in self._attributes] or fits
        slots = list({self._slots[each].label: self._slots[each] for each in fits}.values())
        if len(slots) > 1:
            return f"“{name}” fits {listed(sorted(slot.label for slot in slots))}. Spell it out."
        if slots:
            return slots[0]
        if near := difflib.get_close_matches(key, traits, n=1, cutoff=0.85):
            return f"Did you mean “{self._slots[near[0]].label}”?"
        return self.own_skill(name)

    def ratings(self, sheet: Json) -> dict[str, int]:
        """Every trait that a sheet shows, under a name that reads back."""
        rows = self.rows(self.system.read_sheet(sheet, self.template))
        return {
            slot.label if (slot := self.exactly(row.label)) else row.label: row.value
            for row in rows
            if isinstance(row, layout.Dots)
        }
