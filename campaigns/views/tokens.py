"""One's API tokens. The page is here because a token can be limited to a campaign."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from pydantic import Field

from accounts.models import SignedIn
from accounts.tokens import issue_token
from campaigns.access.viewers import viewer_of, viewers_of
from campaigns.live import listeners
from rules.values.model import Model, Name
from web.bodies import read_form
from web.pages import done, submission


class NewToken(Model):
    label: Name
    read_only: bool = False
    only_campaign: UUID | None = None
    days: int | None = Field(None, ge=1, le=3650)


@never_cache
def tokens(request: SignedIn) -> HttpResponse:
    """Making one is no `submission`, which would store the answer and the secret in it."""
    user, secret = request.user, None
    if request.method == "POST":
        new = read_form(request, NewToken)
        if new.only_campaign:
            viewer_of(user, new.only_campaign)
        secret = issue_token(user, **dict(new))
    campaigns = {viewer.campaign.id: viewer.campaign.name for viewer in viewers_of(user)}
    made = [
        (token, token.only_campaign and campaigns.get(token.only_campaign))
        for token in user.tokens.order_by("-created")
    ]
    context = {"secret": secret, "tokens": made, "campaigns": campaigns}
    return render(request, "campaigns/tokens.html", context)


@submission
def revoke(request: SignedIn, token_id: UUID) -> HttpResponse:
    listeners.revoke(request.user, token_id)
    return done(request, reverse("tokens"))
