"""Encounters planned ahead. Players learn nothing of them, not even that there are any."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.log.writing import CampaignWrite, campaign_write
from combat import services
from combat.lineups import (
    NOBODY_PICKED,
    Lineup,
    NewEncounter,
    characters_in,
    chosen_sides,
    stat_blocks_in,
)
from combat.models import Prepared
from combat.selectors import EncounterView
from rules.procedures.encounters.state import Side
from rules.values.model import Model
from rules.values.refusals import BadInput
from rules.visibility import to_gms

SIDE_NOTES = {"party": " (ally)", "neutral": " (neutral)", "foes": ""}


class PreparedView(Model):
    id: UUID
    name: str
    summary: str
    lineup: Lineup
    ambush: bool
    surprised: Side | None


def prepared_in(viewer: Viewer) -> list[PreparedView]:
    viewer.require_gm("see prepared encounters")
    rows = viewer.campaign.prepared.filter(deleted=False).order_by("created")
    names = _names(viewer)
    return [_project(row, names) for row in rows]


def _names(viewer: Viewer) -> dict[str, str]:
    characters = viewer.campaign.characters.filter(deleted=False).values_list("id", "name")
    starters = {name: name for name in viewer.campaign.system.starters}
    return starters | {str(key): name for key, name in characters}


def _project(row: Prepared, names: dict[str, str]) -> PreparedView:
    new = NewEncounter.model_validate(row.lineup)
    lineup = Lineup(**{name: getattr(new, name) for name in Lineup.model_fields})
    parts = [
        *(["the party"] if lineup.party else []),
        *(
            names[str(each)] + SIDE_NOTES[lineup.sides.get(each, "foes")]
            for each in lineup.characters
            if str(each) in names
        ),
        *(
            f"{each.count} × {names.get(each.name, 'a deleted foe')}{SIDE_NOTES[each.side]}"
            for each in lineup.foes
        ),
    ]
    return PreparedView(
        id=row.id,
        name=row.name,
        summary=", ".join(parts),
        lineup=lineup,
        ambush=new.ambush,
        surprised=new.surprised,
    )


def prepare(
    user: User, campaign_id: UUID, new: NewEncounter, instead_of: UUID | None = None
) -> PreparedView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("prepare an encounter")
        if not new.name:
            raise BadInput("Give it a name, to find it by later.", field="name")
        characters = characters_in(write.campaign, new)
        if not (characters or new.party or new.foes):
            raise BadInput(NOBODY_PICKED, field="characters")
        chosen_sides(new, characters)
        groups = stat_blocks_in(write, new)
        foes = tuple(group.but(name=entry.id, stat_block=None) for entry, group in groups)
        lineup = new.but(foes=foes).model_dump(mode="json", exclude={"name"})
        row = Prepared(campaign=write.campaign, name=new.name, lineup=lineup)
        write.add(row)
        old = instead_of and write.campaign.prepared.filter(id=instead_of, deleted=False).first()
        if old:
            write.change(old, deleted=True)
        write.say(to_gms(f"“{row.name}” is prepared{' anew' if old else ''}."))
        write.log("prepared", title=f"Preparing {row.name}")
        return _project(row, _names(write.viewer))


@contextmanager
def _using(user: User, prepared_id: UUID) -> Iterator[tuple[CampaignWrite, Prepared]]:
    with campaign_write(user, campaign_of(Prepared, prepared_id)) as write:
        row = write.campaign.prepared.filter(id=prepared_id, deleted=False).first()
        yield write, found(row if write.viewer.gm else None)


def start_prepared(user: User, prepared_id: UUID) -> EncounterView:
    """It stays prepared, for another time. Whoever has been deleted since is left out."""
    with _using(user, prepared_id) as (write, row):
        new, names = NewEncounter(name=row.name, **row.lineup), _names(write.viewer)
        remaining = new.but(
            characters=tuple(each for each in new.characters if str(each) in names),
            foes=tuple(each for each in new.foes if each.name in names),
        )
        present = {each.id for each in characters_in(write.campaign, remaining)}
        sides = {key: side for key, side in new.sides.items() if key in present}
        return services.start(write, remaining.but(sides=sides))


def delete_prepared(user: User, prepared_id: UUID) -> None:
    with _using(user, prepared_id) as (write, row):
        write.change(row, deleted=True)
        write.say(to_gms(f"“{row.name}” is no longer prepared."))
        write.log("prepared", title=f"Deleting {row.name}")
