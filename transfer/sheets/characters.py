"""One character out as a file. Characters in from such a file, from Foundry, text or a table."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Undoer
from characters.models import Character, LedgerEntry
from characters.recording import record_news
from characters.selectors import CharacterView, character_for, project_character, visible_characters
from characters.sheets.services import NewCharacter, add_character
from rules.sheets.template import KINDS
from rules.values import limits
from rules.values.direction import without_controls
from rules.values.folding import folded
from rules.values.model import Model, Name, parse
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.values.words import counted, listed
from transfer.downloads import Download
from transfer.sheets.drafts import Players
from transfer.sheets.givens import NOTHING, Found, FoundCharacter, Given
from transfer.sheets.previews import Draft, ImportPreview, Layout, Reading, Saving, Unread
from transfer.sheets.readers import foundry
from transfer.sheets.readers.character_file import (
    FORMAT,
    CharacterFile,
    read_character_file,
    template_for,
)
from transfer.sheets.readers.grids import Tab, is_workbook, text_of
from transfer.sheets.readers.layouts import Layouts
from transfer.sheets.readers.pasted import numbered, read_pasted
from transfer.sheets.readers.pieces import MOST_PIECES
from transfer.sheets.readers.ratings import NO
from transfer.sheets.readers.tables import givens_of, read_table
from transfer.sheets.settling import Settling, grow_template
from transfer.sheets.vocabulary import HIDDEN, NPC, Slot, Vocabulary, label_key
from web.bodies import read_json

MOST_CHARACTERS = 50
JSON_WITHIN = re.compile(r'^[\[ \t]{0,20}\{\s{0,20}"\w+": ?\S', re.MULTILINE)
NOT_ONE_OBJECT = "That is a list in JSON, or JSON with text before it. A file holds one character."
UNNAMED = "Unnamed"
NO_SHEET = "It needs a header with “Name”, or one character's traits beside their ratings."


class Arrival(Reading):
    name: Name | None = Field(None, description="For one character, in place of the name given.")
    owner: UUID | None = Field(None, description="For the GM: their player's user id.")
    npc: bool = Field(False, description="For the GM.")
    hidden: bool = Field(False, description="For the GM.")
    skip_namesakes: bool = Field(
        False,
        description="Skip all who are `already_here`, and not only those with the same ratings.",
    )


class SavedArrival(Arrival, Saving):
    pass


class ImportedCharacters(Model):
    characters: list[CharacterView]
    unread: tuple[Unread, ...] = Field(description="Each is kept in its sheet's notes.")
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """What would be saved. It is worked out before the campaign is locked."""

    preview: ImportPreview
    gm_notes: str = ""


def export_character(user: User, character_id: UUID) -> Download:
    viewer, row = character_for(user, character_id)
    seen = project_character(viewer, row)
    if seen.sheet is None:
        raise NotAllowed(f"{seen.name}'s sheet is the GM's to show.")
    # What the template has lost is still this character's.
    kept = {kind: row.sheet.get(kind, {}) | seen.sheet[kind] for kind in KINDS if seen.editable}
    sheet = seen.sheet | kept
    file = CharacterFile(
        format=FORMAT,
        version=1,
        system=viewer.campaign.system_key,
        sheet=sheet,
        template=template_for(sheet, viewer.campaign.template),
        experience=row.experience() if seen.editable else 0,
        **{name: getattr(seen, name) for name in ("name", "npc", "hidden", "gm_notes")},
    )
    text = json.dumps(file.stored(), ensure_ascii=False, indent=2) + "\n"
    return Download(seen.name, "json", text.encode())


def plan_import(viewer: Viewer, data: bytes, arrival: Arrival, *, lenient: bool = False) -> Plan:
    viewer.require_player("make a character")
    vocabulary = Vocabulary(viewer.campaign)
    found, file = _read(vocabulary, data, arrival.layout, gm=viewer.gm)
    _settle_names(found, arrival.name)
    if not viewer.gm:
        for each in found.characters:
            each.givens = list(map(_from_a_player, each.givens))
    here = [(folded(row.name), row.sheet) for row in visible_characters(viewer)]
    settling = Settling(viewer, vocabulary, arrival.chosen(), _players(viewer), lenient)

    def as_it_arrives(draft: Draft) -> Draft:
        namesakes = [sheet for name, sheet in here if name == folded(draft.name) != folded(UNNAMED)]
        # Importing a character's own file is a way to copy it.
        again = not file and any(
            vocabulary.ratings(each) == vocabulary.ratings(draft.sheet) for each in namesakes
        )
        return draft.but(
            owner=arrival.owner or draft.owner,
            npc=arrival.npc or draft.npc,
            hidden=arrival.hidden or draft.hidden,
            already_here=bool(namesakes),
            skipped=bool(namesakes) and (again or arrival.skip_namesakes),
        )

    preview = settling.preview(found, as_it_arrives)
    remarks = [remark for draft in preview.drafts for remark in _remarks(draft, gm=viewer.gm)]
    preview = preview.but(remarks=(*preview.remarks, *remarks))
    return Plan(preview, (file.gm_notes or "") if file and viewer.gm else "")


def _remarks(draft: Draft, *, gm: bool) -> list[str]:
    remarks = []
    if draft.already_here:
        outcome = "is left out" if draft.skipped else "this is a second one"
        remarks.append(f"{draft.name} is already here, and {outcome}.")
    if draft.experience and not (gm or draft.skipped):
        remarks.append(
            f"{draft.name}'s {draft.experience} unspent experience is for the GM to award."
        )
    return remarks


def _read(
    vocabulary: Vocabulary, data: bytes, layout: Layout | None, *, gm: bool
) -> tuple[Found, CharacterFile | None]:
    text = "" if is_workbook(data) else text_of(data)
    if not text.lstrip().startswith("{"):
        if JSON_WITHIN.search(text):
            raise BadInput(NOT_ONE_OBJECT)
        return _from_writing(vocabulary, data, text, layout), None
    try:
        fields = read_json(text)
    except BadInput as refusal:
        raise BadInput(refusal.message.replace("The body", "That"), field=refusal.field) from None
    if foundry.is_actor(fields):
        return foundry.read_actor(vocabulary, fields), None
    if fields.get("format") != FORMAT:
        said = f"A character's file has the “format” “{FORMAT}”, or is an actor from Foundry."
        raise BadInput(said, field="format")
    file = parse(CharacterFile, fields)
    return read_character_file(vocabulary, file, gm=gm), file


def _from_writing(vocabulary: Vocabulary, data: bytes, text: str, layout: Layout | None) -> Found:
    table = read_table(data, Layouts(vocabulary.is_title, layout))
    if not (table.headed or is_workbook(data)):
        return Found(read_pasted(vocabulary, numbered(text)))
    _check_count(len(table.records))
    if table.size() + sum(len(row.cells) for tab in table.others for row in tab.rows) > MOST_PIECES:
        raise BadInput(f"That holds more than {MOST_PIECES:,} values. Split it up.")
    found = Found(unread=table.unread)
    for row in table.records:
        givens = list(givens_of(vocabulary, row.place, row.cells))
        found.characters.append(FoundCharacter(row.place, row.name, givens))
    for tab in table.others:
        if characters := _on_a_tab(vocabulary, tab):
            found.characters += characters
        else:
            reason = f"This tab holds no character. {NO_SHEET}"
            found.unread.append(Unread(place=tab.rows[0].place, text=tab.title, reason=reason))
    if not (table.headed or found.characters):
        raise BadInput(f"The workbook holds no character. {NO_SHEET}")
    return found


def _on_a_tab(vocabulary: Vocabulary, tab: Tab) -> list[FoundCharacter]:
    """A sheet that is laid out as on paper. Without a `Name`, it is named after its tab."""
    lines = [(row.place, "\t".join(row.cells).replace("\n", " ")) for row in tab.rows]
    characters = read_pasted(vocabulary, lines)
    slots = [given.slot for each in characters for given in each.givens]
    named = any(label_key(cell) == "name" for row in tab.rows for cell in row.cells)
    if not any(
        isinstance(slot, Slot) and slot.numeric and (named or not slot.new) for slot in slots
    ):
        return []
    if not characters[0].name and not re.fullmatch(r"Sheet|[^\W\d]+\d+", tab.title):
        characters[0].name = tab.title
    return characters


def _check_count(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise BadInput(f"At most {MOST_CHARACTERS} characters come in at once, not {count}.")


def _settle_names(found: Found, given_name: str | None) -> None:
    """Each gets one, and of two with the same the second is left out."""
    _check_count(len(found.characters))
    if given_name and found.characters[1:]:
        names = listed([each.name[:40] or "one with no name" for each in found.characters])
        raise BadInput(f"That holds {names}, so leave the name blank.", field="name")
    kept: dict[str, FoundCharacter] = {}
    for each in found.characters:
        name = " ".join(without_controls(given_name or each.name).split())
        if len(name) > limits.NAME:
            raise BadInput(f"In {each.place}: a name has at most {limits.NAME} characters.")
        if not name:
            found.remarks.append("No name was found. Put it on the first line, or rename it later.")
            name = f"{UNNAMED} {len(kept) + 1}" if folded(UNNAMED) in kept else UNNAMED
        each.name = name
        if (first := kept.setdefault(folded(name), each)) is not each:
            reason = f"That name is in {first.place} too. This one is left out."
            found.unread.append(Unread(place=each.place, text=name, reason=reason))
    found.characters = list(kept.values())


def _from_a_player(given: Given) -> Given:
    if given.slot in (NPC, HIDDEN) and given.value.casefold() not in {*NO, *NOTHING}:
        return replace(given, slot="Only the GM makes an NPC or hides a character.")
    return given


def _players(viewer: Viewer) -> Players:
    """By a whole or a first name that only one person has. A player names only themselves."""
    users = [member.user for member in viewer.campaign.playing()]
    players: dict[str, str | None] = {"gm": None} if viewer.gm else {}
    for short in (True, False):
        keys = [label_key(user.name.split()[0] if short else user.name) for user in users]
        counts = Counter(keys)
        for key, user in zip(keys, users, strict=True):
            if counts[key] == 1 and user.id == viewer.user.id:
                players[key] = None
            elif counts[key] == 1 and viewer.gm:
                players[key] = str(user.id)
    return players


def save_import(user: User, campaign_id: UUID, plan: Plan, *, partial: bool) -> ImportedCharacters:
    """One event, so that one undo takes them all back."""
    preview = plan.preview
    preview.require_saveable(partial=partial)
    with campaign_write(user, campaign_id) as write:
        here = {folded(row.name) for row in visible_characters(write.viewer)} - {folded(UNNAMED)}
        for draft in preview.news:
            if folded(draft.name) in here and not draft.already_here:
                raise NotNow(f"{draft.name} is already here.")
        grew = grow_template(write, preview.template)
        rows = [_add(write, draft, plan.gm_notes) for draft in preview.news]
        # Players may read the title, and must not learn how many came in unseen.
        seen = sum(not row.hidden for row in rows) or len(rows)
        title = f"Importing {counted(seen, 'character')}"
        write.log("character", undoer=Undoer.GM if grew else Undoer.ACTOR, title=title)
        views = [project_character(write.viewer, row) for row in rows]
    return ImportedCharacters(characters=views, unread=preview.unread, remarks=preview.remarks)


def _add(write: CampaignWrite, draft: Draft, gm_notes: str) -> Character:
    fields = {name: getattr(draft, name) for name in ("name", "sheet", "owner", "npc", "hidden")}
    row = add_character(write, NewCharacter(**fields))
    if gm_notes:
        write.change(row, gm_notes=gm_notes)
    if draft.experience and write.viewer.gm:
        entry = {"points": draft.experience, "reason": "Brought along"}
        write.add(LedgerEntry(campaign=write.campaign, character=row, **entry))
    elif draft.experience:
        news = f"{row} brings {draft.experience} unspent experience, for the GM to award."
        record_news(write, row, news, private=True)
    return row
