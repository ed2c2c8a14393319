"""What one request has loaded of a campaign, kept a moment for the table's other screens.

Every open page asks for its panels right after a move, and all of them need the same rows. Only
unfiltered rows are kept: each viewer's projection is made from them afresh.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock, RLock
from typing import Any, TypeVar
from uuid import UUID

from cachetools import TTLCache
from django.db import connection

from campaigns.models import Campaign

T = TypeVar("T")
SECONDS = 2
"""Short, as a few things change without an event, such as the name of an account."""


@dataclass
class Snapshot:
    loaded: dict[Hashable, Any] = field(default_factory=dict)
    # The screens ask at once, so all but the first wait for its rows.
    lock: RLock = field(default_factory=RLock)


_snapshots: TTLCache[tuple[UUID, int], Snapshot] = TTLCache(200, SECONDS)
_lock = Lock()


def may_share() -> bool:
    """A transaction loads its own rows, as it may change them, and may yet be rolled back."""
    return not connection.in_atomic_block


def shared(campaign: Campaign, key: Hashable, load: Callable[[], T]) -> T:
    """`load()`, once for each state of the campaign. Nothing may change what it gives."""
    if not may_share():
        return load()
    with _lock:
        snapshot = _snapshots.setdefault((campaign.id, campaign.events_logged), Snapshot())
    with snapshot.lock:
        if key not in snapshot.loaded:
            snapshot.loaded[key] = load()
        loaded: T = snapshot.loaded[key]
    return loaded
