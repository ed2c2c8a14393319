from django.urls import path

from accounts.models import User
from notify.mail import services
from web.api.routes import resource


def get_mail(user: User) -> services.MailView:
    """The account's e-mail address, and whether it is reminded there of what waits on it."""
    return services.mail_of(user)


def change_mail(user: User, body: services.MailPatch) -> services.MailView:
    """A new address is confirmed in a browser, with the link sent to it and the password."""
    return services.change_mail(user, body)


urlpatterns = [path("me/mail/", resource(get=get_mail, patch=change_mail), name="mail")]
