from transfer import sheet_templates
from transfer.archive import views as archive
from transfer.reports import views as reports
from transfer.sheets import views as sheets

urlpatterns = [
    *sheet_templates.pages,
    *archive.urlpatterns,
    *sheets.urlpatterns,
    *reports.urlpatterns,
]
