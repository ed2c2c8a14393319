from exchange.mail import views as mail
from exchange.webhooks import views as webhooks

urlpatterns = [*webhooks.urlpatterns, *mail.urlpatterns]
