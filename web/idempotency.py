"""A repeated request gets the first answer and changes nothing."""

import gzip
import hashlib
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from web.models import Answer
from web.problems import problem

KEPT_FOR = timedelta(days=1)
MOST_SWEPT = 1000
SHORT_ANSWER = 500
GZIP_MARK = b"\x1f\x8b"
LANDED = "What you sent before did reach the table after all, so nothing more was done."


def _digest(user_id: object, key: str) -> str:
    return hashlib.sha256(repr((user_id, key)).encode()).hexdigest()[:32]


def answers_to(user_id: object, keys: Iterable[str]) -> QuerySet[Answer]:
    """To whatever this user has sent with any of these keys, and was carried out."""
    return Answer.objects.filter(key__in=[_digest(user_id, key) for key in keys if key])


def note_carried_out(user_id: object, key: str) -> None:
    """For the form that made this user, and so was sent by nobody."""
    Answer.objects.create(fingerprint=_digest(user_id, key), key=_digest(user_id, key))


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
        if not first and not _reused_after_a_day(answer):
            return HttpResponse(_unzipped(answer), status=answer.status, headers=answer.headers)
        # A page that lost an answer doesn't know what its user would have done on seeing it.
        unanswered = request.headers.get("Unanswered-Keys", "").split(",")[:100]
        landed = answers_to(request.user.pk, unanswered)
        response = problem(request, 409, LANDED) if landed.exists() else act()
        if response.status_code >= 400:
            transaction.set_rollback(True)
            return response
        answer.status, answer.body = response.status_code, _zipped(response.content)
        answer.headers, answer.key = dict(response.headers), _digest(request.user.pk, key)
        answer.save()
        if fingerprint.startswith("00"):  # Sweep now and then, with no timer to run.
            Answer.objects.filter(pk__in=_expired().values("pk")[:MOST_SWEPT]).delete()
        return response


def _zipped(body: bytes) -> bytes:
    """The answer to a move holds the whole fight."""
    return gzip.compress(body, 3) if len(body) > SHORT_ANSWER else body


def _unzipped(answer: Answer) -> bytes:
    body = bytes(answer.body)
    return gzip.decompress(body) if body.startswith(GZIP_MARK) else body


def _expired() -> QuerySet[Answer]:
    return Answer.objects.filter(at__lt=timezone.now() - KEPT_FOR)


def _reused_after_a_day(answer: Answer) -> bool:
    """Of twins that reuse a key only one renews it, and the other gets that one's answer."""
    renewed = _expired().filter(pk=answer.pk).update(at=timezone.now())
    answer.refresh_from_db()
    return bool(renewed)
