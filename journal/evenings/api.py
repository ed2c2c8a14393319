from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from journal.evenings import ending, recap
from web.api.routes import created, resource


def draft_recap(user: User, campaign_id: UUID, query: recap.RecapQuery) -> recap.RecapDraft:
    """For a GM: the recap that ending the evening would write, from what every player could see."""
    return recap.draft_recap(viewer_of(user, campaign_id), query)


def end_evening(user: User, campaign_id: UUID, body: ending.Ending) -> ending.Ended:
    """Rest the party, award experience and write the recap as a page for all, in one event."""
    return ending.end_evening(user, campaign_id, body)


EVENINGS = "campaigns/<uuid:campaign_id>/evenings/"
urlpatterns = [
    path(f"{EVENINGS}draft/", resource(get=draft_recap), name="draft-recap"),
    path(f"{EVENINGS}end/", resource(post=created(end_evening)), name="end-evening"),
]
