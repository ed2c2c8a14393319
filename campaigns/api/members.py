from uuid import UUID

from django.urls import path
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from accounts import lockout
from accounts.models import Token, User
from campaigns import invites, members
from campaigns.access.viewers import viewer_of
from campaigns.invites import InviteView, invite_view
from campaigns.members import MemberView
from campaigns.selectors import CampaignView, campaign_view
from rules.values.refusals import NotAllowed
from web.api.policies import RateThrottle
from web.api.routes import created, resource
from web.paging import Page, Paging, page_of


def list_members(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[MemberView]:
    return page_of(request, members.members_of(viewer_of(user, campaign_id)), query)


def change_role(
    user: User, campaign_id: UUID, user_id: UUID, body: members.RoleChange
) -> MemberView:
    """A campaign may have several GMs, and never none."""
    return members.change_role(user, campaign_id, user_id, body.role)


def remove_member(user: User, campaign_id: UUID, user_id: UUID, query: members.Removal) -> None:
    """A GM removes anyone. Anyone leaves, by their own id. Their characters pass to the GM."""
    members.remove_member(user, campaign_id, user_id, revoke_invites=query.revoke_invites)


def list_invites(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[InviteView]:
    """The invites that are still good, the newest first."""
    good = invites.invites_of(viewer_of(user, campaign_id))
    if isinstance(request.auth, Token) and request.auth.read_only:
        raise NotAllowed("A read-only token gets no invites, as a code is a way to write.")
    return page_of(request, [invite_view(request, each) for each in good], query, key="code")


def create_invite(
    request: Request, user: User, campaign_id: UUID, body: invites.NewInvite
) -> InviteView:
    """A link that any number of people can join by, until it expires or is revoked."""
    return invite_view(request, invites.create_invite(user, campaign_id, body))


def revoke_invite(user: User, code: str) -> None:
    invites.revoke_invite(user, code)


def accept_invite(user: User, code: str) -> CampaignView:
    """Join. Someone who is already at the table keeps their role."""
    return campaign_view(invites.accept_invite(user, code))


class InviteCodeThrottle(BaseThrottle):
    """It counts ahead of the handler, whose transaction a wrong code would roll back."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        return invites.may_try(request._request, view.kwargs["code"])

    def wait(self) -> int:
        return lockout.WAIT


CAMPAIGN = "campaigns/<uuid:campaign_id>/"
member = resource(patch=change_role, delete=remove_member)
campaign_invites = resource(get=list_invites, post=created(create_invite))
acceptance = resource(post=accept_invite, throttles=(RateThrottle, InviteCodeThrottle))

urlpatterns = [
    path(f"{CAMPAIGN}members/", resource(get=list_members), name="members"),
    path(f"{CAMPAIGN}members/<uuid:user_id>/", member, name="member"),
    path(f"{CAMPAIGN}invites/", campaign_invites, name="invites"),
    path("invites/<slug:code>/", resource(delete=revoke_invite), name="invite"),
    path("invites/<slug:code>/accept/", acceptance, name="accept_invite"),
]
