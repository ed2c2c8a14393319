"""An untrusted file, cut into records that have new ids. Only one is parsed at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

import msgspec
from django.db import models
from pydantic import ValidationError

from accounts.models import User
from campaigns.log.patches import DamagedPatch, inflated
from campaigns.models import Campaign, Picture
from characters.models import Roll
from characters.recording import roll_id
from rules.values.model import M, parse, suggestion
from rules.values.refusals import BadInput, Refusal
from transfer.archive.records import FORMAT, MOST_PEOPLE, VERSION, CampaignFile, ChangeRecord
from transfer.archive.sections import SECTIONS
from transfer.decoding import as_utf8
from web.bodies import DEPTH, TOO_DEEP, json_number
from web.problems import MB

LARGEST_FILE = 100 * MB
LARGEST_RECORD = 16 * MB
LARGEST_UNPACKED = 2 * LARGEST_FILE
LARGEST_NUMBER = 10**9
AN_ID = re.compile(rb"[0-9a-fA-F]{8}(?:(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{24})")
OTHER_FORMATS = {
    "tenfold-view": "This is a player's export, which has too little to play on from. Ask a GM.",
    "tenfold-character": "This file holds one character. Import it under Characters.",
}


class Head(msgspec.Struct):
    format: str = ""
    version: float = 0


class Named(msgspec.Struct):
    id: UUID
    name: str = ""
    role: str | None = None
    key: str = ""


class Acted(msgspec.Struct):
    actor: UUID | None = None


class Linking(msgspec.Struct):
    """A record with no id of its own still names a row, so a list of zeros isn't even split."""

    row: UUID = msgspec.field(name="event")


class RollLinking(msgspec.Struct):
    row: UUID = msgspec.field(name="roll")


class PlayLinking(msgspec.Struct):
    row: UUID = msgspec.field(name="play")


class PictureLinking(msgspec.Struct):
    row: UUID = msgspec.field(name="picture")


LINKS: dict[str, Any] = {
    "changes": list[Linking],
    "post_rolls": list[RollLinking],
    "post_plays": list[PlayLinking],
    "embeds": list[PictureLinking],
}


@contextmanager
def at(place: str) -> Iterator[None]:
    """A refusal inside names this place in the file."""
    try:
        yield
    except Refusal as refusal:
        field = f"{place}.{refusal.field}" if refusal.field else place
        raise BadInput(f"In “{place}”: {refusal.message}", field=field) from None


def _decoded(text: bytes | msgspec.Raw, shape: Any, place: str = "") -> Any:
    try:
        return msgspec.json.Decoder(shape, float_hook=json_number).decode(text)
    except RecursionError:
        raise BadInput(TOO_DEEP) from None
    except msgspec.ValidationError as error:
        reason = str(error)[:300].replace("`$", f"`{place}").replace("`.", "`")
        raise BadInput(f"Check “{place or 'the file'}”: {reason}.", field=place or None) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadInput(f"The file is not whole JSON in UTF-8: {error}.") from None


def _parts(data: bytes) -> dict[str, msgspec.Raw]:
    head = _decoded(data, Head)
    if head.format != FORMAT:
        unknown = f"This is not a campaign's file, whose “format” is “{FORMAT}”."
        raise BadInput(OTHER_FORMATS.get(head.format, unknown), field="format")
    if head.version != VERSION:
        advice = " Update Tenfold to import it." if head.version > VERSION else ""
        said = f"The file is of version {head.version:g}, and this install reads {VERSION}."
        raise BadInput(said + advice, field="version")
    parts: dict[str, msgspec.Raw] = _decoded(data, dict[str, msgspec.Raw])
    for name in parts:
        if name not in CampaignFile.model_fields:
            hint = suggestion(name, CampaignFile.model_fields)
            raise BadInput(f"There is no section “{name[:80]}”.{hint}", field=name[:80])
    if "campaign" not in parts:
        raise BadInput("“campaign” is required.", field="campaign")
    return parts


def check_storable(value: object, largest: int = LARGEST_NUMBER, depth: int = 2) -> None:
    if isinstance(value, dict | list):
        if depth >= DEPTH:
            raise BadInput(TOO_DEEP)
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            if item and not (isinstance(item, str) and "\x00" not in item):
                check_storable(item, largest, depth + 1)
    elif isinstance(value, str) and "\x00" in value:
        raise BadInput("Text can't hold a NUL.")
    elif isinstance(value, int | float) and abs(value) > largest:
        raise BadInput(f"A number here is at most {largest:,}.")


