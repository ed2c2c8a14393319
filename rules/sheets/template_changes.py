"""Changing a template: by a patch, by adding parts, or by loading another into it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rules.sheets.template import (
    KINDS,
    CreationBudget,
    Kind,
    SheetTemplate,
    TemplateParts,
    by_name,
    id_for,
    key_named,
)
from rules.values import limits
from rules.values.folding import spelling
from rules.values.model import Json, Model, merged, parse
from rules.values.words import listed


def revised(
    template: SheetTemplate, patch: Json, built_in: Collection[str], groups: Iterable[str]
) -> SheetTemplate:
    """What the patch takes out is remembered, so that its name leads back to its ratings."""
    patch = {name: value for name, value in patch.items() if name != "removed"}
    if isinstance(labels := patch.get("labels"), dict):
        patch["labels"] = {spelling(name, built_in) or name: to for name, to in labels.items()}
    after = parse(SheetTemplate, merged(template.stored(), patch)).checked(built_in, groups)
    removed = {}
    for kind in KINDS:
        ever = getattr(template.removed, kind) | getattr(template, kind)
        gone = [(key, each) for key, each in ever.items() if key not in getattr(after, kind)]
        removed[kind] = dict(gone[-limits.ENTRIES :])
    return after.but(removed=TemplateParts(**removed))


def adding(template: SheetTemplate, kind: Kind, parts: Sequence[Json]) -> Json:
    """The patch that adds these. One that is there, or once was, keeps its id and other terms."""
    known = getattr(template.removed, kind) | getattr(template, kind)
    patch: Json = {}
    for part in parts:
        name = part["name"]
        key = key_named(getattr(template, kind), name) or key_named(known, name)
        earlier: Model | None = known.get(key)
        patch[key or id_for(name, {*known, *patch})] = (earlier.stored() if earlier else {}) | part
    return {kind: patch}


class Loading(NamedTuple):
    patch: Json
    foreign: list[str]
    """Traits to rename or hide that this system lacks."""
    clashes: list[str]
    """Names that are left out, as they already mean another trait."""


def _without_clashes(
    template: SheetTemplate, other: SheetTemplate, built_in: Collection[str]
) -> tuple[SheetTemplate, list[str]]:
    """A name that is taken here must not keep the rest out: Presence may be an attribute."""
    taken = [*built_in, *(trait.name for trait in template.traits.values())]
    labels, clashes = {}, []
    for name, shown in other.labels.items():
        ours = spelling(name, built_in)
        others = [*taken, *(to for each, to in template.labels.items() if each != ours)]
        if ours and spelling(shown, others) not in (None, ours):
            clashes.append(shown)
        else:
            labels[ours or name] = shown
    shown_here = (to for name, to in (template.labels | labels).items() if name in built_in)
    fixed = [*built_in, *shown_here]
    traits = {key: each for key, each in other.traits.items() if not spelling(each.name, fixed)}
    clashes += (each.name for key, each in other.traits.items() if key not in traits)
    return other.but(traits=traits, labels=labels), sorted(clashes)


def loading(template: SheetTemplate, other: SheetTemplate, built_in: Collection[str]) -> Loading:
    """The patch that adds another template to this one, and what it has no place for."""
    other, clashes = _without_clashes(template, other, built_in)
    patch: Json = {}
    for kind in KINDS:
        patch[kind] = {}
        taken = {*getattr(template.removed, kind), *getattr(template, kind)}
        for key, part in by_name(getattr(other, kind)):
            ((ours, values),) = adding(template, kind, [part.stored()])[kind].items()
            # A new part keeps its id if it can, as programs and character files know that.
            free = key if key not in taken | patch[kind].keys() else None
            new = free or id_for(part.name, taken | patch[kind].keys())
            patch[kind][ours if ours in taken else new] = values
    foreign = [name for name in (*other.labels, *other.hidden) if not spelling(name, built_in)]
    patch["labels"] = {name: to for name, to in other.labels.items() if name not in foreign}
    patch["hidden"] = [*template.hidden, *(name for name in other.hidden if name not in foreign)]
    if other.budget != CreationBudget():
        patch["budget"] = other.budget.stored()
    return Loading(patch, sorted(set(foreign)), clashes)


def _changed_terms(before: Model, after: Model) -> Iterator[str]:
    for name, field in type(after).model_fields.items():
        was, now = getattr(before, name), getattr(after, name)
        if name == "shown" and was != now:
            yield f"{'now' if now else 'no longer'} on the party panel and in fights"
        elif name != "name" and was != now:
            yield f"{(field.title or name).lower()} {was} → {now}"


def in_words(before: SheetTemplate, after: SheetTemplate) -> Iterator[str]:
    for kind in KINDS:
        old, new = getattr(before, kind), getattr(after, kind)
        if added := [each.name for key, each in by_name(new) if key not in old]:
            yield f"Every sheet gains {listed(added)}."
        if gone := [each.name for key, each in by_name(old) if key not in new]:
            yield f"Taken off the sheets: {listed(gone)}."
        for key, each in by_name(new):
            if key in old and old[key].name != each.name:
                yield f"{old[key].name} is now called {each.name}."
            if key in old and (terms := list(_changed_terms(old[key], each))):
                yield f"{each.name}: {', '.join(terms)}."
    for name in sorted(before.labels.keys() | after.labels.keys()):
        if before.label(name) != after.label(name):
            yield f"{before.label(name)} is now called {after.label(name)}."
    if hidden := [after.label(name) for name in after.hidden if name not in before.hidden]:
        yield f"Hidden on the sheets: {listed(hidden)}."
    if shown := [after.label(name) for name in before.hidden if name not in after.hidden]:
        yield f"Back on the sheets: {listed(shown)}."
    if before.budget != after.budget:
        yield "Changed what a new character starts with."
