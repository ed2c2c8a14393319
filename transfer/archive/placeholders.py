"""The people named in an imported campaign, until its GM says who each of them is here."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Expression, JSONField, Q, TextField, Value
from django.db.models.functions import Cast, Replace
from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, found
from campaigns.log.writing import campaign_write
from campaigns.models import Campaign, Change, Undoer
from characters.models import Place
from rules.values.folding import sort_key
from rules.values.model import Model
from rules.values.refusals import BadInput
from rules.visibility import to_all
from transfer.archive.sections import CHANGES, EVENTS, SECTIONS

AT_ONCE = 500


class Placeholder(Model):
    id: UUID
    name: str
    characters: tuple[str, ...] = Field(description="The names of those that they played.")


class HandOver(Model):
    to: UUID = Field(description="The user id of a player or a GM of this campaign.")


def placeholder(campaign: Campaign, user_id: UUID, name: str) -> User:
    # No typed name folds to a leading space, so it takes nobody's name and can't sign in.
    user = User(id=user_id, name=name, folded_name=f" {user_id}", placeholder_in=campaign.id)
    user.is_active = False
    user.set_unusable_password()
    return user


def placeholders_of(viewer: Viewer) -> list[Placeholder]:
    """Those who played someone come first."""
    viewer.require_gm("see who has no seat yet")
    rows = User.with_placeholders.filter(placeholder_in=viewer.campaign.id).order_by("id")
    people = sorted(rows, key=lambda each: sort_key(each.name))
    cast = viewer.campaign.characters.filter(owner__in=people, deleted=False, place=Place.CAST)
    result = defaultdict(list)
    for owner, name in cast.order_by("created").values_list("owner", "name"):
        result[owner].append(name)
    views = (Placeholder(id=each.id, name=each.name, characters=result[each.id]) for each in people)
    return sorted(views, key=lambda each: not each.characters)


def hand_over(user: User, campaign_id: UUID, stand_in_id: UUID, handing: HandOver) -> None:
    """A member takes their characters, rolls, posts and whispers. It can't be undone."""
    with campaign_write(user, campaign_id, even_archived=True) as write:
        write.viewer.require_gm("hand a place over")
        gone = found(
            User.with_placeholders.filter(id=stand_in_id, placeholder_in=campaign_id).first()
        )
        member = write.campaign.playing().filter(user=handing.to).first()
        if member is None:
            raise BadInput("Only a player or a GM of this campaign can take a place.", field="to")
        _replace(write.campaign, gone.id, member.user_id)
        gone.delete()
        place = "their place again" if gone.name == member.user.name else f"{gone.name}'s place"
        write.say(to_all(f"{member} takes {place}."))
        write.log("member", undoer=Undoer.NOBODY)


def _replace(campaign: Campaign, old: UUID, new: UUID) -> None:
    for section in SECTIONS:
        for name, kind in section.references.items():
            if kind is User:
                section.rows_of(campaign).filter(**{name: old}).update(**{name: new})

    def within(field: str) -> Expression:
        text = Replace(Cast(field, TextField()), Value(str(old)), Value(str(new)))
        return Cast(text, JSONField())

    EVENTS.rows_of(campaign).filter(audience_index__contains=f"{old.hex}>").update(
        lines=within("lines"),
        audience_index=Replace(
            "audience_index", Value(old.hex), Value(new.hex), output_field=TextField()
        ),
    )
    campaign.pages.exclude(readers=[]).update(readers=within("readers"))
    campaign.scene_drafts.update(asides=within("asides"))
    naming_people = Q(path=["owner_id"]) | Q(path=["readers"]) | Q(path=["asides"])
    # By id: just after an import, PostgreSQL would plan a joined update for empty tables.
    ids = list(CHANGES.rows_of(campaign).filter(naming_people).values_list("id", flat=True))
    for start in range(0, len(ids), AT_ONCE):
        changes = Change.objects.filter(id__in=ids[start : start + AT_ONCE])
        changes.update(before=within("before"), after=within("after"))
