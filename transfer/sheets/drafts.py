"""From the values that were found to a sheet. Nothing here is saved."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce

from rules.display import layout
from rules.sheets.sheet import Sheet
from rules.values import limits
from rules.values.model import Json, merged, nested, suggestion
from rules.values.refusals import BadInput, Misfit
from transfer.sheets import vocabulary as slots
from transfer.sheets.givens import NOTHING, FoundCharacter, Given
from transfer.sheets.own_skills import why_no_skill
from transfer.sheets.previews import Draft, UnderstoodValue
from transfer.sheets.readers.ratings import RATING, read_flag, read_rating
from transfer.sheets.vocabulary import ABOUT, Slot, Vocabulary, label_key

MOST_EXPERIENCE = 1_000_000
# Each can be checked only once those before it are on the sheet.
LAST = ("gear", "spent", "left")
WITH_POINTS = re.compile(rf"(.+?) +({RATING})")
WITH_QUANTITY = re.compile(r"(.+?) +[x×] ?(\d{1,6})")
OF_A_TRAIT = re.compile(r"(.+?)(?: \((.+)\)|: (.+))")

Players = Mapping[str, str | None]
"""The ids of those who may be given a character, by each name that they answer to.

None is the importer.
"""


@dataclass(frozen=True)
class Value:
    given: Given
    slot: Slot
    patch: Json
    shown: str


@dataclass
class Drafting:
    """One character."""

    vocabulary: Vocabulary
    found: FoundCharacter
    players: Players = field(default_factory=dict)
    refused: dict[Given, str] = field(default_factory=dict)
    """What was not understood, and why. It is kept in the notes, so that nothing is lost."""
    _seen: dict[tuple[str, ...], Value] = field(default_factory=dict)

    def draft(self) -> Draft:
        values = [value for given in self.found.givens if (value := self._read(given))]
        values.sort(key=lambda each: each.slot.kind in LAST and 1 + LAST.index(each.slot.kind))
        about = {k: v for each in values for k, v in each.patch.get(ABOUT, {}).items()}
        sheet = self._sheet([each for each in values if each.slot.path[0] != ABOUT])
        told = [
            UnderstoodValue(label=each.slot.label, value=each.shown, new=each.slot.new)
            for each in values
            if each.given not in self.refused
        ]
        return Draft(
            name=self.found.name,
            understood=(*self.found.understood, *told),
            sheet=self._parsed(
                sheet | self._prose(slots.NOTES) | self._prose(slots.DESCRIPTION)
            ).stored(),
            owner=about.pop("player", None),
            **about,
        )

    def _prose(self, slot: Slot) -> Json:
        (key,) = slot.path
        lines = [self.found.base.get(key, "")]
        for given in self.found.givens:
            if isinstance(given.slot, Slot) and given.slot.path == slot.path:
                lines += filter(None, (given.text if given.slot.new else given.value, given.prose))
            elif slot is slots.NOTES and given in self.refused and given.text not in lines[-1:]:
                lines += filter(None, (given.text, given.prose))
        if len(text := "\n".join(filter(None, lines))) > limits.TEXT:
            most = f"{limits.TEXT:,} characters"
            raise BadInput(
                f"{self.found.name} has more than the {most} that fit in “{slot.label}”."
            )
        return {key: text}

    def _sheet(self, values: list[Value]) -> Json:
        sheet = self.found.base
        early = [each for each in values if each.slot.kind != "left"]
        try:
            self._parsed(whole := reduce(merged, (each.patch for each in early), sheet))
            sheet, values = whole, values[len(early) :]
        except BadInput:
            pass  # Each is then tried by itself.
        for value in values:
            try:
                patch = self._loss(value, sheet) if value.slot.kind == "left" else value.patch
                self._parsed(tried := merged(sheet, patch))
                sheet = tried
            except BadInput as refusal:
                self.refused[value.given] = reason_of(refusal)
        return sheet

    def _parsed(self, sheet: Json) -> Sheet:
        parsed: Sheet = self.vocabulary.system.new_sheet(sheet, self.vocabulary.template)
        return parsed

    def _loss(self, value: Value, sheet: Json) -> Json:
        """The maximum of such a track follows from the rest of the sheet."""
        rows, slot = self.vocabulary.rows(self._parsed(sheet)), value.slot
        most = next(
            row.most for row in rows if isinstance(row, layout.Boxes) and row.path == slot.path
        )
        left, *whole = read_rating(value.given.value)
        if left > most or whole not in ([], [most]) or (self.vocabulary.foes and left != most):
            raise BadInput(f"{slot.label} follows from the attributes, which make it {most}.")
        return nested(slot.path, most - left)

    def _read(self, given: Given) -> Value | None:
        slot = given.slot
        if isinstance(slot, str):
            self.refused[given] = slot
            return None
        if slot.long or (given.value.casefold() in NOTHING and not given.entry):
            return None
        try:
            value = Value(given, slot, *self._patch(slot, given))
        except ValueError as error:
            self.refused[given] = str(error)
            return None
        many = slot.kind == "gear" and not slot.single
        first = self._seen.setdefault(
            (*map(label_key, slot.path), str(many * len(self._seen))), value
        )
        if first is value:
            return value
        if first.shown != value.shown:
            self.refused[given] = (
                f"{slot.label} is already {first.shown}, from {first.given.place}."
            )
        return None

    def _patch(self, slot: Slot, given: Given) -> tuple[Json, str]:
        text = given.value
        if slot is slots.PLAYER:
            if label_key(text) not in self.players:
                raise ValueError(
                    "No player of that name can be given it now. The GM can hand it over later, "
                    "with Edit → Played by on its sheet."
                )
            return nested(slot.path, self.players[label_key(text)]), text
        if slot.kind == "words":
            return nested(slot.path, " ".join(text.split())), text
        if slot.kind == "flag":
            return nested(slot.path, read_flag(text)), "yes" if read_flag(text) else "no"
        if slot.kind == "gear":
            entry = given.entry or self._entry(slot, text)
            if slot is slots.SPECIALITY and entry.get("trait"):
                entry = entry | {"trait": self.vocabulary.template.label(entry["trait"])}
            path = slot.path if slot.single else (*slot.path, self._new_key(slot))
            return nested(path, entry), text
        numbers = read_rating(text)
        if fault := self._fault(slot, given, numbers):
            raise ValueError(fault)
        if slot.kind == "track":
            left, most = (*numbers, slot.most)[:2]
            level = {"current": left, "max": None if most == slot.most else most}
            return nested(slot.path, level), f"{left} of {most}"
        if not slot.current:
            return nested(slot.path, numbers[0]), str(numbers[0])
        # What is left is never the greater, whichever way round they are written.
        left, most = min(numbers), max(numbers)
        shown = f"{left} of {most}" if left != most else str(most)
        return merged(nested(slot.path, most), nested(slot.current, left)), shown

    def _fault(self, slot: Slot, given: Given, numbers: tuple[int, ...]) -> str:
        first, *others = numbers
        if slot.hidden and first not in (0, self.vocabulary.blank.ratings().get(slot.trait)):
            return f"This campaign's sheet hides {slot.label}."
        if slot is slots.EXPERIENCE and (others or not 0 <= first <= MOST_EXPERIENCE):
            return "Give the unspent experience, as one number."
        if others and first > others[0] and not slot.current:
            return "Give one number." if slot.kind == "rating" else "The points left come first."
        if slot.kind == "track" and not others and first > slot.most:
            return f"{slot.label} holds {slot.most}. For a larger one, write {first} of {first}."
        return why_no_skill(self.vocabulary, given, numbers) if slot.new else ""

    def _new_key(self, slot: Slot) -> str:
        key = f"given-{len(self._seen):03}"
        while key in self.found.base.get(slot.path[0], ()):
            key += "-"
        return key

    def _entry(self, slot: Slot, text: str) -> Json:
        short = text[: limits.NAME]
        if slot.shelf is not None:
            return _from_catalogue(slot.shelf, slot.label, text)
        if slot in (slots.MERIT, slots.FLAW):
            rated = WITH_POINTS.fullmatch(short)
            points = {"name": rated[1], "points": abs(read_rating(rated[2])[0])} if rated else {}
            return {"name": text, "flaw": slot == slots.FLAW} | points
        if slot is slots.POSSESSION and (several := WITH_QUANTITY.fullmatch(short)):
            return {"name": several[1], "quantity": int(several[2])}
        if slot is slots.SPECIALITY and (parts := OF_A_TRAIT.fullmatch(short)):
            for trait, name in ((parts[1], parts[2] or parts[3]), (parts[2] or "", parts[1])):
                if isinstance(known := self.vocabulary.rated(trait), Slot) and not known.new:
                    return {"name": name, "trait": known.trait}
        return {slot.named_by: text}


def reason_of(refusal: BadInput) -> str:
    """A preview shows the cell beside it."""
    return refusal.reason if isinstance(refusal, Misfit) else refusal.message


def _from_catalogue(shelf: Json, noun: str, name: str) -> Json:
    entries, key = {label_key(entry["name"]): entry for entry in shelf.values()}, label_key(name)
    if entry := entries.get(key) or entries.get(key.removesuffix(" armour")):
        return dict(entry)
    hint = suggestion(name, (entry["name"] for entry in entries.values()))
    raise ValueError(f"The campaign's catalogue has no such {noun.lower()}.{hint}")
