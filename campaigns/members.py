"""Who is at the table, and in what role."""

from typing import Literal
from uuid import UUID

from django.utils import timezone
from pydantic import Field

from accounts.models import User
from campaigns.access.audience import to_all
from campaigns.access.viewers import Viewer, found
from campaigns.log.writing import moving
from campaigns.models import Member, Role, Undoer
from campaigns.services import delete_campaign
from rules.values.model import Model
from rules.values.refusals import NotNow

RoleName = Literal["player", "gm", "spectator"]


class MemberView(Model):
    id: UUID = Field(description="The user's id.")
    name: str
    role: str


class RoleChange(Model):
    role: RoleName


def a_role(role: str) -> str:
    return "a GM" if role == Role.GM else f"a {role}"


def _view(member: Member) -> MemberView:
    return MemberView(id=member.user_id, name=member.user.name, role=member.role)


def members_of(viewer: Viewer) -> list[MemberView]:
    """GMs, then players, then spectators."""
    return list(map(_view, viewer.campaign.seated().order_by("role", "user__folded_name")))


def member_of(viewer: Viewer, user_id: UUID) -> Member:
    return found(viewer.campaign.seated().filter(user=user_id).first())


def change_role(user: User, campaign_id: UUID, user_id: UUID, role: RoleName) -> MemberView:
    with moving(user, campaign_id, even_archived=True) as move:
        move.viewer.require_gm("change roles")
        member = member_of(move.viewer, user_id)
        if member.role != role:
            move.change(member, role=role)
            move.campaign.require_a_gm()
            move.say(to_all(f"{member} is now {a_role(role)}."))
            move.log("member")
        return _view(member)


def remove_member(user: User, campaign_id: UUID, user_id: UUID) -> None:
    """Removing oneself is leaving. Either way, their characters and their part of the log stay."""
    leaving = user_id == user.id
    with moving(user, campaign_id, even_archived=True) as move:
        if not leaving:
            move.viewer.require_gm("remove a member")
        member = member_of(move.viewer, user_id)
        move.change(member, removed=True)
        move.campaign.require_a_gm()
        if leaving:
            move.say(to_all(f"{member} left the campaign."))
            move.log("member", undoer=Undoer.NOBODY)
        else:
            Member.objects.filter(id=member.id).update(barred_at=timezone.now())
            move.say(to_all(f"{member} was removed from the campaign."))
            move.log("member")


def leave_every_campaign(user: User) -> None:
    """As their account is deleted. A campaign with nobody else in it goes too."""
    for seat in user.memberships.filter(removed=False).order_by("campaign"):
        with moving(user, seat.campaign_id, even_archived=True) as move:
            others = move.campaign.seated().exclude(user=user)
            if not others.exists():
                delete_campaign(user, seat.campaign_id)
            elif others.filter(role=Role.GM).exists():
                remove_member(user, seat.campaign_id, user.id)
            else:
                raise NotNow(
                    f"{user.name} is the only GM of “{move.campaign}”. "
                    "First make someone else its GM, or delete the campaign."
                )
