from exchange.mail import api as mail
from exchange.webhooks import api as webhooks

urlpatterns = [*webhooks.urlpatterns, *mail.urlpatterns]
