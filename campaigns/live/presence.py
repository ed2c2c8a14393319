"""Who has one of a campaign's pages open, whichever worker holds its stream.

Each worker notes the time on its own listeners' memberships and reads everyone's, in one round for
all of its campaigns. Pages hear the result on their streams, so drawing a page asks nothing.
Nobody is signed off: a note runs out, which also covers a worker that died.
"""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import UUID

from django.db import Error, connection
from django.utils import timezone

from campaigns.live.hub import hub
from campaigns.models import Member

ROUND_SECONDS = 10
RENEWED_AFTER = timedelta(seconds=40)
HERE_FOR = timedelta(seconds=90)

Attendee = tuple[UUID, UUID]
"""A campaign's id and a user's."""


def is_here(member: Member) -> bool:
    return member.seen_at is not None and timezone.now() - member.seen_at < HERE_FOR


def take_attendance(attending: Collection[Attendee]) -> dict[UUID, frozenset[UUID]]:
    """Note that these are here, and give all who are at their campaigns."""
    now, due = timezone.now(), []
    here: dict[UUID, set[UUID]] = {campaign: set() for campaign, _ in attending}
    members = Member.objects.filter(campaign__in=here, removed=False)
    for member in members.only("campaign", "user", "seen_at"):
        ours = (member.campaign_id, member.user_id) in attending
        if ours and (member.seen_at is None or now - member.seen_at >= RENEWED_AFTER):
            due.append(member.id)
        if ours or is_here(member):
            here[member.campaign_id].add(member.user_id)
    if due:
        Member.objects.filter(id__in=due).update(seen_at=now)
    return {campaign: frozenset(users) for campaign, users in here.items()}


def _round(attending: Collection[Attendee]) -> dict[UUID, frozenset[UUID]]:
    try:
        return take_attendance(attending)
    finally:
        connection.close()


class Presence:
    """It lives in the event loop, and takes rounds only while a page is open."""

    def __init__(self) -> None:
        self.pages: Counter[Attendee] = Counter()
        self.here: dict[UUID, frozenset[UUID]] = {}
        # Its own, so that waiting for the database's write lock holds up no news.
        self.thread = ThreadPoolExecutor(1, "presence")
        self.rounds: asyncio.Task[None] | None = None
        self.arrival = asyncio.Event()

    @contextmanager
    def attending(self, campaign: UUID, user: UUID) -> Iterator[None]:
        self.pages[campaign, user] += 1
        if self.rounds is None or self.rounds.done():
            self.here, self.arrival = {}, asyncio.Event()
            self.rounds = asyncio.create_task(self._take_rounds())
        elif user not in self.here.get(campaign, ()):
            self.arrival.set()
        try:
            yield
        finally:
            self.pages -= Counter([(campaign, user)])

    async def _take_rounds(self) -> None:
        loop = asyncio.get_running_loop()
        while self.pages:
            self.arrival.clear()
            with suppress(Error):  # Through an outage, everyone stays as they were.
                here = await loop.run_in_executor(self.thread, _round, frozenset(self.pages))
                before, self.here = self.here, here
                for campaign in (each for each in here if here[each] != before.get(each)):
                    hub.wake(campaign)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.arrival.wait(), ROUND_SECONDS)
