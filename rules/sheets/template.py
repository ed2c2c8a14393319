"""A campaign's template: what its GM adds to every sheet, renames or hides."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Annotated, Literal, Protocol, Self, TypeVar

from pydantic import Field

from rules.values import limits
from rules.values.folding import folded, sort_key, spelling
from rules.values.model import Json, Key, Model, Name, merged, suggestion
from rules.values.refusals import BadInput

MOST = 100
Amount = Annotated[int, Field(ge=0, le=MOST)]
E = TypeVar("E")
Entries = Annotated[dict[Key, E], Field(max_length=limits.ENTRIES)]
"""A collection keyed by id, so that two people's edits merge."""
Kind = Literal["traits", "tracks", "fields"]
KINDS: tuple[Kind, ...] = ("traits", "tracks", "fields")


class TemplateTrait(Model):
    """Rated in dots, and rolled like any other."""

    name: Name
    group: Name = Field("Other traits", description="A heading of the sheet, or a new one.")
    max: int = Field(5, ge=1, le=MOST, title="Maximum")
    start: Amount = Field(0, title="A new character starts at")
    price: Amount = Field(2, description="Experience for a dot: this × the present rating.")
    first_price: Amount = Field(3, title="Price of the first dot")


class TemplateTrack(Model):
    """Points that come and go in play."""

    name: Name
    max: int = Field(10, ge=1, le=MOST, title="Maximum")
    kind: Literal["pool", "meter"] = Field(
        "pool", description="A pool starts full, and is spent and refilled. A meter starts empty."
    )
    shown: bool = Field(True, title="Show it on the party panel and in fights")


class TemplateField(Model):
    """A line of text."""

    name: Name


class GroupBudget(Model):
    dots: Amount = Field(0, title="Starting dots")
    price: Amount = Field(2, title="Free points for each dot beyond")


class CreationBudget(Model):
    """What a new character starts with. The guide counts against it, and never blocks."""

    attributes: tuple[Amount, ...] = Field(
        (6, 4, 3), min_length=3, max_length=3, description="Dots for the three groups."
    )
    abilities: tuple[Amount, ...] = Field(
        (11, 7, 4), min_length=3, max_length=3, description="Dots for the three groups."
    )
    free_points: Amount = 15
    groups: dict[Name, GroupBudget] = Field(
        default_factory=dict, max_length=limits.ENTRIES, description="By a group's name."
    )


class TemplateParts(Model):
    traits: Entries[TemplateTrait] = Field(default_factory=dict)
    tracks: Entries[TemplateTrack] = Field(default_factory=dict)
    fields: Entries[TemplateField] = Field(default_factory=dict)


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def by_name(entries: Mapping[str, N]) -> list[tuple[str, N]]:
    return sorted(entries.items(), key=lambda entry: (sort_key(entry[1].name), entry[0]))


def key_named(entries: Mapping[str, Named], name: str) -> str | None:
    wanted = folded(name)
    return next((key for key, each in entries.items() if folded(each.name) == wanted), None)


def id_for(name: str, taken: Collection[str] = ()) -> str:
    """An id that a program can guess from the name."""
    stem = "-".join(re.findall("[a-z0-9]+", folded(name)))[:60] or "part"
    return next(key for n in count(1) if (key := f"{stem}-{n}" if n > 1 else stem) not in taken)


class SheetTemplate(TemplateParts):
    labels: dict[Name, Name] = Field(
        default_factory=dict,
        max_length=limits.ENTRIES,
        description="From a built-in trait's name to the name shown.",
    )
    hidden: tuple[Name, ...] = Field(
        (), max_length=limits.ENTRIES, description="Built-in traits that pages leave out."
    )
    budget: CreationBudget = CreationBudget()
    removed: TemplateParts = Field(
        TemplateParts(), description="What was taken out, kept by the server so that it can return."
    )

    def label(self, trait: str) -> str:
        return self.labels.get(trait, trait)

    @property
    def pools(self) -> dict[str, TemplateTrack]:
        return {key: track for key, track in by_name(self.tracks) if track.kind == "pool"}

    def starting(self, sheet: Json) -> Json:
        """A new character's values, with the starting dots of each trait that they leave out."""
        dots = {key: min(each.start, each.max) for key, each in self.traits.items() if each.start}
        return merged({"traits": dots}, sheet) if dots else sheet

    def groups(self) -> dict[str, list[tuple[str, TemplateTrait]]]:
        """Its traits by group, both in the order of their names."""
        groups: dict[str, list[tuple[str, TemplateTrait]]] = {}
        for key, trait in by_name(self.traits):
            groups.setdefault(spelling(trait.group, groups) or trait.group, []).append((key, trait))
        return {name: groups[name] for name in sorted(groups, key=sort_key)}

    def names(self) -> dict[str, dict[str, str]]:
        """By id, for a form that has a field for each."""
        kinds = {kind: getattr(self, kind) for kind in (*KINDS, "pools")}
        return {
            kind: {key: each.name for key, each in by_name(entries)}
            for kind, entries in kinds.items()
        }

    def require(self, kind: Kind, key: str, field: str) -> None:
        entries = getattr(self, kind)
        if key not in entries:
            named = key_named(entries, key)
            hint = f" Its id is “{named}”." if named else suggestion(key, entries)
            raise BadInput(
                f"This campaign's sheet has no {kind[:-1]} with the id “{key}”.{hint}", field=field
            )

    def checked(self, built_in: Collection[str], groups: Iterable[str] = ()) -> Self:
        """With the system's spellings, once no name could mean two things."""
        labels = {_built_in(name, built_in, "labels"): shown for name, shown in self.labels.items()}
        labels = {name: shown for name, shown in labels.items() if shown != name}
        hidden = {_built_in(name, built_in, "hidden") for name in self.hidden}
        renamed = [
            (f"labels.{n}", shown) for n, shown in labels.items() if folded(shown) != folded(n)
        ]
        _distinct([*(("", name) for name in built_in), *renamed, *self._named("traits")], "trait")
        _distinct(self._named("tracks"), "track")
        _distinct(self._named("fields"), "field")
        known = list(groups)
        traits = {}
        for key, trait in self.traits.items():
            known.append(group := spelling(trait.group, known) or trait.group)
            traits[key] = trait.but(group=group)
        budgets = {
            spelling(name, known) or name: each
            for name, each in self.budget.groups.items()
            if each != GroupBudget()
        }
        budget = self.budget.but(groups=budgets)
        return self.but(traits=traits, labels=labels, hidden=tuple(sorted(hidden)), budget=budget)

    def _named(self, kind: Kind) -> list[tuple[str, str]]:
        return [(f"{kind}.{key}.name", each.name) for key, each in getattr(self, kind).items()]


def _built_in(name: str, built_in: Collection[str], field: str) -> str:
    if known := spelling(name, built_in):
        return known
    hint = suggestion(name, built_in)
    raise BadInput(f"There is no built-in trait “{name}”.{hint}", field=field)


def _distinct(names: Iterable[tuple[str, str]], noun: str) -> None:
    taken: dict[str, str] = {}
    for field, name in names:
        if (form := folded(name)) in taken:
            raise BadInput(f"The sheet already has a {noun} called {taken[form]}.", field=field)
        taken[form] = name


NO_TEMPLATE = SheetTemplate()
