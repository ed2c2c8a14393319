"""Changing a template: by a patch, by adding parts, or by loading another into it."""

from collections.abc import Collection, Iterable, Iterator, Sequence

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


def loading(
    template: SheetTemplate, other: SheetTemplate, built_in: Collection[str]
) -> tuple[Json, list[str]]:
    """The patch that adds another template to this one, and the traits that it has no place for."""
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
    return patch, sorted(set(foreign))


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
            if key in old and old[key].but(name=each.name) != each:
                yield f"Changed the terms of {each.name}."
    for name in sorted(before.labels.keys() | after.labels.keys()):
        if before.label(name) != after.label(name):
            yield f"{before.label(name)} is now called {after.label(name)}."
    if hidden := [after.label(name) for name in after.hidden if name not in before.hidden]:
        yield f"Hidden on the sheets: {listed(hidden)}."
    if shown := [after.label(name) for name in before.hidden if name not in after.hidden]:
        yield f"Back on the sheets: {listed(shown)}."
    if before.budget != after.budget:
        yield "Changed what a new character starts with."
