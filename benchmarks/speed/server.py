"""`tenfold serve` in a process of its own."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    def megabytes(self) -> float:
        return float(self.process.memory_info().rss / 1e6)

    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))


@contextmanager
def serving() -> Iterator[Server]:
    command = [sys.executable, "-m", "django", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        address = re.search(r":(\d+)/", process.stdout.readline())
        assert address, "The server didn't start."
        try:
            yield Server(int(address[1]), psutil.Process(process.pid))
        finally:
            process.terminate()
