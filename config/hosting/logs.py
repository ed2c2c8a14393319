"""What the server's log may say."""

import logging

from django.core.exceptions import SuspiciousOperation
from django.db import OperationalError
from django.urls import Resolver404, resolve


class RedactAddresses(logging.Filter):
    """Names a request by its route, as its address may hold an invite code or a password link."""

    def filter(self, record: logging.LogRecord) -> bool:
        if path := getattr(getattr(record, "request", None), "path", None):
            arguments = record.args if isinstance(record.args, tuple) else ()
            # Django has escaped the path by now, so it isn't always equal.
            record.args = tuple(
                _route(path) if str(each).startswith("/") else each for each in arguments
            )
        error = record.exc_info[1] if record.exc_info else None
        # An outage or a stray request is no fault in the code, and may come a thousand times.
        if isinstance(error, SuspiciousOperation):
            record.exc_info = None
        elif isinstance(error, OperationalError):
            record.msg, record.args, record.exc_info = f"{record.getMessage()}: {error}", (), None
        return True


def _route(path: str) -> str:
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "an unknown address"
