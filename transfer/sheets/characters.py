"""One character out as a file. Characters in from such a file, from text or from a table."""

import json
from functools import partial
from typing import Final, Literal
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.writing import campaign_write
from campaigns.models import Undoer
from characters.models import LedgerEntry
from characters.selectors import CharacterView, character_for, project_character
from characters.sheets.services import NewCharacter, add_character
from rules.values import limits
from rules.values.model import Json, Model, Name, Prose, parse
from rules.values.refusals import BadInput, NotAllowed
from rules.values.words import counted, listed
from transfer.decoding import as_text
from transfer.downloads import Download
from transfer.sheets.bestiary import Saving
from transfer.sheets.drafts import Draft, Drafting, ImportPreview, UnderstoodValue, Unread
from transfer.sheets.grids import is_workbook
from transfer.sheets.pasted import MOST_PIECES, Pasted, read_pasted
from transfer.sheets.tables import Spreadsheet, givens_of, is_column, read_table
from transfer.sheets.vocabulary import Vocabulary
from web.bodies import read_json

FORMAT: Final = "tenfold-character"
MOST_CHARACTERS = 50
# “Name”, and two titles that the sheet knows. With fewer, it is likelier a list of traits.
SURELY_A_HEADER = 23


class CharacterFile(Model):
    """A character by itself, with as much of it as its exporter may see."""

    format: Literal["tenfold-character"]
    version: Literal[1]
    system: Name
    name: Name
    sheet: Json
    experience: int = Field(0, ge=0, le=1_000_000, description="Unspent. Only a GM imports it.")
    npc: bool | None = secret("From and for a GM.")
    hidden: bool | None = secret("From and for a GM.")
    gm_notes: Prose | None = secret("From and for a GM.")


class Arrival(Model):
    name: Name | None = Field(None, description="For one character, in place of the name given.")
    owner: UUID | None = Field(None, description="For the GM: their player's user id.")
    npc: bool = Field(False, description="For the GM.")
    hidden: bool = Field(False, description="For the GM.")


class SavedArrival(Arrival, Saving):
    pass


class ImportedCharacters(Model):
    characters: list[CharacterView]
    unread: tuple[Unread, ...] = Field(description="Each is kept in its sheet's notes.")
    remarks: tuple[str, ...]


def export_character(user: User, character_id: UUID) -> Download:
    viewer, row = character_for(user, character_id)
    seen = project_character(viewer, row)
    if seen.sheet is None:
        raise NotAllowed(f"{seen.name}'s sheet is the GM's to show.")
    file = CharacterFile(
        format=FORMAT,
        version=1,
        system=viewer.campaign.system_key,
        experience=row.experience() if seen.editable else 0,
        **{name: getattr(seen, name) for name in ("name", "sheet", "npc", "hidden", "gm_notes")},
    )
    text = json.dumps(file.stored(), ensure_ascii=False, indent=2) + "\n"
    return Download(seen.name, "json", text.encode())


def _file_in(data: bytes) -> CharacterFile | None:
    text = "" if is_workbook(data) else as_text(data)
    if not text.lstrip().startswith("{"):
        return None
    fields = read_json(text)
    if fields.get("format") != FORMAT:
        raise BadInput(f"A character's file has the “format” “{FORMAT}”.", field="format")
    return parse(CharacterFile, fields)


def _from_file(viewer: Viewer, file: CharacterFile, arrival: Arrival) -> ImportPreview:
    system, vocabulary = viewer.campaign.system, Vocabulary(viewer.campaign)
    if file.system != system.key:
        said = (
            f"{file.name} is a character for “{file.system}”, and this table plays {system.name}."
        )
        raise BadInput(said, field="system")
    sheet = parse(system.sheet, file.sheet, within="sheet").stored()
    ratings = vocabulary.ratings(sheet).items()
    understood = tuple(
        UnderstoodValue(label=name, value=str(dots)) for name, dots in ratings if dots
    )
    remarks = ["This is an exported sheet, so all of it comes along."]
    if not viewer.gm and file.experience:
        remarks.append(f"Its {file.experience} unspent experience is for the GM to award.")
    draft = Draft(name=arrival.name or file.name, understood=understood, sheet=sheet)
    return ImportPreview(drafts=(draft,), remarks=remarks)


def _from_writing(viewer: Viewer, data: bytes, arrival: Arrival) -> ImportPreview:
    vocabulary = Vocabulary(viewer.campaign)
    table = read_table(data, partial(is_column, vocabulary), least=SURELY_A_HEADER)
    if table is None and is_workbook(data):
        raise BadInput("The workbook needs a header with “Name”, and a character to each row.")
    found = _rows(vocabulary, table) if table else read_pasted(vocabulary, as_text(data))
    _check_count(len(found))
    if arrival.name and found[1:]:
        names = listed([each.name[:40] or "one with no name" for each in found])
        raise BadInput(f"That holds {names}, so leave the name blank.", field="name")
    drafts, unread = [], table.unread if table else []
    for each in found:
        name = arrival.name or each.name
        if len(name) > limits.NAME:
            raise BadInput(f"In {each.place}: a name has at most {limits.NAME} characters.")
        drafting = Drafting(vocabulary)
        drafts.append(drafting.draft(name or "Unnamed", each.givens))
        unread += drafting.unread
    nameless = not (arrival.name or all(each.name for each in found))
    remarks = ["No name was found. Put it on the first line, or rename it later."] * nameless
    return ImportPreview(drafts=drafts, unread=unread, remarks=remarks)


def _rows(vocabulary: Vocabulary, table: Spreadsheet) -> list[Pasted]:
    _check_count(len(table.records))
    if table.size() > MOST_PIECES:
        raise BadInput(f"That holds more than {MOST_PIECES:,} values. Split it up.")
    return [
        Pasted(row.place, row.name, list(givens_of(vocabulary, row.place, row.cells)))
        for row in table.records
    ]


def _check_count(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise BadInput(f"At most {MOST_CHARACTERS} characters come in at once, not {count}.")


def preview_characters(viewer: Viewer, data: bytes, arrival: Arrival) -> ImportPreview:
    viewer.require_player("make a character")
    file = _file_in(data)
    return _from_file(viewer, file, arrival) if file else _from_writing(viewer, data, arrival)


def import_characters(
    user: User, campaign_id: UUID, data: bytes, arrival: SavedArrival
) -> ImportedCharacters:
    """One event, so that one undo takes them all back."""
    preview = preview_characters(viewer_of(user, campaign_id), data, arrival)
    preview.require_saveable(partial=arrival.partial)
    with campaign_write(user, campaign_id) as write:
        file = _file_in(data) if write.viewer.gm else None
        flags = {
            name: getattr(arrival, name) or bool(getattr(file, name, False))
            for name in ("npc", "hidden")
        }
        rows = [
            add_character(
                write, NewCharacter(name=each.name, sheet=each.sheet, owner=arrival.owner, **flags)
            )
            for each in preview.drafts
        ]
        if file:
            write.change(rows[0], gm_notes=file.gm_notes or "")
        if file and file.experience:
            entry = {"points": file.experience, "reason": "Brought along"}
            write.add(LedgerEntry(campaign=write.campaign, character=rows[0], **entry))
        title = f"Importing {counted(len(rows), 'character')}"
        write.log("character", undoer=Undoer.ACTOR, title=title)
        views = [project_character(write.viewer, row) for row in rows]
    return ImportedCharacters(characters=views, unread=preview.unread, remarks=preview.remarks)
