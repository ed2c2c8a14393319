from notify.mail import api as mail
from notify.webhooks import api as webhooks

urlpatterns = [*webhooks.urlpatterns, *mail.urlpatterns]
