"""The campaign's lists of things to put on a sheet. Everyone reads them, and GMs edit."""

import secrets
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns import services
from campaigns.access.viewers import system_for, viewer_of
from campaigns.catalogue import add_supplied, catalogue_lists, supplied_entries
from rules.values.model import nested
from rules.values.words import listed
from web.bodies import form_data, with_types
from web.pages import done, submission


def catalogue(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    editing = viewer.gm and not viewer.campaign.archived
    lacking = supplied_entries(viewer.campaign).catalogue if editing else {}
    present = viewer.campaign.gear.stored()
    offered = [
        (each["name"], key in present[shelf])
        for shelf in lacking
        for key, each in lacking[shelf].items()
    ]
    context = {
        "viewer": viewer,
        "tab": "settings",
        "shelves": catalogue_lists(viewer.campaign),
        "editing": editing,
        "supplied": {
            "lists": listed(list(lacking)),
            "added": listed([name for name, there in offered if not there]),
            "replaced": listed([name for name, there in offered if there]),
        },
    }
    return render(request, "campaigns/catalogue.html", context)


@submission
def save(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    """Add an entry to `_shelf`, or change or `_remove` the one that `_entry` names."""
    form = request.POST
    place = (form.get("_shelf", ""), form.get("_entry") or secrets.token_hex(4))
    entry = None if "_remove" in form else form_data(form, keep_blanks=True)
    patch = with_types(system_for(request.user, campaign_id).catalogue, nested(place, entry))
    services.update_campaign(request.user, campaign_id, {"catalogue": patch})
    return done(request)


@submission
def supplied(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    add_supplied(request.user, campaign_id)
    return done(request)
