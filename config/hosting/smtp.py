"""Django's mail settings, from `TENFOLD_SMTP_URL`."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

# django-environ has no default ports, and knows other schemes that send no mail.
PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def mail_settings(smtp_url: str, sender: str, public_url: str) -> dict[str, Any]:
    if not public_url:
        raise ImproperlyConfigured("TENFOLD_SMTP_URL needs TENFOLD_URL, for the links in mail.")
    try:
        url = urlsplit(smtp_url)
        if url.scheme not in PORTS or not url.hostname:
            raise ValueError
        # A query could switch TLS off behind the scheme's back.
        read = Env.email_url_config(url._replace(query="").geturl())
    except ValueError:
        raise ImproperlyConfigured(
            "TENFOLD_SMTP_URL looks like smtp+tls://NAME:PASSWORD@HOST:587, or starts with "
            "smtp+ssl:// or smtp://. Percent-encode the name and the password."
        ) from None
    return {
        "EMAIL_PORT": PORTS[url.scheme],
        **{name: value for name, value in read.items() if value},
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": sender or _usual_sender(public_url),
    }


def _usual_sender(public_url: str) -> str:
    host = urlsplit(public_url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f"Tenfold <tenfold@{host}>"
    # In brackets (RFC 5321, 4.1.3). With a name before it, smtplib would spoil the envelope.
    return f"tenfold@[{'IPv6:' if address.version == 6 else ''}{address}]"
