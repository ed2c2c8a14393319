"""The program that plays forecasts: it reads jobs on its input, and writes each run's outcome.

Both are pickles, as only the server that started it holds these pipes. It ends when its input does.
"""

import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import BinaryIO, NamedTuple

from rules.procedures.encounters.forecast import Scenario, SeededDice

NICENESS = 10


class Job(NamedTuple):
    scenarios: Sequence[Scenario]
    seed: int
    runs: Sequence[tuple[int, int]]
    """Which scenario, and which of its runs, in the order in which to play them."""
    seconds: float
    """No run is begun after this long."""


class Interrupted(Exception):
    pass


interrupted = Event()


class InterruptibleDice(SeededDice):
    """One large fight can take seconds, and all that it does needs dice."""

    def roll(self, count: int, sides: int) -> Sequence[int]:
        if interrupted.is_set():
            raise Interrupted
        return super().roll(count, sides)


def send(pipe: BinaryIO, message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def listen(jobs: SimpleQueue[Job]) -> None:
    """None asks for the job in hand to be dropped."""
    try:
        while True:
            if job := pickle.load(sys.stdin.buffer):
                interrupted.clear()
                jobs.put(job)
            else:
                interrupted.set()
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        os._exit(1)


def play(job: Job) -> None:
    deadline = time.monotonic() + job.seconds
    with suppress(Interrupted):
        for scenario, number in job.runs:
            outcome = job.scenarios[scenario].run(job.seed, number, InterruptibleDice)
            send(sys.stdout.buffer, (scenario, outcome))
            if time.monotonic() > deadline or interrupted.is_set():
                break
    send(sys.stdout.buffer, None)


def main() -> None:
    # Ctrl+C reaches the server's children too, and the server has its own way of ending them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
    jobs: SimpleQueue[Job] = SimpleQueue()
    Thread(target=listen, args=[jobs], daemon=True).start()
    # Reading the first job loads its system's rules, which a busy server must not put off for long.
    job = jobs.get()
    if sys.platform != "win32":
        os.nice(NICENESS)
    try:
        while True:
            play(job)
            job = jobs.get()
    except BaseException as error:
        if not isinstance(error, BrokenPipeError):
            sys.excepthook(type(error), error, error.__traceback__)
        # An orderly exit would wait for the thread that is reading the input.
        os._exit(1)
