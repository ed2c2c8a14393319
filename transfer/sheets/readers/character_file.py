"""Tenfold's own file of one character."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final, Literal

from pydantic import Field

from campaigns.access.audience import secret
from rules.sheets.editing import renamed
from rules.sheets.sheet import Sheet
from rules.sheets.template import KINDS, MOST, Kind, SheetTemplate, TemplateParts
from rules.values.model import Json, Model, Name, Prose, parse
from rules.values.refusals import BadInput
from transfer.sheets.givens import Found, FoundCharacter, Given
from transfer.sheets.previews import UnderstoodValue
from transfer.sheets.vocabulary import EXPERIENCE, HIDDEN, NO_PLACE, NPC, Vocabulary

FORMAT: Final = "tenfold-character"
PLACE = "the file"


class FileTemplate(TemplateParts):
    labels: dict[Name, Name] = Field(default_factory=dict)


class CharacterFile(Model):
    """A character by itself, with as much of it as its exporter may see."""

    format: Literal["tenfold-character"]
    version: Literal[1]
    system: Name
    name: Name
    sheet: Json
    template: FileTemplate | None = secret("What the ids and the names in `sheet` stand for.")
    experience: int = Field(0, ge=0, le=1_000_000, description="Unspent. Only a GM imports it.")
    npc: bool | None = secret("From and for a GM.")
    hidden: bool | None = secret("From and for a GM.")
    gm_notes: Prose | None = secret("From and for a GM.")


def template_for(sheet: Json, template: SheetTemplate) -> FileTemplate | None:
    """The parts that this sheet has values for."""
    parts = {
        kind: {
            key: each
            for key, each in (getattr(template.removed, kind) | getattr(template, kind)).items()
            if key in sheet.get(kind, ())
        }
        for kind in KINDS
    }
    used = FileTemplate(**parts, labels=template.labels)
    return None if used == FileTemplate() else used


def read_character_file(vocabulary: Vocabulary, file: CharacterFile, *, gm: bool) -> Found:
    system = vocabulary.system
    if file.system != system.key:
        said = (
            f"{file.name} is a character for “{file.system}”, and this table plays {system.name}."
        )
        raise BadInput(said, field="system")
    sheet: Sheet = parse(system.sheet, file.sheet, within="sheet")
    # Without one, its ids can only be this campaign's.
    theirs = file.template or template_for(file.sheet, vocabulary.template) or FileTemplate()
    givens = [given for kind in KINDS for given in _by_name(vocabulary, sheet, theirs, kind)]
    if file.experience:
        givens.append(Given(PLACE, "Experience", EXPERIENCE, str(file.experience)))
    flags = ((NPC, file.npc), (HIDDEN, file.hidden))
    givens += [Given(PLACE, slot.label, slot, "yes") for slot, on in flags if on and gm]
    ours = vocabulary.template.labels
    if lost := {shown: name for name, shown in theirs.labels.items() if ours.get(name) != shown}:
        sheet = renamed(sheet, {k: v for k, v in lost.items() if not sheet.joined(k)})
    base: Json = sheet.stored() | {kind: {} for kind in KINDS}
    givens += _costs(vocabulary, base, theirs)
    ratings = vocabulary.ratings(base).items()
    understood = [UnderstoodValue(label=name, value=str(dots)) for name, dots in ratings if dots]
    character = FoundCharacter(PLACE, file.name, givens, base, understood)
    return Found(
        [character], remarks=["This is an exported sheet, so its gear and notes come too."]
    )


def _by_name(
    vocabulary: Vocabulary, sheet: Sheet, theirs: FileTemplate, kind: Kind
) -> Iterator[Given]:
    for key, value in getattr(sheet, kind).items():
        part = getattr(theirs, kind).get(key)
        name, most = part.name if part else key, getattr(part, "max", 0)
        written = value
        if kind == "tracks":
            most = value.max or most or MOST
            unset = 0 if getattr(part, "kind", "") == "meter" else most
            written = f"{unset if value.current is None else min(value.current, most)} of {most}"
        if written:
            slot = vocabulary.part(kind, name) or NO_PLACE
            given = Given(PLACE, f"{name}: {written}", slot, str(written), name)
            yield replace(given, group=getattr(part, "group", ""), most=most)


def _costs(vocabulary: Vocabulary, base: Json, theirs: FileTemplate) -> Iterator[Given]:
    """An entry such as a spell names the tracks that it spends by their ids."""
    collections = (each for each in base.values() if isinstance(each, dict))
    for entry in (entry for each in collections for entry in each.values()):
        if not (isinstance(entry, dict) and (costs := entry.get("spend"))):
            continue
        entry["spend"] = {}
        for key, points in costs.items():
            name = theirs.tracks[key].name if key in theirs.tracks else key
            if (slot := vocabulary.part("tracks", name)) and slot.kind == "track":
                entry["spend"][slot.path[-1]] = points
            else:
                text = f"{entry['name']} costs {points} {name}"
                yield Given(PLACE, text, NO_PLACE, text)
