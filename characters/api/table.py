from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.sheets.party import TableView, table_view
from web.api.routes import resource


def get_table(user: User, campaign_id: UUID) -> TableView:
    """Who plays whom, who is here, and the NPCs that the party has met."""
    return table_view(viewer_of(user, campaign_id))


urlpatterns = [path("campaigns/<uuid:campaign_id>/table/", resource(get=get_table), name="table")]
