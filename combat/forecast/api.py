from uuid import UUID

from django.urls import path

from accounts.models import User
from campaigns.access.viewers import viewer_of
from combat.forecast import scenarios
from combat.forecast.services import Forecast, ForecastOptions, forecast
from combat.lineups import NewEncounter
from web.api.routes import resource


class LineupToForecast(ForecastOptions, NewEncounter):
    pass


def preview_lineup(user: User, campaign_id: UUID, body: LineupToForecast) -> Forecast:
    """For the GM: how this fight is likely to go. It stores nothing, and stops at 15 seconds."""
    return forecast(scenarios.of_lineup(viewer_of(user, campaign_id), body), body)


def preview_encounter(user: User, encounter_id: UUID, body: ForecastOptions) -> Forecast:
    """For the GM: the same for a fight under way, from where it stands."""
    return forecast(scenarios.of_encounter(user, encounter_id), body)


urlpatterns = [
    path("campaigns/<uuid:campaign_id>/forecast/", resource(post=preview_lineup), name="forecast"),
    path(
        "encounters/<uuid:encounter_id>/forecast/",
        resource(post=preview_encounter),
        name="encounter-forecast",
    ),
]
