"""The child processes that play forecasts, so that the server's own interpreter stays free."""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from threading import Condition, Lock, Timer
from typing import BinaryIO, cast

from combat.forecast.child import Job, send
from rules.procedures.encounters.forecast import Outcome

MOST_CHILDREN = 4
IDLE_SECONDS = 300
"""A child takes longer to start than to give a first figure, so one is kept for the next."""
PROGRAM = "from combat.forecast.child import main; main()"


def _after(seconds: float, act: Callable[[], object]) -> Timer:
    timer = Timer(seconds, act)
    timer.daemon = True
    timer.start()
    return timer


class Child:
    def __init__(self) -> None:
        # It must find the same code as this process, however that was started.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        self.input = cast(BinaryIO, self.process.stdin)
        self.output = cast(BinaryIO, self.process.stdout)
        self.writing = Lock()
        self.killed = self.unwanted = False
        self.idling: Timer | None = None

    @property
    def alive(self) -> bool:
        return not self.killed and self.process.poll() is None

    def play(self, job: Job, seconds: float) -> list[tuple[int, Outcome]]:
        """What it has finished within that time."""
        played, deadline = [], _after(seconds, self.kill)
        try:
            self._send(job)
            if self.unwanted:
                self._send(None)
            while outcome := pickle.load(self.output):
                played.append(outcome)
        except (EOFError, pickle.UnpicklingError):
            if not self.killed:
                raise RuntimeError("The forecast's process failed, and has said why.") from None
        finally:
            deadline.cancel()
        return played

    def interrupt(self) -> None:
        """Without waiting: a job that is still being written is interrupted as soon as it is."""
        self.unwanted = True
        if not self.writing.locked():
            self._send(None)

    def _send(self, message: Job | None) -> None:
        with self.writing, suppress(OSError, ValueError):  # That it has ended shows on its output.
            send(self.input, message)

    def kill(self) -> None:
        self.killed = True
        self.process.kill()

    def close(self) -> None:
        self.kill()
        self.process.wait()
        self.output.close()
        with suppress(OSError):
            self.input.close()


class Children:
    def __init__(self, most: int = MOST_CHILDREN) -> None:
        self.most = most
        self.changed = Condition()
        self.idle: list[Child] = []
        self.busy: dict[Hashable, Child] = {}

    def play(self, job: Job, seconds: float, asker: Hashable = None) -> list[tuple[int, Outcome]]:
        """Within that time, any wait for a child included. It stops the asker's earlier job."""
        deadline = time.monotonic() + seconds
        with self._child(asker or object(), seconds) as child:
            return child.play(job, deadline - time.monotonic()) if child else []

    @contextmanager
    def _child(self, asker: Hashable, seconds: float) -> Iterator[Child | None]:
        def free() -> bool:
            if earlier := self.busy.get(asker):
                earlier.interrupt()
            return not earlier and len(self.busy) < self.most

        with self.changed:
            child = None
            if self.changed.wait_for(free, seconds):
                child = self.busy[asker] = self._idle_child() or Child()
                child.unwanted = False
        try:
            yield child
        except BaseException:
            if child:
                child.kill()
            raise
        finally:
            if child:
                self._put_back(asker, child)

    def _idle_child(self) -> Child | None:
        while self.idle:
            child = self.idle.pop()
            if child.idling:
                child.idling.cancel()
            if child.alive:
                return child
            child.close()
        return None

    def _put_back(self, asker: Hashable, child: Child) -> None:
        with self.changed:
            del self.busy[asker]
            if alive := child.alive:
                self.idle.append(child)
                child.idling = _after(IDLE_SECONDS, lambda: self._retire(child))
            self.changed.notify_all()
        if not alive:
            child.close()

    def _retire(self, child: Child) -> None:
        with self.changed:
            if child not in self.idle:
                return
            self.idle.remove(child)
        child.close()

    def close(self) -> None:
        with self.changed:
            while child := self._idle_child():
                child.close()
            for child in self.busy.values():
                child.kill()


children = Children()
atexit.register(children.close)
