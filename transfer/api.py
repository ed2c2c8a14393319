from transfer import sheet_templates
from transfer.archive import api as archive
from transfer.journal import api as journal
from transfer.reports import api as reports
from transfer.sheets import api as sheets

urlpatterns = [
    *sheet_templates.api,
    *archive.urlpatterns,
    *sheets.urlpatterns,
    *journal.urlpatterns,
    *reports.urlpatterns,
]
