"""A repeated request gets the first answer and changes nothing."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from web.models import Answer

KEPT_FOR = timedelta(days=1)


def idempotent(
    request: HttpRequest, key: str | None, body: object, act: Callable[[], HttpResponse]
) -> HttpResponse:
    """Act, unless this user has already sent this key with this route and body."""
    if not key or not request.user.is_authenticated:
        return act()
    scope = repr((request.user.pk, request.path, key, body))
    fingerprint = hashlib.sha256(scope.encode()).hexdigest()
    with transaction.atomic():
        # A twin that arrives meanwhile waits here, until the first has committed or failed.
        answer, first = Answer.objects.get_or_create(fingerprint=fingerprint)
        if not first:
            return HttpResponse(bytes(answer.body), status=answer.status, headers=answer.headers)
        response = act()
        if response.status_code >= 400:
            transaction.set_rollback(True)
            return response
        answer.status, answer.body = response.status_code, response.content
        answer.headers = dict(response.headers)
        answer.save()
        if fingerprint.startswith("00"):  # Sweep now and then, with no timer to run.
            Answer.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
        return response
