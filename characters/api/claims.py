from uuid import UUID

from django.urls import path

from accounts.models import User
from characters.selectors import CharacterView
from characters.sheets import claims
from web.api.routes import resource


def offer_character(user: User, character_id: UUID, body: claims.CharacterOffer) -> CharacterView:
    """For the GM. Any player who sees the character can then claim it."""
    return claims.offer(user, character_id, body)


def withdraw_character(user: User, character_id: UUID) -> None:
    claims.withdraw(user, character_id)


def claim_character(user: User, character_id: UUID) -> CharacterView:
    """Makes an offered character the caller's, and an NPC no longer. Whoever is second gets 409."""
    return claims.claim(user, character_id)


urlpatterns = [
    path(
        "characters/<uuid:character_id>/offer/",
        resource(post=offer_character, delete=withdraw_character),
        name="offer-character",
    ),
    path(
        "characters/<uuid:character_id>/claim/",
        resource(post=claim_character),
        name="claim-character",
    ),
]
