from django.urls import path

from combat.forecast import views as forecasts
from combat.views import encounters, planning

CAMPAIGN = "campaigns/<uuid:campaign_id>/"
ONE = "encounters/<uuid:encounter_id>/"
PREPARED = "prepared/<uuid:prepared_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}fight/", encounters.current, name="fight"),
    path(f"{CAMPAIGN}fights/", planning.fights, name="fights"),
    path(f"{CAMPAIGN}fights/new/", planning.start, name="start-encounter"),
    path(f"{CAMPAIGN}bestiary/", planning.bestiary_page, name="bestiary"),
    path(f"{CAMPAIGN}bestiary/new/", planning.add_stat_block, name="add-stat-block"),
    path(f"{PREPARED}start/", planning.start_prepared, name="start-prepared"),
    path(f"{PREPARED}delete/", planning.delete_prepared, name="delete-prepared"),
    path(f"{CAMPAIGN}forecast/", forecasts.of_lineup, name="forecast"),
    path(f"{ONE}forecast/", forecasts.of_encounter, name="encounter-forecast"),
    path(ONE, encounters.encounter, name="encounter"),
    path(f"{ONE}newcomers/", encounters.newcomers, name="newcomers"),
    path(f"{ONE}add/", encounters.add, name="add-combatants"),
    path(f"{ONE}reveal/", encounters.reveal, name="reveal-combatants"),
    path(f"{ONE}keep/", encounters.keep, name="keep-combatants"),
    path(f"{ONE}moves/<slug:action>/", encounters.move, name="encounter-move"),
    path(f"{ONE}odds/<slug:action>/", encounters.odds, name="encounter-odds"),
]
