from notify.home_screen import views as home_screen
from notify.mail import views as mail
from notify.push import views as push
from notify.webhooks import views as webhooks

urlpatterns = [
    *webhooks.urlpatterns,
    *mail.urlpatterns,
    *push.urlpatterns,
    *home_screen.urlpatterns,
]
