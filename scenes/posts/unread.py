"""Which posts of a thread someone has yet to read."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q


@dataclass(frozen=True)
class Unread:
    """Post numbers: all after `read`, and from the first to the last of each skipped stretch."""

    read: int
    skipped: list[list[int]]

    def __contains__(self, number: object) -> bool:
        assert isinstance(number, int)
        return number > self.read or any(first <= number <= last for first, last in self.skipped)

    def as_filter(self) -> Q:
        stretches = (Q(number__range=stretch) for stretch in self.skipped)
        return Q(Q(number__gt=self.read), *stretches, _connector=Q.OR)

    def after_showing(self, shown: range, others: Iterable[int]) -> "Unread":
        """`others` numbers the thread's posts by other people, in order."""
        read = max(self.read, shown.stop - 1)
        runs = groupby(others, lambda each: each <= read and each in self and each not in shown)
        stretches = (list(run) for skipped, run in runs if skipped)
        return Unread(read, [[stretch[0], stretch[-1]] for stretch in stretches])

    def after_reading_up_to(self, number: int) -> "Unread":
        left = [[max(first, number + 1), last] for first, last in self.skipped if last > number]
        return Unread(max(self.read, number), left)
