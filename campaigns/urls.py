from django.urls import path

from campaigns.views import catalogue, home, house_rules, joining, pictures, settings, table, tokens

MEMBER = "campaigns/<uuid:campaign_id>/members/<uuid:user_id>/"

urlpatterns = [
    path("", home.home, name="home"),
    path("campaigns/", home.create, name="create_campaign"),
    path("campaigns/<uuid:campaign_id>/", table.table, name="table"),
    path("campaigns/<uuid:campaign_id>/live/", table.live, name="live"),
    path("campaigns/<uuid:campaign_id>/say/", table.say, name="say"),
    path("campaigns/<uuid:campaign_id>/undo/", table.undo_events, name="undo-events"),
    path("events/<uuid:event_id>/undo/", table.undo, name="undo"),
    path("events/<uuid:event_id>/redact/", table.redact, name="redact"),
    path("events/<uuid:event_id>/pin/", table.pin, {"pinned": True}, "pin"),
    path("events/<uuid:event_id>/unpin/", table.pin, {"pinned": False}, "unpin"),
    path("campaigns/<uuid:campaign_id>/evenings/", table.evenings, name="evenings"),
    path("campaigns/<uuid:campaign_id>/rules/", house_rules.house_rules, name="house_rules"),
    path("campaigns/<uuid:campaign_id>/settings/", settings.settings, name="settings"),
    path("campaigns/<uuid:campaign_id>/change/", settings.change, name="change_campaign"),
    path("campaigns/<uuid:campaign_id>/delete/", settings.delete, name="delete_campaign"),
    path("campaigns/<uuid:campaign_id>/invites/", settings.invite, name="invite"),
    path(f"{MEMBER}role/", settings.change_role, name="change_role"),
    path(f"{MEMBER}remove/", settings.remove_member, name="remove_member"),
    path(f"{MEMBER}view-as/", settings.view_as, name="view_as"),
    path("view-as-myself/", settings.view_as_myself, name="view_as_myself"),
    path("invites/<slug:code>/revoke/", settings.revoke_invite, name="revoke_invite"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("campaigns/<uuid:campaign_id>/catalogue/", catalogue.catalogue, name="catalogue"),
    path("campaigns/<uuid:campaign_id>/catalogue/save/", catalogue.save, name="save_entry"),
    path(
        "campaigns/<uuid:campaign_id>/catalogue/supplied/", catalogue.supplied, name="add_supplied"
    ),
    *pictures.urlpatterns,
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("account/tokens/<uuid:token_id>/revoke/", tokens.revoke, name="revoke_token"),
]
