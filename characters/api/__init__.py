from characters.api import experience, rolls, sheets, typed_rolls

urlpatterns = [
    *sheets.urlpatterns,
    *rolls.urlpatterns,
    *typed_rolls.urlpatterns,
    *experience.urlpatterns,
]
