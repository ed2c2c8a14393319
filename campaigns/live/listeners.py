"""Who has a stream open, and whether they may still listen."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import Token, User
from accounts.tokens import revoke_token
from campaigns.access.viewers import Viewer, viewers_of
from campaigns.live.hub import hub
from campaigns.models import Campaign, Member


@dataclass(eq=False)
class Listener:
    """A program, by its token, or a page, by its session."""

    user: User
    campaign: UUID
    last_event: int
    """The number of the last event that has been told to it, or passed over."""
    token: UUID | None = None
    session: str | None = None


def still_listening(listeners: Collection[Listener]) -> dict[Listener, Viewer]:
    """Those whose membership, account and credential are still good, each as a viewer."""
    memberships = Member.objects.filter(
        campaign__in={each.campaign for each in listeners},
        user__in={each.user.id for each in listeners},
        removed=False,
        user__is_active=True,
    )
    campaigns: dict[UUID, Campaign] = {}
    viewers = {}
    for membership in memberships.select_related("campaign", "user"):
        campaign = campaigns.setdefault(membership.campaign_id, membership.campaign)
        viewers[campaign.id, membership.user_id] = Viewer(
            membership.user, campaign, membership.role
        )
    good = _good_credentials(listeners)
    return {
        each: viewer
        for each in listeners
        if (viewer := viewers.get((each.campaign, each.user.id)))
        and (each.token or each.session) in good
        # A new password signs the other browsers out.
        and (each.token or viewer.user.password == each.user.password)
    }


def _good_credentials(listeners: Collection[Listener]) -> set[UUID | str]:
    good: set[UUID | str] = set()
    if tokens := {each.token for each in listeners if each.token}:
        found = Token.objects.filter(id__in=tokens).only("expires")
        good |= {token.id for token in found if not token.expired}
    if keys := {each.session for each in listeners if each.session}:
        sessions = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
        good |= set(sessions.values_list("pk", flat=True))
    return good


def revoke(user: User, token_id: UUID) -> None:
    """Revoke a token, and end its streams now and not at their next heartbeat."""
    revoke_token(user, token_id)
    for viewer in viewers_of(user):
        hub.announce(viewer.campaign.id)
