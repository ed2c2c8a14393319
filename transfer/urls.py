from exchange.archive import views as archive
from exchange.mail import views as mail
from exchange.reports import views as reports
from exchange.sheets import views as sheets
from exchange.webhooks import views as webhooks

urlpatterns = [
    *archive.urlpatterns,
    *sheets.urlpatterns,
    *reports.urlpatterns,
    *webhooks.urlpatterns,
    *mail.urlpatterns,
]
