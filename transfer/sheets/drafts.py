"""A sheet as it was understood, and what was not. Nothing here is saved."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from rules.values import limits
from rules.values.model import Json, Model, merged, nested, parse, suggestion
from rules.values.refusals import BadInput, Misfit
from transfer.sheets.ratings import read_flag, read_rating
from transfer.sheets.vocabulary import Slot, Vocabulary, label_key

NOTHING = ("", "-", "–", "—", "none", "n/a")


class UnderstoodValue(Model):
    label: str
    value: str
    new: bool = Field(False, description="A skill that the system doesn't list.")


class Unread(Model):
    place: str = Field(description="As in “line 3” or “row 7”.")
    text: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place[:1].upper()}{self.place[1:]}, “{self.text[:80]}”: {self.reason}"


class Draft(Model):
    name: str
    understood: tuple[UnderstoodValue, ...]
    sheet: Json
    effect: Literal["adds", "replaces", "unchanged"] = "adds"


class ImportPreview(Model):
    drafts: tuple[Draft, ...]
    unread: tuple[Unread, ...] = Field((), description="What was not understood, and why.")
    remarks: tuple[str, ...] = ()

    @property
    def news(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.effect != "unchanged"]

    def require_saveable(self, *, partial: bool) -> None:
        if self.unread and not (partial and self.drafts):
            more = f" There are {len(self.unread) - 1} more." if self.unread[1:] else ""
            way = " Mend it, or pass partial=true to save the rest." if self.drafts else ""
            raise BadInput(f"{self.unread[0]}{more}{way}")
        if not self.drafts:
            raise BadInput("There is nothing in that to save.")


@dataclass(frozen=True)
class Given:
    """One value, with where it was written. A `slot` that is text says why it has none."""

    place: str
    text: str
    slot: Slot | str
    value: str = ""


@dataclass
class Drafting:
    vocabulary: Vocabulary
    base: Json = field(default_factory=dict)
    understood: list[UnderstoodValue] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)
    _seen: dict[str, Given] = field(default_factory=dict)

    def draft(self, name: str, givens: list[Given]) -> Draft:
        """What isn't understood is kept in the notes, so that nothing is lost."""
        read = [(given, each) for given in givens if (each := self._read(given))]
        # What is spent of a pool can be checked only once its size is known.
        read.sort(key=lambda pair: isinstance(s := pair[0].slot, Slot) and s.kind == "spent")
        sheet = self.base
        for _, (patch, _) in read:
            sheet = merged(sheet, patch)
        if self._fault(sheet):
            sheet = self._one_by_one(read)
        else:
            self.understood += (told for _, (_, told) in read)
        notes = "\n".join(dict.fromkeys(self._notes))
        if len(notes) > limits.TEXT:
            raise BadInput(f"{name} has more than the {limits.TEXT:,} characters that notes hold.")
        stored = parse(self.vocabulary.system.sheet, sheet | {"notes": notes}).stored()
        return Draft(name=name, understood=tuple(self.understood), sheet=stored)

    def _one_by_one(self, read: list[tuple[Given, tuple[Json, UnderstoodValue]]]) -> Json:
        sheet = self.base
        for given, (patch, told) in read:
            if fault := self._fault(tried := merged(sheet, patch)):
                self._refuse(given, fault)
            else:
                sheet = tried
                self.understood.append(told)
        return sheet

    def _fault(self, sheet: Json) -> str:
        try:
            parse(self.vocabulary.system.sheet, sheet)
        except BadInput as refusal:
            return reason_of(refusal)
        return ""

    def _refuse(self, given: Given, reason: str) -> None:
        self.unread.append(Unread(place=given.place, text=given.text[:500], reason=reason))
        self._notes.append(given.text)

    def _read(self, given: Given) -> tuple[Json, UnderstoodValue] | None:
        slot = given.slot
        if isinstance(slot, str):
            self._refuse(given, slot)
        elif slot.path == ("notes",):
            self._notes.append(given.value)
        elif given.value.casefold() not in NOTHING:
            try:
                patch, shown = _patch(slot, given.value, len(self._seen))
            except ValueError as error:
                self._refuse(given, str(error))
                return None
            many = slot.kind == "gear" and not slot.single
            key = label_key(f"{slot.label} {len(self._seen)}" if many else slot.label)
            first = self._seen.setdefault(key, given)
            if first is given:
                return patch, UnderstoodValue(label=slot.label, value=shown, new=slot.new)
            if first.value != given.value:
                self._refuse(given, f"{slot.label} is already {first.value}, from {first.place}.")
        return None


def reason_of(refusal: BadInput) -> str:
    """A preview shows the cell beside it."""
    return refusal.reason if isinstance(refusal, Misfit) else refusal.message


def _patch(slot: Slot, text: str, serial: int) -> tuple[Json, str]:
    if slot.kind == "words":
        return nested(slot.path, text), text
    if slot.kind == "flag":
        return nested(slot.path, read_flag(text)), "yes" if read_flag(text) else "no"
    if slot.kind == "gear":
        entry = _gear(slot, text)
        path = slot.path if slot.single else (*slot.path, f"given-{serial:03}")
        return nested(path, entry), entry["name"]
    numbers = read_rating(text)
    if not slot.current:
        if numbers[1:] and numbers[0] > numbers[1]:
            raise ValueError("Give one number.")
        return nested(slot.path, numbers[0]), str(numbers[0])
    # What is left is never the greater, whichever way round they are written.
    left, most = min(numbers), max(numbers)
    shown = f"{left} of {most}" if left != most else str(most)
    return merged(nested(slot.path, most), nested(slot.current, left)), shown


def _gear(slot: Slot, name: str) -> dict[str, Any]:
    if slot.shelf is None:
        return {"name": name}
    entries = {label_key(entry["name"]): entry for entry in slot.shelf.values()}
    if entry := entries.get(label_key(name)) or entries.get(
        label_key(name).removesuffix(" armour")
    ):
        return dict(entry)
    hint = suggestion(name, (entry["name"] for entry in entries.values()))
    raise ValueError(f"The campaign's catalogue has no such {slot.label.lower()}.{hint}")
