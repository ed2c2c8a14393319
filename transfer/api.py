from exchange.archive import api as archive
from exchange.mail import api as mail
from exchange.reports import api as reports
from exchange.sheets import api as sheets
from exchange.webhooks import api as webhooks

urlpatterns = [
    *archive.urlpatterns,
    *sheets.urlpatterns,
    *reports.urlpatterns,
    *webhooks.urlpatterns,
    *mail.urlpatterns,
]
