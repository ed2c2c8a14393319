"""Turns a file's records into rows, refusing whatever play could not have left behind.

A state can fit its schema and still make no sense, as when a blow waits on someone who is not in
the fight. Only the rules can tell, so they are asked what pages will ask, and tell by failing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Annotated, Any
from uuid import UUID

from django.db import models
from pydantic import RootModel

from accounts.models import User
from campaigns import registry
from campaigns.access.audience import derived_from
from campaigns.log.patches import packed
from campaigns.log.undo import DAMAGED
from campaigns.log.writing import CampaignWrite
from campaigns.models import Tracked
from characters.models import Character, Place, ProcedureRun, Standing
from characters.procedures.loading import LoadedRun, load_runs, procedure_of
from combat.lineups import NewEncounter
from rules.dice.rolls import RollResult
from rules.dice.throwing import ServerDice
from rules.sheets.experience import Advance
from rules.sheets.template import SheetTemplate
from rules.systems.registry import AnySystem, system_named
from rules.values import limits
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, NotNow, Refusal
from rules.visibility import LogLine, Permissions
from scenes.posts.answers import StoredAnswer
from transfer.archive import records
from transfer.archive.reading import check_storable
from transfer.archive.sections import BY_MODEL, Section

LARGEST_IN_PLAY = 100_000
NEVER_CHANGED = {"id", "system", "kind", "key", "lines", "redraws", "at", "created"}


class Validator:
    """It takes the records in the order of `SECTIONS`."""

    def __init__(self, campaign: records.CampaignRecord, kinds: dict[UUID, type[models.Model]]):
        self.campaign_id, self.kinds = campaign.id, kinds
        self.system = system_named(campaign.system)
        self.events: set[UUID] = set()
        self.posts: Counter[UUID] = Counter()
        self.run_kinds: dict[UUID, str] = {}
        self.last_state: dict[UUID, object] = {}
        self.linked: set[object] = set()

    def row(self, section: Section, record: Model) -> models.Model:
        for name, kind in section.references.items():
            self._require(getattr(record, name), kind, name)
        row_id = getattr(record, "id", self.campaign_id)
        if "id" in section.columns:
            self._require(row_id, section.model, "id")
        values = {
            column: self._stored(section, row_id, name, getattr(record, name))
            for name, column in section.columns.items()
        }
        if section.scope == "campaign":
            values["campaign_id"] = self.campaign_id
        return section.model(**values, **self._whole(record))

    def _require(self, row_id: UUID | None, kind: type[models.Model], field: str) -> None:
        if row_id is not None and self.kinds.get(row_id) is not kind:
            noun = "person" if kind is User else kind._meta.verbose_name
            raise BadInput(f"“{field}” names no {noun} in this file.", field=field)

    def _stored(self, section: Section, row_id: UUID, name: str, value: Any) -> Any:
        """A field as it is stored. What a JSON field may hold depends on the system."""
        system = self.system
        match section.name, name:
            case "campaign", "house_rules":
                parse(system.house_rules, value, within=name)
            case "campaign", "catalogue":
                parse(system.catalogue, value, within=name)
            case "campaign", "sheet_template":
                parse(SheetTemplate, value, within=name).checked(system.built_in)
            case "characters", "sheet":
                return parse(system.sheet, value, within=name).stored()
            case "plays", "kind":
                self.run_kinds[row_id] = value
            case "plays", "state":
                self._check_state(row_id, value)
            case "prepared", "lineup":
                for character in parse(NewEncounter, value, within=name).characters:
                    self._require(character, Character, name)
            case "experience_rules", "prices":
                parse(system.prices or Model, value, within=name)
            case "ledger", "advance" if value is not None:
                if not 0 < len(parse(Advance, value, within=name).path) < 8:
                    raise BadInput("A purchase needs the path of a trait.", field="advance.path")
            case "scene_drafts", "asides":
                return [aside.stored() for aside in value]
            case "scenes" | "scene_drafts", "elsewhere" | "nudged":
                for character in value:
                    self._require(character, Character, name)
                return [str(character) for character in value]
            case "pages", "readers":
                for reader in value:
                    self._require(reader, User, name)
                return [str(reader) for reader in value]
            case "events", "lines":
                return [self._line(line) for line in value]
            case "rolls", "result":
                validate_roll(system, parse(RollResult, value, within=name))
            case "rolls", "request" if value is not None:
                parse(system.roll_request, value, within=name)
            case "changes", "patch" if value is not None:
                return packed(value)
            case "plans", "answer":
                check_storable(value, LARGEST_IN_PLAY)
                parse(StoredAnswer, value, within=name)
        return value

    def _check_state(self, run_id: UUID, value: Json) -> None:
        # One move's `after` is the next one's `before`.
        if self.last_state.get(run_id) == value:
            return
        for member in _members(self.system, self.run_kinds[run_id], value):
            self._require(member, Character, "state")
        self.last_state = {run_id: value}

    def _line(self, line: LogLine) -> Json:
        for reader in line.readers:
            self._require(reader, User, "lines.readers")
        for character in line.about:
            self._require(character, Character, "lines.about")
        if line.attached and line.attached[0] not in registry.attachments:
            raise BadInput("A line can't show that kind of thing.", field="lines.attached")
        return line.model_dump(mode="json", exclude_defaults=True)

    def _whole(self, record: Model) -> Json:
        """Check what spans several fields, and give the fields that follow from the rest."""
        match record:
            case records.CharacterRecord(place=Place.BESTIARY) if not (
                record.npc and record.hidden
            ):
                raise BadInput("A stat block is a hidden NPC.", field="place")
            case records.LedgerRecord(standing=Standing.PENDING, advance=None):
                raise BadInput("A pending purchase needs its “advance”.", field="advance")
            case records.ExperienceRulesRecord():
                self._link(self.campaign_id, "A campaign has one set of experience rules.")
            case records.PostRollRecord():
                self._link(record.roll, "A roll belongs to one post.")
            case records.PostPlayRecord():
                self._link(record.play, "A play belongs to one post.")
            case records.EmbedRecord():
                self._link((record.picture, record.row), "It repeats another embed.")
            case records.PostRecord():
                self.posts[record.scene] += 1
                return {"number": self.posts[record.scene]}
            case records.EventRecord():
                return self._event(record)
            case records.ChangeRecord():
                return self._change(record)
        return {}

    def _link(self, row_id: object, refusal: str) -> None:
        if row_id in self.linked:
            raise BadInput(refusal)
        self.linked.add(row_id)

    def _event(self, event: records.EventRecord) -> Json:
        if event.undoes and event.undoes not in self.events:
            raise BadInput("An undo comes after what it takes back.", field="undoes")
        self.events.add(event.id)
        return {"number": len(self.events), **derived_from(event.lines)}

    def _change(self, change: records.ChangeRecord) -> Json:
        """An undo stores `before` as it stands, so it is held to the rules of its field."""
        kind = self.kinds.get(change.row, User)
        if kind is User:
            raise BadInput("“row” names nothing in this file that can change.", field="row")
        section = BY_MODEL[kind]
        column, *keys = change.path
        name = _changeable(section).get(column)
        if name is None or (keys and column not in getattr(kind, "merging", ())):
            raise BadInput(f"No move changes that in “{section.name}”.", field="path")
        if change.patch is not None:
            _check_patch(change, kind)
            return {"model": section.label}
        # A part of a sheet means little alone. An undo checks the whole that it would make.
        for side, slot in () if keys else (("before", change.before), ("after", change.after)):
            if not slot:
                raise BadInput(f"“{side}” needs a value.", field=side)
            value = parse(_field_of(section.record, name), slot[0], within=side).root
            if name in section.references:
                self._require(value, section.references[name], side)
            self._stored(section, change.row, name, value)
        return {"model": section.label}


def _members(system: AnySystem, kind: str, state: Json) -> set[UUID]:
    check_storable(state, LARGEST_IN_PLAY)
    procedure = procedure_of(system, kind)
    members = set(procedure.members(parse(procedure.state, state, within="state")))
    if len(members) > limits.COMBATANTS:
        raise BadInput(f"At most {limits.COMBATANTS} take part in a play.", field="state")
    return set(map(_an_id, members))


def _check_patch(change: records.ChangeRecord, kind: type[models.Model]) -> None:
    """What it makes of a value shows only in the undo, which checks that."""
    column, *keys = change.path
    if change.before or change.after:
        raise BadInput("A change has a patch or its values, not both.", field="patch")
    text = isinstance(kind._meta.get_field(column), models.TextField)
    if not (text or keys or column in getattr(kind, "patched", ())):
        raise BadInput("Only a play's state or a long text has a patch.", field="patch")


def _an_id(text: str) -> UUID:
    """In its one spelling, as a run looks its cast up by text."""
    try:
        if str(UUID(text)) == text:
            return UUID(text)
    except ValueError:
        pass
    raise BadInput(f"“{text[:80]}” is not a character's id.", field="state")


@cache
def _changeable(section: Section) -> dict[str, str]:
    """Of the fields that hold an id, only an owner ever changes."""
    fixed = NEVER_CHANGED | (section.references.keys() - {"owner"})
    return {column: name for name, column in section.columns.items() if name not in fixed}


@cache
def _field_of(record: type[Model], name: str) -> type[RootModel[Any]]:
    field = record.model_fields[name]
    annotated: Any = Annotated
    shape: Any = (
        annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    )
    model: Any = RootModel.__class_getitem__(shape)
    return model  # type: ignore[no-any-return]


@contextmanager
def _or_refuse(refusal: Refusal) -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        raise refusal from failure


def validate_roll(system: AnySystem, roll: RollResult) -> None:
    if len(roll.marks) != len(roll.faces) or not 0 <= roll.rerolled <= len(roll.faces):
        raise BadInput("A roll's faces, marks and re-rolls don't match.", field="result")
    if len(roll.faces) > 2 * limits.DICE_WITH_REROLLS:
        raise BadInput("A roll has too many dice.", field="result.faces")
    with _or_refuse(BadInput(f"That is no roll of {system.name}.", field="result")):
        system.partial_result(roll)
        for amendment in system.amendments:
            with suppress(Refusal):
                system.amend(amendment.name, system.sheet(), roll)


def validate_run(run: LoadedRun) -> None:
    procedure, game = run.procedure, run.game("validation")
    party = frozenset(str(row.id) for row in run.characters if not row.npc)
    with _or_refuse(BadInput("No play could have come to that state.", field="state")):
        procedure.waiting(game)
        for perms in (Permissions(gm=True), Permissions(), Permissions(plays=party)):
            procedure.amendments(game, perms)
            if procedure.shown(game, perms):
                procedure.view(game, perms).model_dump_json()
        if not (run.row.over or run.row.deleted):
            procedure.sync_cast(game, ServerDice())


def after_undo(write: CampaignWrite, rows: Sequence[Tracked]) -> None:
    """An import validates each row as it stands. Its earlier states wait until they are wanted."""
    campaign = write.campaign
    with _or_refuse(NotNow(DAMAGED)):
        for row in rows:
            _check_texts(row)
        runs = [row for row in rows if isinstance(row, ProcedureRun)]
        for row in runs:
            members = _members(campaign.system, row.kind, row.state)
            if campaign.characters.filter(id__in=members).count() < len(members):
                raise BadInput("It names a character who isn't of this campaign.")
        for run in load_runs([campaign], [row for row in runs if not row.deleted]):
            validate_run(run)


def _check_texts(row: Tracked) -> None:
    if section := BY_MODEL.get(type(row)):
        for column, name in _changeable(section).items():
            if isinstance(row._meta.get_field(column), models.TextField):
                parse(_field_of(section.record, name), getattr(row, column))
