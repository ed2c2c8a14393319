from characters.api import (
    calls,
    claims,
    effects,
    experience,
    rolls,
    sheets,
    table,
    template,
    typed_rolls,
)

urlpatterns = [
    *sheets.urlpatterns,
    *template.urlpatterns,
    *rolls.urlpatterns,
    *typed_rolls.urlpatterns,
    *calls.urlpatterns,
    *effects.urlpatterns,
    *experience.urlpatterns,
    *claims.urlpatterns,
    *table.urlpatterns,
]
