"""Who is looking at a campaign. Loading it and authorising them are one step."""

from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar
from uuid import UUID

from cachetools import LRUCache, cached
from django.db import models
from django.db.models import QuerySet

from accounts.models import User
from accounts.scope import scope_of
from campaigns.models import Campaign, Member, Role
from rules.systems.registry import AnySystem
from rules.values.refusals import NotAllowed, NotFound
from web.api.routes import checking_etag
from web.problems import NOTHING_HERE

T = TypeVar("T")


@dataclass(frozen=True)
class Viewer:
    user: User
    campaign: Campaign
    role: str
    real_user: User | None = None
    """The GM who is looking through this member's eyes. Nothing may be written meanwhile."""

    @property
    def user_id(self) -> UUID:
        return self.user.id

    @property
    def gm(self) -> bool:
        return self.role == Role.GM

    @property
    def plays(self) -> bool:
        return self.role != Role.SPECTATOR

    @property
    def types_dice(self) -> bool:
        return self.gm or self.campaign.players_type_dice

    def require_gm(self, to: str) -> None:
        if not self.gm:
            raise NotAllowed(f"Only a GM can {to}.")

    def require_own_eyes(self) -> None:
        if self.real_user:
            raise NotAllowed(
                f"You are only viewing as {self.user.name}. Go back to the GM's view to act."
            )

    def require_player(self, to: str) -> None:
        if not self.plays:
            raise NotAllowed(f"A spectator can't {to}.")


def spectator_of(campaign: Campaign) -> Viewer:
    """A stranger, whom no whisper or private roll can be meant for."""
    return Viewer(User(), campaign, Role.SPECTATOR)


def found(thing: T | None) -> T:
    """What is absent and what is not this viewer's to see are refused in the same words."""
    if thing is None:
        raise NotFound(NOTHING_HERE)
    return thing


@cached(LRUCache(10_000), lock=Lock())
def campaign_of(model: type[models.Model], row_id: UUID) -> UUID:
    """The id of the campaign that a row belongs to. It is cached, as no row ever moves."""
    rows: QuerySet[Any] = model._default_manager.filter(pk=row_id)
    campaign_id: UUID = found(rows.values_list("campaign_id", flat=True).first())
    return campaign_id


_MEMBERSHIPS = Member.objects.filter(removed=False).select_related("campaign")


def _memberships(user: User) -> QuerySet[Member]:
    memberships = _MEMBERSHIPS.filter(user_id=user.id)
    only = scope_of(user).only_campaign
    return memberships.filter(campaign=only) if only else memberships


def viewer_of(user: User, campaign: UUID, *, lock: bool = False) -> Viewer:
    memberships = _memberships(user).filter(campaign=campaign)
    if lock or checking_etag.get():
        memberships = memberships.select_for_update(of=("campaign",), no_key=True)
    member = found(next(iter(memberships), None))
    if (viewing_as := scope_of(user).viewing_as) and member.role == Role.GM:
        others = member.campaign.current_members().exclude(role=Role.GM)
        if other := others.filter(id=viewing_as).first():
            return Viewer(other.user, member.campaign, other.role, real_user=user)
    return Viewer(user, member.campaign, member.role)


def viewers_of(user: User) -> list[Viewer]:
    """The user at each of their campaigns, the newest first."""
    memberships = _memberships(user).order_by("-campaign__created")
    return [Viewer(user, member.campaign, member.role) for member in memberships]


def system_for(user: User, campaign: UUID) -> AnySystem:
    """Its models give a request its types, before any service is called."""
    return viewer_of(user, campaign).campaign.system
