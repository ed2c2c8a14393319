"""The preview's controls, and the choices that they send."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.access.viewers import Viewer
from characters.selectors import possible_owners
from rules.sheets.template import Kind
from rules.values.model import Json
from transfer.sheets.previews import Choices, Doubt, Draft, ImportPreview
from transfer.sheets.settling import KIND_OF
from transfer.sheets.vocabulary import ABOUT, Vocabulary
from web.bodies import parse_form

MOST_SHOWN = 200
WORDING = {
    "skill": "A skill of their own",
    "speciality": "A speciality",
    "note": "A note",
    "nothing": "Nothing: leave it out",
}
Options = list[tuple[str, str]]


@dataclass(frozen=True)
class DoubtRow:
    key: str
    doubt: Doubt
    value: str
    groups: list[tuple[str, Options]]


@dataclass(frozen=True)
class DraftRow:
    key: str
    draft: Draft


def _key(*parts: object) -> str:
    """A control outlasts redrawing for as long as what it is about stays the same."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=6).hexdigest()


def preview_context(viewer: Viewer, preview: ImportPreview, *, foes: bool) -> Json:
    vocabulary = Vocabulary(viewer.campaign, foes=foes)
    places: dict[Kind, list[str]] = {
        kind: [
            slot.label for slot in vocabulary.parts(kind) if slot.path[0] not in (ABOUT, "notes")
        ]
        for kind in KIND_OF.values()
    }
    rows = [
        DoubtRow(
            _key(each.label, each.may_be, each.read_as),
            each,
            _value(each),
            list(_groups(each, places)),
        )
        for each in preview.doubts
    ]
    owners = [each for each in possible_owners(viewer) if each.user_id != viewer.user.id]
    return {
        "preview": preview,
        "doubts": [row for row in rows if row.doubt.read_as is None],
        "guesses": [row for row in rows if row.doubt.read_as],
        "faults": [each for each in preview.unread if not each.label][:MOST_SHOWN],
        "drafts": [DraftRow(_key(each.name, each.as_read), each) for each in preview.drafts],
        "added": [
            part.name
            for kind in KIND_OF.values()
            for part in getattr(preview.template, kind).values()
        ],
        "seats": viewer.gm and not foes,
        "owners": [(each.user_id, each.user.name) for each in owners],
    }


def _value(doubt: Doubt) -> str:
    chosen = doubt.chosen
    return ":".join(filter(None, (chosen.means, chosen.name))) if chosen else ""


def _groups(doubt: Doubt, places: dict[Kind, list[str]]) -> Iterator[tuple[str, Options]]:
    plain = [
        (means, WORDING[means])
        for means in doubt.may_be
        if means in WORDING and means != doubt.read_as
    ]
    yield "", [("", WORDING.get(doubt.read_as or "", "Undecided: keep it in the notes")), *plain]
    kinds = [means for means in doubt.may_be if means in KIND_OF]
    if doubt.addable and kinds:
        yield "Add it to every sheet", [(means, f"A new {means}") for means in kinds]
    for means in kinds:
        if names := places[KIND_OF[means]]:
            yield f"It is the {means}", [(f"{means}:{name}", name) for name in names]


def choices_in(form: Json) -> str:
    """As the API takes them."""
    characters = [
        {name: value for name, value in each.items() if name != "take"}
        | {"skip": "take" not in each}
        for each in _rows(form, "characters")
    ]
    doubts = []
    for each in _rows(form, "doubts"):
        means, _, name = str(each.get("means", "")).partition(":")
        doubts += [{"label": each.get("label"), "means": means, "name": name or None}] * bool(means)
    return parse_form(Choices, {"characters": characters, "doubts": doubts}).model_dump_json()


def _rows(form: Json, name: str) -> list[Json]:
    rows = form.get(name)
    return (
        [each for each in rows.values() if isinstance(each, dict)] if isinstance(rows, dict) else []
    )
