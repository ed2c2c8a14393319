from characters.api import calls, claims, experience, rolls, sheets, table, template, typed_rolls

urlpatterns = [
    *sheets.urlpatterns,
    *template.urlpatterns,
    *rolls.urlpatterns,
    *typed_rolls.urlpatterns,
    *calls.urlpatterns,
    *experience.urlpatterns,
    *claims.urlpatterns,
    *table.urlpatterns,
]
