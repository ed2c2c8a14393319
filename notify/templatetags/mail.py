from django.conf import settings
from django.template import Library

register = Library()


@register.simple_tag
def sends_mail() -> bool:
    return bool(settings.MAIL)
