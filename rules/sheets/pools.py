"""What a sheet adds to a pool, and what it pays for a roll."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from rules.dice.rolls import Term
from rules.sheets.modifiers import Modifier, Speciality, SpecialityRule
from rules.sheets.sheet import Sheet
from rules.sheets.template import by_name
from rules.values.folding import named
from rules.values.model import suggestion
from rules.values.refusals import BadInput, NotNow
from rules.values.words import listed

S = TypeVar("S", bound=Sheet)
Tickable = Modifier | Speciality


def _traits_of(entry: Tickable) -> tuple[str, ...]:
    return entry.traits if isinstance(entry, Modifier) else tuple(filter(None, [entry.trait]))


def _fits(sheet: Sheet, entry: Tickable, pool: Iterable[Term]) -> bool:
    wanted = _traits_of(entry)
    return not wanted or not {term.trait for term in pool}.isdisjoint(
        map(sheet.trait_named, wanted)
    )


def standing_terms(
    sheet: Sheet, pool: Sequence[Term], *, only_named: bool = False
) -> tuple[Term, ...]:
    """The modifiers that need no tick. Some rolls take only those that name their trait."""
    return tuple(
        modifier.term()
        for _, _, modifier in sheet.modifiers()
        if modifier.bears_on_rolls
        and not modifier.ticked
        and (modifier.traits or not only_named)
        and _fits(sheet, modifier, pool)
    )


def _entries(sheet: Sheet) -> Iterator[tuple[str, str, Tickable]]:
    yield from (("specialities", key, each) for key, each in by_name(sheet.specialities))
    yield from sheet.modifiers()


def tick_value(field: str, key: str) -> str:
    """What `using` takes for an entry. Two collections may share a key."""
    return key if field == "items" else f"{field}:{key}"


def ticks(sheet: Sheet, pool: Sequence[Term] | None = None) -> dict[str, str]:
    """The names of what a roller can tick, by value. With a pool, of what fits that."""
    return {
        tick_value(field, key): entry.name
        for field, key, entry in _entries(sheet)
        if (
            sheet.uses_specialities
            if isinstance(entry, Speciality)
            else entry.ticked and entry.bears_on_rolls
        )
        and (pool is None or _fits(sheet, entry, pool))
    }


def ticked_terms(
    sheet: Sheet, pool: Sequence[Term], using: Sequence[str], speciality: SpecialityRule
) -> tuple[Term, ...]:
    if not using:
        return ()
    entries = {tick_value(field, key): entry for field, key, entry in _entries(sheet)}
    values = {entry.name: value for value, entry in entries.items()}
    bare_keys = {key: tick_value(field, key) for field, key, _ in _entries(sheet)}
    terms: dict[str, Term] = {}
    for name in using:
        value = name if name in entries else bare_keys.get(name) or named(name, values)
        if value is None:
            hint = suggestion(name, values)
            raise BadInput(f"This sheet has no item or ability “{name}”.{hint}", field="using")
        entry = entries[value]
        if not _fits(sheet, entry, pool):
            traits = listed(_traits_of(entry), "or")
            raise BadInput(f"{entry.name} counts only on a roll of {traits}.", field="using")
        if isinstance(entry, Speciality):
            # However many fit, a roll gains by one.
            terms.setdefault("speciality", entry.term(speciality))
        elif entry.ticked and entry.bears_on_rolls:
            terms[value] = entry.term()
    return tuple(terms.values())


def paid(sheet: S, spend: Mapping[str, int]) -> S:
    for key, points in spend.items():
        sheet.template.require("tracks", key, f"spend.{key}")
        left, name = sheet.level(key)[0], sheet.template.tracks[key].name
        if points > left:
            amount = f"only {left}" if left else "no"
            raise NotNow(f"There is {amount} {name} left to spend.", field=f"spend.{key}")
        if points:
            sheet = sheet.at_level(key, left - points)
    return sheet


def cost_in_words(sheet: Sheet, spend: Mapping[str, int]) -> tuple[str, ...]:
    tracks = by_name(sheet.template.tracks)
    return tuple(f"{spend[key]} {track.name}" for key, track in tracks if spend.get(key))


def still_owed(sheet: Sheet, cost: Mapping[str, int]) -> dict[str, int]:
    """A stored cost, less any track that the template has lost since."""
    return {key: points for key, points in cost.items() if points and key in sheet.template.tracks}
