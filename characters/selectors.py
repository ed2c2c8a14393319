"""Characters as one viewer may see them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated
from uuid import UUID

from pydantic import Field, SerializeAsAny, create_model
from pydantic.json_schema import SkipJsonSchema

from accounts.models import User
from campaigns import snapshots
from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer, campaign_of, found, spectator_of, viewer_of
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Campaign, Member, Tracked, by_name
from campaigns.registry import AsOf
from characters.models import Character, Place, ProcedureRun, RunKind
from rules.sheets.sheet import Status
from rules.systems.registry import AnySystem, systems
from rules.values.model import Json, Model, Tone
from rules.values.refusals import NotAllowed, NotNow
from rules.visibility import Sight, sight, table_sight
from web.api.shapes import Shapes, per_system


class StatusSummary(Model):
    """All that players are told of a closed NPC's state."""

    condition: str
    tone: Tone
    out: bool


def _sheets_as_seen() -> Iterator[type[Model]]:
    for system in systems().values():
        fields = system.sheet.model_fields
        shared: Json = {k: (f.annotation, f) for k, f in fields.items() if k in system.shared}
        yield system.sheet
        yield create_model(f"Shared{system.sheet.__name__}", __base__=Model, **shared)


class CharacterView(Model):
    id: UUID
    campaign: UUID
    name: str
    portrait: UUID | None = Field(None, description="A picture's id.")
    editable: bool = Field(description="Whether this viewer edits it and rolls for it.")
    status: (
        Annotated[SerializeAsAny[Status], per_system(lambda each: each.status_type)] | StatusSummary
    )
    sheet: Annotated[Json, Shapes(_sheets_as_seen)] | None = secret(
        "Whole for the GM and the owner. Others get its shared parts."
    )
    owner: UUID | None = secret("For the GM: its player's user id.")
    npc: bool | None = secret("For the GM.")
    hidden: bool | None = secret("For the GM.")
    open: bool | None = secret("For the GM: whether players see this NPC's sheet and dice.")
    gm_notes: str | None = secret("For the GM.")
    offered: bool = Field(False, description="Whether a player may claim it.")
    in_party: SkipJsonSchema[bool] = Field(exclude=True)
    mine: SkipJsonSchema[bool] = Field(exclude=True)


def open_fights(viewer: Viewer) -> Iterable[ProcedureRun]:
    """Fetched only if it is read, and then once."""
    return viewer.campaign.runs.filter(kind=RunKind.ENCOUNTER, over=False, deleted=False)


def used_up(
    system: AnySystem, fights: Iterable[ProcedureRun], character_id: UUID
) -> list[tuple[str, Json]]:
    """The sheet actions, with their fields, that a fight has no more of for this character now."""
    encounter = system.encounter
    if encounter is None or not encounter.intercepts:
        return []
    states = (encounter.state.model_validate(fight.state) for fight in fights)
    return [each for state in states for each in encounter.used_up(state, str(character_id))]


def project_character(
    viewer: Viewer, character: Character, fights: Iterable[ProcedureRun] | None = None
) -> CharacterView:
    seen, system = sight(viewer, character), viewer.campaign.system
    sheet = character.read_sheet(viewer.campaign)
    status = system.status(sheet, viewer.campaign.house)
    shown: Json = {
        "status": StatusSummary(condition=status.condition, tone=status.tone, out=status.out)
    }
    if seen >= Sight.SHEET:
        if status.due:
            used = used_up(system, open_fights(viewer) if fights is None else fights, character.id)
            due = (each for each in status.due if (each.action, each.fields) not in used)
            status = status.but(due=tuple(due))
        only = None if seen >= Sight.OWN else system.shared
        shown |= {"status": status, "sheet": sheet.shown(only)}
    if seen == Sight.GM:
        shown["owner"] = character.owner_id
        shown |= {name: getattr(character, name) for name in ("npc", "hidden", "open", "gm_notes")}
    return CharacterView(
        id=character.id,
        campaign=character.campaign_id,
        name=character.name,
        portrait=character.portrait,
        editable=seen >= Sight.OWN,
        offered=character.on_offer,
        in_party=not character.npc,
        mine=character.player_id == viewer.user.id,
        **shown,
    )


