from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.rolls import typed
from characters.rolls.selectors import RollView
from characters.rolls.typed import TypedReading, TypedRoll
from web.api.routes import created, resource


def roll_typed(user: User, campaign_id: UUID, body: TypedRoll) -> RollView:
    """Roll what a player would type: traits, a bare pool, or another tool's dice notation."""
    return typed.roll_typed(user, campaign_id, body)


def preview_typed(user: User, campaign_id: UUID, body: TypedRoll) -> TypedReading:
    """What the text is understood to mean, without rolling it."""
    return typed.understand_roll(viewer_of(user, campaign_id), body)


TYPED = "campaigns/<uuid:campaign_id>/rolls/typed/"

urlpatterns = [
    path(TYPED, resource(post=created(roll_typed)), name="typed-rolls"),
    path(f"{TYPED}preview/", resource(post=preview_typed), name="typed-preview"),
]
