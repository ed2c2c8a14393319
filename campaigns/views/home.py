"""The home page: what waits on this person, and their campaigns."""

from collections import Counter

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns import services
from campaigns.access.viewers import viewers_of
from campaigns.inbox import under_way, waiting_on
from rules.systems.registry import systems
from web.bodies import read_form
from web.pages import done, submission


def home(request: SignedIn) -> HttpResponse:
    viewers = viewers_of(request.user)
    names = Counter(viewer.campaign.name for viewer in viewers)
    context = {
        "waiting": waiting_on(viewers),
        "under_way": under_way(viewers),
        "playing": [viewer for viewer in viewers if not viewer.campaign.archived],
        "archived": [viewer for viewer in viewers if viewer.campaign.archived],
        "shared_names": [name for name, count in names.items() if count > 1],
        "systems": systems().values(),
    }
    return render(request, "campaigns/home.html", context)


@submission
def create(request: SignedIn) -> HttpResponse:
    viewer = services.create_campaign(request.user, read_form(request, services.NewCampaign))
    return done(request, reverse("table", args=(viewer.campaign.id,)))
