"""The Settings tab: the members for everyone, and the rest for GMs."""

from urllib.parse import urlsplit
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns import invites, members, services, viewing_as
from campaigns.access.viewers import system_for, viewer_of
from campaigns.catalogue import catalogue_lists
from campaigns.models import Role
from campaigns.selectors import campaign_view
from rules.values.folding import folded
from rules.values.refusals import BadInput
from web.bodies import form_data, read_form, text_origins, with_types
from web.pages import done, public_link, submission

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def settings(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    good = invites.invites_of(viewer) if viewer.gm else ()
    context = {
        "viewer": viewer,
        "campaign": campaign_view(viewer),
        "members": members.members_of(viewer),
        "roles": Role.choices,
        "invites": [invites.invite_view(request, each) for each in good],
        "only_here": urlsplit(public_link(request, "/")).hostname in LOOPBACK,
        "shelves": catalogue_lists(viewer.campaign),
    }
    return render(request, "campaigns/settings.html", context)


@submission
def change(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    system = system_for(request.user, campaign_id)
    patch = with_types(services.CampaignSettings, form_data(request.POST, keep_blanks=True))
    for name, model in (("house_rules", system.house_rules), ("catalogue", system.catalogue)):
        if name in patch:
            patch[name] = with_types(model, patch[name])
    services.update_campaign(request.user, campaign_id, patch, text_origins(request.POST))
    return done(request)


@submission
def delete(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_gm("delete the campaign")
    name = viewer.campaign.name
    if folded(request.POST.get("confirm", "")) != folded(name):
        raise BadInput(f"To delete it for good, type its name: {name}", field="confirm")
    services.delete_campaign(request.user, campaign_id)
    messages.success(request, f"Deleted {name}.")
    return done(request, "/")


@submission
def invite(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    invites.create_invite(request.user, campaign_id, read_form(request, invites.NewInvite))
    return done(request)


@submission
def revoke_invite(request: SignedIn, code: str) -> HttpResponse:
    invites.revoke_invite(request.user, code)
    return done(request)


@submission
def change_role(request: SignedIn, campaign_id: UUID, user_id: UUID) -> HttpResponse:
    role = read_form(request, members.RoleChange).role
    members.change_role(request.user, campaign_id, user_id, role)
    return done(request)


@submission
def remove_member(request: SignedIn, campaign_id: UUID, user_id: UUID) -> HttpResponse:
    revoke = read_form(request, members.Removal).revoke_invites
    members.remove_member(request.user, campaign_id, user_id, revoke_invites=revoke)
    return done(request, "/" if user_id == request.user.id else None)


@submission
def view_as(request: SignedIn, campaign_id: UUID, user_id: UUID) -> HttpResponse:
    viewing_as.start(request, campaign_id, user_id)
    return done(request, reverse("table", args=(campaign_id,)))


@submission
def view_as_myself(request: SignedIn) -> HttpResponse:
    viewing_as.stop(request)
    return done(request)