class Reading:
    """Every id in the file gets a new one, wherever it stands: in a field, a fight or a link.

    So a file can be imported twice, and can name nothing that is already on this install.
    """

    def __init__(self, data: bytes, importer: User) -> None:
        self._parts = _parts(as_utf8(data))
        self._new: dict[bytes, bytes] = {}
        self._unpacked_bytes = 0
        self.kinds: dict[UUID, type[models.Model]] = {}
        """What each new id stands for."""
        self.old_ids: dict[UUID, UUID] = {}
        """Of the pictures, by their new ones. An archive's files go by the old."""
        self.campaign_id = uuid4()
        campaign = _decoded(self._parts["campaign"], Named, "campaign")
        self._rename(campaign.id, self.campaign_id, Campaign, "campaign")
        self._rename_people(importer)
        self._rename_rows()
        self.unlisted = self._rename_unlisted_actors()
        """The new ids of people who acted in the log, but aren't among the file's `people`."""

    def _listed(self, name: str, shape: Any) -> list[Any]:
        return _decoded(self._parts[name], shape, name) if name in self._parts else []

    def _rename(self, old: UUID, new: UUID, kind: type[models.Model], place: str) -> None:
        if old.hex.encode() in self._new or new in self.kinds:
            raise BadInput(f"In “{place}”: {old} repeats another record.", field=place)
        self._new[old.hex.encode()] = new.hex.encode()
        self._new[str(old).encode()] = str(new).encode()
        self.kinds[new] = kind
        if kind is Picture:
            self.old_ids[new] = old

    def _rename_people(self, importer: User) -> None:
        """The importer is who they were, if they had this account or were a GM of this name."""
        people = self._listed("people", list[Named])
        if len(people) > MOST_PEOPLE:
            raise BadInput(f"A file names at most {MOST_PEOPLE:,} people.", field="people")
        same = [each for each in people if each.id == importer.id] or [
            each for each in people if (each.name, each.role) == (importer.name, "gm")
        ]
        for person in people:
            new = importer.id if same and person is same[0] else uuid4()
            self._rename(person.id, new, User, "people")

    def _rename_rows(self) -> None:
        for section in SECTIONS:
            rows = self._listed(section.name, LINKS.get(section.name, list[Named]))
            if section.name in LINKS:
                continue
            # New ids sort as the old ones did, since ties are broken by them.
            rows.sort(key=lambda row: row.id)
            for row, new in zip(rows, sorted(uuid4() for _ in rows), strict=True):
                if section.model is Roll and row.key:
                    new = roll_id(self.campaign_id, self._renamed(row.key.encode()).decode())
                self._rename(row.id, new, section.model, section.name)

    def _rename_unlisted_actors(self) -> list[UUID]:
        """The first release left out whoever had deleted their account."""
        actors = {each.actor for each in self._listed("events", list[Acted]) if each.actor}
        unlisted = {old: uuid4() for old in actors if old.hex.encode() not in self._new}
        if len(unlisted) > MOST_PEOPLE:
            raise BadInput(f"A file names at most {MOST_PEOPLE:,} people.", field="events")
        for old, new in unlisted.items():
            self._rename(old, new, User, "events")
        return list(unlisted.values())

    def _renamed(self, text: bytes) -> bytes:
        return AN_ID.sub(lambda old: self._new.get(old[0].lower(), old[0]), text)

    def _record(self, raw: msgspec.Raw, model: type[M]) -> M:
        if len(raw) > LARGEST_RECORD:
            raise BadInput(f"One record holds at most {LARGEST_RECORD // MB} MB.")
        data = _decoded(self._renamed(bytes(raw)), Any)
        if model is ChangeRecord and isinstance(data, dict) and isinstance(data.get("patch"), str):
            data["patch"] = self._unpacked(data["patch"])
        check_storable(data)
        try:
            return model.model_validate_json(msgspec.json.encode(data), strict=True)
        except ValidationError:
            return parse(model, data)  # Slower, but it words the refusal.

    def _unpacked(self, patch: str) -> Any:
        """So that the ids inside it are renamed, and it is checked like any other value."""
        try:
            text = inflated(patch)
        except DamagedPatch:
            raise BadInput("That patch is damaged.", field="patch") from None
        self._unpacked_bytes += len(text)
        if self._unpacked_bytes > LARGEST_UNPACKED:
            most = LARGEST_UNPACKED // MB
            raise BadInput(f"A file's patches unpack to at most {most} MB.", field="patch")
        return _decoded(self._renamed(text), dict[str, Any] | list[Any], "patch")

    def one(self, name: str, model: type[M]) -> M:
        with at(name):
            return self._record(self._parts[name], model)

    def each(self, name: str, model: type[M]) -> Iterator[tuple[str, M, int]]:
        """Each record of a section, between its place and its size."""
        for number, raw in enumerate(self._listed(name, list[msgspec.Raw])):
            with at(place := f"{name}.{number}"):
                record = self._record(raw, model)
            yield place, record, len(raw)