def visible_characters(viewer: Viewer, place: Place = Place.CAST) -> list[Character]:
    return [row for row in characters_of(viewer.campaign, place=place) if sight(viewer, row)]


def characters_of(*campaigns: Campaign, place: Place = Place.CAST) -> list[Character]:
    """Hidden ones included."""

    def load() -> list[Character]:
        rows = Character.objects.filter(campaign__in=campaigns, deleted=False, place=place)
        return list(rows.order_by("npc", "created", "name"))

    return snapshots.shared(campaigns[0], place, load) if len(campaigns) == 1 else load()


def hidden_among(ids: Collection[UUID]) -> Iterable[Character]:
    return Character.objects.filter(id__in=ids, hidden=True).only("npc", "hidden", "open", "owner")


def party_of(viewer: Viewer) -> list[Character]:
    return [each for each in visible_characters(viewer) if not each.npc]


def living_party(viewer: Viewer) -> list[Character]:
    """Whom a form opens with, and whom a call asks if it names nobody."""
    return [each for each in party_of(viewer) if not each.is_dead(viewer.campaign)]


def whole_party(viewer: Viewer) -> list[Character]:
    """For a move that is meant for all of them who live."""
    if party := living_party(viewer):
        return party
    raise NotNow("There is nobody in the party yet.")


def controlled_by(viewer: Viewer) -> list[Character]:
    return [each for each in visible_characters(viewer) if sight(viewer, each) >= Sight.OWN]


def cast_of(viewer: Viewer, place: Place = Place.CAST) -> list[CharacterView]:
    fights = open_fights(viewer)
    return [project_character(viewer, row, fights) for row in visible_characters(viewer, place)]


def character_in(viewer: Viewer, character_id: UUID) -> Character:
    row = viewer.campaign.characters.filter(id=character_id, deleted=False).first()
    return found(row if row and sight(viewer, row) else None)


def character_for(user: User, character_id: UUID) -> tuple[Viewer, Character]:
    viewer = viewer_of(user, campaign_of(Character, character_id))
    return viewer, character_in(viewer, character_id)


def require_control(viewer: Viewer, character: Character) -> None:
    if sight(viewer, character) < Sight.OWN:
        raise NotAllowed(f"{character.name} is not yours to play.")


def controlled_in(viewer: Viewer, character_id: UUID) -> Character:
    character = character_in(viewer, character_id)
    require_control(viewer, character)
    return character


def roller_in(viewer: Viewer, character_id: UUID | None) -> Character | None:
    """Whom a roll is for. With no character, it is the viewer's own."""
    viewer.require_player("roll")
    return controlled_in(viewer, character_id) if character_id else None


@contextmanager
def writing_character(user: User, character_id: UUID) -> Iterator[tuple[CampaignWrite, Character]]:
    """A move by someone who controls this character."""
    with campaign_write(user, campaign_of(Character, character_id)) as write:
        yield write, controlled_in(write.viewer, character_id)


def possible_owners(viewer: Viewer, present: UUID | None = None) -> list[Member]:
    """With the `present` owner, who may have stopped playing."""
    if not viewer.gm:
        return []
    members = viewer.campaign.playing() | viewer.campaign.members.filter(user=present)
    return by_name(members)


def characters_seen(campaign: Campaign, rows: Sequence[Tracked], as_of: AsOf) -> list[object]:
    """What the table sees of each, and who sees more."""
    table = spectator_of(campaign)
    characters = (as_of(row) for row in rows if isinstance(row, Character))
    return [
        (each.player_id, project_character(table, each) if table_sight(each) else None)
        for each in characters
        if not each.deleted and (table_sight(each) or each.player_id)
    ]


def controlled_for(user: User, character_id: UUID) -> tuple[Viewer, Character]:
    viewer = viewer_of(user, campaign_of(Character, character_id))
    return viewer, controlled_in(viewer, character_id)
