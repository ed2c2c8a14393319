"""Who is at the table, and in what role."""

from typing import Literal
from uuid import UUID

from django.utils import timezone
from pydantic import Field

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer, found
from campaigns.log.writing import campaign_write
from campaigns.models import Member, Role, Undoer, by_name
from campaigns.services import delete_campaign
from campaigns.snapshots import shared
from rules.values.model import Model
from rules.values.refusals import NotNow
from rules.visibility import to_all

RoleName = Literal["player", "gm", "spectator"]


class MemberView(Model):
    id: UUID = Field(description="The user's id.")
    name: str
    role: str


class RoleChange(Model):
    role: RoleName


class Removal(Model):
    revoke_invites: bool = Field(
        False, description="For a GM: revokes every invite link, as a new account could use one."
    )


def a_role(role: str) -> str:
    return "a GM" if role == Role.GM else f"a {role}"


def _view(member: Member) -> MemberView:
    return MemberView(id=member.user_id, name=member.user.name, role=member.role)


def members_of(viewer: Viewer) -> list[MemberView]:
    """GMs, then players, then spectators."""
    members = by_name(viewer.campaign.current_members())
    return [_view(each) for each in sorted(members, key=lambda each: each.role)]


def at_the_table(viewer: Viewer) -> list[Member]:
    """By name. The screens that follow a move share one loading."""
    return shared(viewer.campaign, "members", lambda: by_name(viewer.campaign.current_members()))


def member_of(viewer: Viewer, user_id: UUID) -> Member:
    return found(viewer.campaign.current_members().filter(user=user_id).first())


def change_role(user: User, campaign_id: UUID, user_id: UUID, role: RoleName) -> MemberView:
    with campaign_write(user, campaign_id, even_archived=True) as write:
        write.viewer.require_gm("change roles")
        member = member_of(write.viewer, user_id)
        if member.role != role:
            write.change(member, role=role)
            write.campaign.require_a_gm()
            write.say(to_all(f"{member} is now {a_role(role)}."))
            write.log("member")
        return _view(member)


def remove_member(
    user: User, campaign_id: UUID, user_id: UUID, *, revoke_invites: bool = False
) -> None:
    """Removing oneself is leaving. Their part of the log stays; the GM gets their characters."""
    leaving = user_id == user.id
    with campaign_write(user, campaign_id, even_archived=True) as write:
        if not leaving:
            write.viewer.require_gm("remove a member")
        member = member_of(write.viewer, user_id)
        write.change(member, removed=True)
        write.campaign.require_a_gm()
        if revoke_invites:
            write.viewer.require_gm("revoke an invite")
            write.campaign.invites.update(revoked=True)
        if leaving:
            write.say(to_all(f"{member} left the campaign."))
        else:
            Member.objects.filter(id=member.id).update(barred_at=timezone.now())
            write.say(to_all(f"{member} was removed from the campaign."))
        for react in registry.after_leaving:
            react(write, user_id)
        write.log("member", undoer=Undoer.NOBODY if leaving else Undoer.GM)


def leave_every_campaign(user: User) -> None:
    """As their account is deleted. A campaign with nobody else in it goes too."""
    for membership in user.memberships.filter(removed=False).order_by("campaign"):
        with campaign_write(user, membership.campaign_id, even_archived=True) as write:
            others = write.campaign.current_members().exclude(user=user)
            if not others.exists():
                delete_campaign(user, membership.campaign_id)
            elif others.filter(role=Role.GM).exists():
                remove_member(user, membership.campaign_id, user.id)
            else:
                raise NotNow(
                    f"{user.name} is the only GM of “{write.campaign}”. "
                    "First make someone else its GM, or delete the campaign."
                )
