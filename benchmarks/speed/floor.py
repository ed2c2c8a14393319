"""The least that a signed-in view can do, on the same server and behind the same middleware."""

import tracemalloc
from collections.abc import Callable

from django.db import connection, transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.test.utils import CaptureQueriesContext
from django.urls import path

from benchmarks.speed.models import Tally
from config.urls import urlpatterns as tenfold

View = Callable[[HttpRequest], HttpResponse]
BRACKETS = ("BEGIN", "COMMIT", "SAVEPOINT", "RELEASE")


def read(request: HttpRequest) -> HttpResponse:
    return HttpResponse(str(Tally.objects.get(id=1)))


def write(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        Tally.objects.filter(id=1).update(count=F("count") + 1)
        return HttpResponse(str(Tally.objects.create()))


def measure(view: View) -> View:
    """Only when asked, so that timed requests don't pay for it."""

    def measuring(request: HttpRequest) -> HttpResponse:
        match request.META.get("HTTP_MEASURE"):
            case "queries":
                with CaptureQueriesContext(connection) as queries:
                    response = view(request)
                response["Measured"] = sum(not q["sql"].startswith(BRACKETS) for q in queries)
            case "memory":
                tracemalloc.start()
                response = view(request)
                response["Measured"] = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
            case _:
                response = view(request)
        return response

    return measuring


urlpatterns = [path("floor/read/", read), path("floor/write/", write), *tenfold]
