from uuid import uuid4

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse

from web.disk import database_has_room
from web.models import Answer
from web.problems import DISK_FULL, disk_failed

TRIAL_BYTES = 256 * 1024
"""More than a move writes."""


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return HttpResponse("The database is not answering.", "text/plain", status=503)
    # A write takes the lock that moves need, so it is tried only when there is reason to doubt.
    if (disk_failed.is_set() or not database_has_room()) and not _can_write():
        return HttpResponse(DISK_FULL, "text/plain", status=503)
    return HttpResponse("ok", "text/plain")


def _can_write() -> bool:
    try:
        Answer.objects.create(fingerprint=uuid4().hex, body=bytes(TRIAL_BYTES)).delete()
    except Error:
        return False
    disk_failed.clear()
    return True
