urlpatterns = [
    *sheets.urlpatterns,
    *rolls.urlpatterns,
    *typed_rolls.urlpatterns,
    *calls.urlpatterns,
    *experience.urlpatterns,
]
