"""A writer that SQLite turns away sleeps and tries again, so busy ones can starve it for seconds.

Within a process they queue here first. SQLite's own lock is still the one that keeps them apart.
"""

from collections import deque
from threading import Condition
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_writers: deque[object] = deque()
_moved = Condition()


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None

    def _start_transaction_under_autocommit(self) -> None:
        try:
            if self.transaction_mode == "IMMEDIATE":
                self._wait_for_a_turn()
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._make_way()
            raise

    def _wait_for_a_turn(self) -> None:
        patience = self.settings_dict["OPTIONS"]["timeout"]
        with _moved:
            _writers.append(self)
            if not _moved.wait_for(lambda: _writers[0] is self, patience):
                raise OperationalError("database is locked")

    def _make_way(self) -> None:
        with _moved:
            if self in _writers:
                _writers.remove(self)
                _moved.notify_all()

    def _set_autocommit(self, autocommit: bool) -> Any:
        """Django calls it at the end of every transaction whose connection is still open."""
        try:
            return super()._set_autocommit(autocommit)  # type: ignore[misc]
        finally:
            self._make_way()

    def _close(self) -> Any:
        try:
            return super()._close()  # type: ignore[misc]
        finally:
            self._make_way()
