from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.log.reading import EventView
from characters.selectors import character_for
from characters.sheets import experience
from characters.sheets.experience import Award, ExperienceTerms, Ledger, Purchase
from rules.values.model import Json
from web.api.routes import Operation, created, resource


def get_experience_terms(user: User, campaign_id: UUID) -> ExperienceTerms:
    return experience.terms_of(viewer_of(user, campaign_id).campaign)


def set_experience_terms(user: User, campaign_id: UUID, body: Json) -> ExperienceTerms:
    """A merge patch of the prices, and of whether purchases wait for a GM."""
    return experience.set_terms(user, campaign_id, body)


def award_experience(user: User, campaign_id: UUID, body: Award) -> EventView:
    return experience.award(user, campaign_id, body)


def get_ledger(user: User, character_id: UUID) -> Ledger:
    """For the GM and the character's player."""
    return experience.ledger_of(*character_for(user, character_id))


def buy_a_dot(user: User, character_id: UUID, body: Purchase) -> Ledger:
    return experience.buy(user, character_id, body)


def approve_purchase(user: User, entry_id: UUID) -> Ledger:
    return experience.decide(user, entry_id, approve=True)


def decline_purchase(user: User, entry_id: UUID) -> Ledger:
    return experience.decide(user, entry_id, approve=False)


terms = resource(
    get=get_experience_terms, patch=Operation(set_experience_terms, body=ExperienceTerms)
)

urlpatterns = [
    path("campaigns/<uuid:campaign_id>/experience/", terms, name="experience-terms"),
    path(
        "campaigns/<uuid:campaign_id>/awards/",
        resource(post=created(award_experience)),
        name="award",
    ),
    path("characters/<uuid:character_id>/experience/", resource(get=get_ledger), name="experience"),
    path(
        "characters/<uuid:character_id>/purchases/", resource(post=created(buy_a_dot)), name="buy"
    ),
    path("purchases/<uuid:entry_id>/approve/", resource(post=approve_purchase), name="approve"),
    path("purchases/<uuid:entry_id>/decline/", resource(post=decline_purchase), name="decline"),
]
