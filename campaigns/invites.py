"""Invite links, and joining by one."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from pydantic import Field

from accounts.lockout import may_try_code
from accounts.models import User
from accounts.tokens import require_whole_account
from campaigns.access.viewers import Viewer, found, viewer_of
from campaigns.log.writing import campaign_write
from campaigns.members import RoleName, a_role, member_of
from campaigns.models import Campaign, Invite, Member, Role, Undoer
from rules.values.model import Model
from rules.values.refusals import NotAllowed, NotFound, NotNow
from rules.visibility import to_all
from web.pages import public_link


class NewInvite(Model):
    role: RoleName = "player"
    days: int = Field(7, ge=1, le=365, description="How long it lasts.")


class InviteView(Model):
    code: str
    url: str
    role: str
    expires: datetime


def invite_view(request: HttpRequest, invite: Invite) -> InviteView:
    url = public_link(request, reverse("join", args=(invite.code,)))
    return InviteView(code=invite.code, url=url, role=invite.role, expires=invite.expires)


def _good() -> QuerySet[Invite]:
    """A GM who steps down or is removed can't come back through a link of their own."""
    return Invite.objects.filter(
        revoked=False, expires__gt=timezone.now(), maker__role=Role.GM, maker__removed=False
    )


def invites_of(viewer: Viewer) -> QuerySet[Invite]:
    viewer.require_gm("see the invites")
    return _good().filter(campaign=viewer.campaign).order_by("-created")


def create_invite(user: User, campaign_id: UUID, new: NewInvite) -> Invite:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("invite")
        return write.campaign.invites.create(
            maker=member_of(write.viewer, user.id),
            role=new.role,
            expires=timezone.now() + timedelta(new.days),
        )


def revoke_invite(user: User, code: str) -> None:
    invite = found(Invite.objects.filter(code=code).first())
    with campaign_write(user, invite.campaign_id, even_archived=True) as write:
        write.viewer.require_gm("revoke an invite")
        Invite.objects.filter(code=code).update(revoked=True)


def may_try(request: HttpRequest, code: str) -> bool:
    """A link that was once good is no guess, however often it is opened."""
    return may_try_code(request, right=Invite.objects.filter(code=code).exists())


def already_joined(user: User, code: str) -> UUID | None:
    """The invite's campaign, if this user is at its table."""
    memberships = user.memberships.filter(removed=False, campaign__invites__code=code)
    return memberships.values_list("campaign_id", flat=True).first()


def invite_for(code: str) -> Invite:
    invite = _good().filter(code=code).select_related("campaign", "maker__user").first()
    if invite is None:
        raise NotFound("This invite has expired, was revoked, or never was. Ask for a new link.")
    if invite.campaign.archived:
        raise NotNow("This campaign is archived, so nobody can join it.")
    return invite


@transaction.atomic
def accept_invite(user: User, code: str) -> Viewer:
    """Someone who is already at the table keeps their role."""
    require_whole_account(user, "join another")
    invite = invite_for(code)
    campaign = Campaign.objects.select_for_update(no_key=True).get(id=invite.campaign_id)
    member = campaign.members.filter(user=user).first() or Member(campaign=campaign, user=user)
    if member.role and not member.removed:
        return viewer_of(user, campaign.id)
    if member.barred_at and member.barred_at > invite.created:
        raise NotAllowed("You were removed after this invite was made. Ask a GM for a new link.")
    member.role, member.removed = invite.role, False
    member.save()
    with campaign_write(user, campaign.id) as write:
        write.say(to_all(f"{user.name} joined as {a_role(invite.role)}."))
        write.log("member", undoer=Undoer.NOBODY)
        return write.viewer
