from django.urls import path

from config.reference import views

urlpatterns = [
    path("odds/", views.any_odds, name="any_odds"),
    path("odds/<slug:key>/", views.odds, name="odds"),
    path("odds/<slug:key>/attack/", views.odds, {"attack": True}, name="attack_odds"),
    path("rules/<slug:key>/", views.reference, name="reference"),
]
