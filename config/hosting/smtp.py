"""Django's mail settings, from `TENFOLD_SMTP_URL`."""

from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def mail_settings(smtp_url: str, sender: str, public_url: str) -> dict[str, Any]:
    if not public_url:
        raise ImproperlyConfigured("TENFOLD_SMTP_URL needs TENFOLD_URL, for the links in letters.")
    try:
        url = urlsplit(smtp_url)
        port = url.port or PORTS[url.scheme]
        if url.scheme not in PORTS or not url.hostname:
            raise ValueError
    except (KeyError, ValueError):
        raise ImproperlyConfigured(
            "TENFOLD_SMTP_URL looks like smtp+tls://NAME:PASSWORD@HOST:587, or starts with "
            "smtp+ssl:// or smtp://. Percent-encode the name and the password."
        ) from None
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(url.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(url.password or ""),
        "EMAIL_USE_TLS": url.scheme == "smtp+tls",
        "EMAIL_USE_SSL": url.scheme == "smtp+ssl",
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": sender or f"Tenfold <tenfold@{urlsplit(public_url).hostname}>",
    }
