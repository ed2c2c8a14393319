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
        return float(sum(each.memory_info().rss for each in self._family()) / 1e6)

    def cpu_seconds(self) -> float:
        return float(sum(sum(each.cpu_times()[:2]) for each in self._family()))

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children()]


@contextmanager
def serving(workers: int) -> Iterator[Server]:
    command = [sys.executable, "-m", "django", "serve", "--port", "0", "--workers", str(workers)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        address = re.search(r":(\d+)/", process.stdout.readline())
        assert address, "The server didn't start."
        try:
            yield Server(int(address[1]), psutil.Process(process.pid))
        finally:
            process.terminate()
