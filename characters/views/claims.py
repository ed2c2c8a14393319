from uuid import UUID

from django.http import HttpResponse
from django.urls import reverse

from accounts.models import SignedIn
from characters.sheets import claims
from web.bodies import read_form
from web.pages import done, submission


@submission
def offer(request: SignedIn, character_id: UUID) -> HttpResponse:
    claims.offer(request.user, character_id, read_form(request, claims.CharacterOffer))
    return done(request)


@submission
def withdraw(request: SignedIn, character_id: UUID) -> HttpResponse:
    claims.withdraw(request.user, character_id)
    return done(request)


@submission
def claim(request: SignedIn, character_id: UUID) -> HttpResponse:
    claims.claim(request.user, character_id)
    return done(request, reverse("sheet", args=[character_id]))
