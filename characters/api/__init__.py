from characters.api import rolls, sheets

urlpatterns = [*sheets.urlpatterns, *rolls.urlpatterns]
