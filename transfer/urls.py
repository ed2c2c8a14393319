from transfer import sheet_templates
from transfer.archive import views as archive
from transfer.journal import views as journal
from transfer.reports import views as reports
from transfer.sheets import views as sheets

urlpatterns = [
    *sheet_templates.pages,
    *archive.urlpatterns,
    *sheets.urlpatterns,
    *journal.urlpatterns,
    *reports.urlpatterns,
]
