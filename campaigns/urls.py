from django.urls import path

from campaigns.views import home, table

urlpatterns = [
    path("", home.home, name="home"),
    path("campaigns/", home.create, name="create_campaign"),
    path("campaigns/<uuid:campaign_id>/", table.table, name="table"),
    path("campaigns/<uuid:campaign_id>/live/", table.live, name="live"),
    path("campaigns/<uuid:campaign_id>/say/", table.say, name="say"),
    path("events/<uuid:event_id>/undo/", table.undo, name="undo"),
    path("events/<uuid:event_id>/redact/", table.redact, name="redact"),
]
