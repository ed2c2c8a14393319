from notify.mail import views as mail
from notify.webhooks import views as webhooks

urlpatterns = [*webhooks.urlpatterns, *mail.urlpatterns]
