"""What Django REST framework is told to do with every call: throttle it, and pick one format."""

import time
from collections import Counter
from collections.abc import Iterable
from threading import Lock
from typing import ClassVar

from django.conf import settings
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle


class RateThrottle(BaseThrottle):
    """Counts each account's calls, or each address's, by the minute and within this process.

    DRF's own throttles keep every call's time, which at this rate would cost more than the call.
    """

    calls: ClassVar[Counter[object]] = Counter()
    minute: ClassVar = 0
    lock = Lock()

    def allow_request(self, request: Request, view: object) -> bool:
        if not settings.RATE_LIMITS:
            return True
        caller = request.user.pk or request.META.get("REMOTE_ADDR")
        with self.lock:
            minute, self.second = divmod(int(time.time()), 60)
            if minute != RateThrottle.minute:
                RateThrottle.minute, RateThrottle.calls = minute, Counter()
            self.calls[caller] += 1
            return self.calls[caller] <= settings.API_CALLS_A_MINUTE

    def wait(self) -> int:
        return 60 - self.second


class OneFormat(DefaultContentNegotiation):
    """Each route answers in one format, whatever `Accept` says."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
