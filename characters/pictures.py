"""The pictures that characters hold: their portraits, and those in their notes."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F

from campaigns.access.viewers import Viewer
from campaigns.models import Embed, Picture
from characters.models import Character
from rules.visibility import Sight, sight

SIGHT_FIELDS = ("npc", "hidden", "open", "owner_id", "deleted")
FACE_FIELDS = ("name", "portrait", *SIGHT_FIELDS)
ROLLER = {f"roller_{name}": F(f"character__{name}") for name in FACE_FIELDS}
"""Not `select_related`, whose character would then be taken for a whole one."""


@dataclass(frozen=True)
class Face:
    """What `{% portrait %}` draws."""

    name: str
    picture: UUID | None


def _in_sight(viewer: Viewer, character: Character) -> bool:
    return not character.deleted and sight(viewer, character) > Sight.NOTHING


def face_of(viewer: Viewer, character: Character | None) -> Face | None:
    """For what a character did earlier. One who is hidden by now may have changed since."""
    if character and _in_sight(viewer, character):
        return Face(character.name, character.portrait)
    return None


def with_roller(roll: Any) -> Any:
    """Gives a roll that is annotated with `ROLLER` enough of its character for `face_of`."""
    if roll.character_id:
        values = {name: getattr(roll, f"roller_{name}") for name in FACE_FIELDS}
        roll.roller = Character(id=roll.character_id, **values)
    return roll


def portraits_of(viewer: Viewer, characters: Iterable[Character]) -> dict[str, UUID]:
    """By the character's id."""
    return {
        str(each.id): each.portrait
        for each in characters
        if each.portrait and _in_sight(viewer, each)
    }


def portraits_seen(viewer: Viewer, pictures: Collection[UUID]) -> Iterable[UUID]:
    portrayed = viewer.campaign.characters.filter(portrait__in=pictures)
    return portraits_of(viewer, portrayed.only("campaign", *FACE_FIELDS)).values()


def notes_read(viewer: Viewer, rows: Collection[UUID]) -> Iterator[tuple[UUID, str]]:
    needed = Sight.SHEET if "notes" in viewer.campaign.system.shared else Sight.OWN
    for character in viewer.campaign.characters.filter(id__in=rows, deleted=False):
        if sight(viewer, character) >= needed:
            yield character.id, character.sheet.get("notes", "")


def copy_embeds(original: Character, copy: Character) -> None:
    held = Embed.objects.filter(picture__campaign=original.campaign_id, row=original.id)
    Embed.objects.bulk_create(Embed(picture_id=each.picture_id, row=copy.id) for each in held)


def forget_portraits(picture: Picture) -> None:
    Character.objects.filter(campaign=picture.campaign_id, portrait=picture.id).update(
        portrait=None
    )
