"""Comparing two pieces of work, and printing the result as a row of a Markdown table."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmarks.speed.people import Person


@dataclass(frozen=True)
class Work:
    run: Callable[[], object]
    prepare: Callable[[], object] = lambda: None
    """Not timed."""

    def milliseconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        self.run()
        return (time.perf_counter() - start) * 1000

    def _measured(self, what: str) -> list[int]:
        self.prepare()
        Person.measuring, Person.measured = what, []
        self.run()
        Person.measuring = ""
        return Person.measured

    def queries(self) -> int:
        return sum(self._measured("queries"))

    def megabytes(self) -> float:
        """The most that Python allocates at once, in any of its requests."""
        return max(self._measured("memory")) / 1e6


def compare(name: str, work: Work, base: Work, target: float | None, rounds: int = 100) -> None:
    """The two take turns, so that a busy moment slows both."""
    warm_up = rounds // 10 + 1
    pairs = [(work.milliseconds(), base.milliseconds()) for _ in range(warm_up + rounds)][warm_up:]
    ours, its = (statistics.median(times) for times in zip(*pairs, strict=True))
    report(name, ours, its, target, queries=f"{work.queries()} / {base.queries()}")


def compare_memory(name: str, work: Work, base: Work, target: float) -> None:
    report(name, work.megabytes(), base.megabytes(), target, "MB")


def report(
    name: str, ours: float, base: float, target: float | None, unit: str = "ms", queries: str = ""
) -> None:
    ratio = ours / base
    verdict = (target, "met" if ratio <= target else "**missed**") if target else ("", "")
    row(name, f"{ours:.1f} {unit}", f"{base:.1f} {unit}", queries, f"{ratio:.2f}", *verdict)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ratios_heading() -> None:
    heading("Work", "It", "Against", "Queries", "Ratio", "Target", "")


def percentile(times: Sequence[float], rank: int) -> float:
    return statistics.quantiles(times, n=100, method="inclusive")[rank - 1]
