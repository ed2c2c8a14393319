from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns import catalogue
from campaigns.access.viewers import viewer_of
from campaigns.catalogue import SuppliedEntries
from campaigns.selectors import CampaignView, campaign_view
from web.api.routes import resource


def get_supplied_entries(user: User, campaign_id: UUID) -> SuppliedEntries:
    """Tenfold's own entries that this campaign's catalogue lacks."""
    return catalogue.supplied_entries(viewer_of(user, campaign_id).campaign)


def add_supplied_entries(user: User, campaign_id: UUID) -> CampaignView:
    """For GMs: add them all. Sheets stay as they are, and so does any entry that was edited."""
    return campaign_view(catalogue.add_supplied(user, campaign_id))


urlpatterns = [
    path(
        "campaigns/<uuid:campaign_id>/catalogue/supplied/",
        resource(get=get_supplied_entries, post=add_supplied_entries),
        name="supplied-entries",
    )
]
