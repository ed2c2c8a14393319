"""The names that a sheet answers to, as its system's layout gives them."""

import difflib
import re
from dataclasses import dataclass, replace
from typing import Literal

from campaigns.models import Campaign
from rules.dice.notation.pools import candidates
from rules.display import layout
from rules.values.folding import folded
from rules.values.model import Json, Path
from rules.values.words import listed

SHORTEST = 3
SPELLINGS = {"armor": "armour", "wp": "willpower", "temp": "temporary", "current": "temporary"}
HEADINGS = frozenset(
    (
        *("attribute", "ability", "skill", "talent", "knowledge", "trait", "stat", "statistic"),
        *("physical", "social", "mental", "other", "attributes", "abilities", "skills", "talents"),
        *("knowledges", "traits", "stats", "statistics", "advantages", "and"),
    )
)
# People keep numbers under these names, and none of them is a skill.
NO_SKILLS = frozenset(
    (
        *("age", "xp", "exp", "experience", "level", "height", "weight", "generation", "player"),
        *("page", "id", "no", "number", "count", "quantity", "qty", "total", "year", "date", "hp"),
        *("health", "sanity", "wounds", "initiative", "damage", "soak", "cost", "size"),
    )
)


def label_key(name: str) -> str:
    words = re.sub(r"[\s_.*:#()-]+", " ", folded(name)).split()
    return " ".join(SPELLINGS.get(word, word) for word in words)


@dataclass(frozen=True)
class Slot:
    """A place on the sheet that can be given by name."""

    label: str
    path: Path
    kind: Literal["rating", "spent", "words", "flag", "gear"] = "rating"
    current: Path = ()
    """Where a pool such as Willpower keeps what is left of it."""
    new: bool = False
    single: bool = False
    shelf: Json | None = None
    """The catalogue's entries for it."""


class Vocabulary:
    def __init__(self, campaign: Campaign) -> None:
        self.system, self._house = campaign.system, campaign.house
        self._gear = campaign.gear.stored()
        self._slots = {"notes": Slot("Notes", ("notes",), "words")}
        self._headings = set(HEADINGS)
        self._attributes: set[str] = set()
        self._new_skills: Path = ()
        self._found: dict[str, Slot | str] = {}
        blank = self.system.sheet()
        sections = self.system.layout(blank, self._house)
        self._headings |= {label_key(section.title) for section in sections}
        rows = [row for section in sections for row in section.rows]
        for row in sorted(rows, key=lambda row: isinstance(row, layout.Boxes)):
            self._learn(row, blank.stored())

    def _learn(self, row: layout.Row, blank: Json) -> None:
        slots = self._slots
        match row:
            case layout.Dots():
                slots[label_key(row.label)] = Slot(row.label, row.path)
                if row.value:
                    self._attributes.add(label_key(row.label))
            case layout.Boxes(counts_loss=False):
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
                slots[label_key(row.noun)] = slots[label_key(row.path[-1])] = slot
            case layout.NewSkill():
                self._new_skills = row.path

    def is_heading(self, text: str) -> bool:
        name = label_key(text.replace("&", " ").replace("/", " "))
        return bool(name) and (name in self._headings or HEADINGS.issuperset(name.split()))

    def exactly(self, name: str) -> Slot | None:
        return self._slots.get(label_key(name))

    def rated(self, name: str) -> Slot | str:
        """Where a number under this name goes, or else why it goes nowhere."""
        if name not in self._found:
            self._found[name] = self.exactly(name) or self._guess(name)
        return self._found[name]

    def _guess(self, name: str) -> Slot | str:
        key = label_key(name)
        traits = [each for each, slot in self._slots.items() if slot.kind == "rating"]
        if key in NO_SKILLS or self.is_heading(name) or not any(map(str.isalnum, name)):
            return "That is not a trait on this sheet."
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
        if not self._new_skills:
            return "That is not a trait on this sheet."
        return Slot(name, (*self._new_skills, name), new=True)

    def ratings(self, sheet: Json) -> dict[str, int]:
        """Every trait on a sheet, under a name that reads back."""
        sections = self.system.layout(self.system.sheet.model_validate(sheet), self._house)
        rows = (row for section in sections for row in section.rows)
        return {
            slot.label if (slot := self.exactly(row.label)) else row.label: row.value
            for row in rows
            if isinstance(row, layout.Dots)
        }
