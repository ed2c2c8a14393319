from django.urls import path

from journal.evenings import views

EVENINGS = "campaigns/<uuid:campaign_id>/evenings/"
urlpatterns = [
    path(f"{EVENINGS}ending/", views.form, name="ending"),
    path(f"{EVENINGS}end/", views.end, name="end-evening"),
]
