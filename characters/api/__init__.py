from characters.api import experience, rolls, sheets

urlpatterns = [*sheets.urlpatterns, *rolls.urlpatterns, *experience.urlpatterns]
