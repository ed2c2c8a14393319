"""Storyteller's odds beside icepool's, and a large pool beside a small one through the API.

    uv run python -m benchmarks.odds

Nothing is cached between runs. Times are CPU time, the best of several runs, so a busy machine
disturbs them little. icepool gets the fastest of three ways to sum a pool, and the shortest chain
of tens that is still right to 1e-9.
"""

import math
import os
import platform
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

import django
import icepool
from django.test import Client
from icepool import Again, Die
from icepool.evaluator import SumEvaluator

from rules.systems.storyteller.rolls.attack_odds import Blow, blow_odds
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import pool_odds
from rules.systems.unknown.rolls.odds import rolled_successes
from rules.values.model import Json

TOLERANCE = 1e-9
RUNS = 9
ATTACK = Blow(attack=8, defence=6, damage=9, soak=6, wounds_left=7)
API_QUESTIONS: tuple[tuple[str, str, Json], ...] = (
    ("storyteller", "dice", {"reroll_tens": True}),
    ("storyteller", "dice", {"reroll_tens": True, "luck": 100}),
    ("unknown", "dice", {"again": 9}),
    ("challenges", "boost_dice", {"skill": 5, "difficulty": 7}),
)

Answer = Sequence[float]
Summing = Callable[[int, Die], Die]


def by_halves(dice: int, die: Die, spare: int) -> Die:
    """Cuts off the far tail at each step, so that icepool has fewer outcomes to carry."""
    if dice == 1:
        return die
    half = by_halves(dice // 2, die, spare)
    whole = half + half + die if dice % 2 else half + half
    return whole.clip(None, dice + spare)


SUMMINGS: dict[str, Summing] = {
    **{f"by halves, cut at n + {n}": partial(by_halves, spare=n) for n in (7, 8, 9, 10)},
    "n @ die": lambda dice, die: dice @ die,
    # As `die.pool(n).sum()`, whose shared evaluator would remember the run before.
    "die.pool(n).sum()": lambda dice, die: SumEvaluator().evaluate(die.pool(dice)),
}


def forget() -> None:
    for cached in (pool_odds, blow_odds, rolled_successes):
        cached.cache_clear()


def our_pool(dice: int) -> Answer:
    forget()
    return pool_odds(dice, Stakes(reroll_tens=True)).successes or ()


def our_attack() -> Answer:
    forget()
    odds = blow_odds(ATTACK)
    return odds.hit, odds.wounds, odds.drop


def net_die(depth: int) -> Die:
    """A new die each time, as icepool keeps its sums on the die."""
    return Die([-1, 0, 0, 0, 0, 1, 1, 1, 1, Again + 1 if depth else 1], again_depth=depth)


def their_pool(dice: int, summing: Summing, depth: int) -> Answer:
    successes = summing(dice, net_die(depth)).clip(0, None)
    rolls = successes.denominator()
    return [successes.quantity(count) / rolls for count in range(successes.max_outcome() + 1)]


def their_attack(summing: Summing, depth: int) -> Answer:
    def successes(dice: int, die: Die) -> Die:
        return summing(dice, die).clip(0, None)

    plain, tens = net_die(0), net_die(depth)
    hit = float((successes(ATTACK.attack, plain) > successes(ATTACK.defence, plain)).mean())
    through = successes(ATTACK.damage, tens) - successes(ATTACK.soak, tens)
    wounds = through.clip(0, ATTACK.wounds_left)
    return hit, hit * wounds.mean(), hit * wounds.probability(ATTACK.wounds_left)


def milliseconds(work: Callable[[], object], runs: int = RUNS) -> float:
    def idempotent() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return 1000 * min(idempotent() for _ in range(runs))


def agree(ours: Answer, theirs: Answer) -> bool:
    return all(abs(a - b) < TOLERANCE for a, b in zip_longest(ours, theirs, fillvalue=0))


def compare(
    question: str, ours: Callable[[], Answer], theirs: Callable[..., Answer], ways: Sequence[str]
) -> None:
    answer = ours()

    def at_best(way: str) -> tuple[float, str]:
        for depth in range(6, 11):
            if agree(answer, theirs(SUMMINGS[way], depth)):
                return milliseconds(partial(theirs, SUMMINGS[way], depth)), f"{way}, depth {depth}"
        return math.inf, way

    best, way = min(map(at_best, ways))
    mine = milliseconds(ours, 20 * RUNS)
    print(f"| {question} | {mine:.2f} | {best:.1f} | {best / mine:.0f}× | {way} |")


def beside_icepool() -> None:
    print("| Question | Tenfold, ms | icepool, ms | Faster by | icepool's best way |")
    print("|---|---|---|---|---|")
    for dice in (10, 30, 100):
        # A pool's sum is far behind at 30 dice, and takes minutes at 100.
        ways = list(SUMMINGS)[: -1 if dice > 30 else None]
        question = f"{dice} dice, tens rolled again"
        compare(question, partial(our_pool, dice), partial(their_pool, dice), ways)
    compare("A whole attack", our_attack, their_attack, list(SUMMINGS))


def through_the_api() -> None:
    """The whole of Django's handling, without a socket."""
    client = Client()

    def ask(system: str, body: Json) -> None:
        forget()
        answer = client.post(f"/api/v1/systems/{system}/odds/", body, "application/json")
        assert answer.status_code == 200, answer.content

    print("| Request | 2 dice, ms | 100 dice, ms | Ratio |")
    print("|---|---|---|---|")
    for system, field, fields in API_QUESTIONS:
        small, large = (
            milliseconds(partial(ask, system, {field: dice, **fields}), 10 * RUNS)
            for dice in (2, 100)
        )
        terms = ", ".join(f"{name} {str(value).lower()}" for name, value in fields.items())
        print(f"| `{system}`: {terms} | {small:.1f} | {large:.1f} | {large / small:.1f} |")


def main() -> None:
    print(f"Python {platform.python_version()}, icepool {icepool.__version__}\n")
    beside_icepool()
    print()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("TENFOLD_URL", None)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            TENFOLD_DATA_DIR=folder,
            TENFOLD_RATE_LIMITS="off",
        )
        django.setup()
        through_the_api()


if __name__ == "__main__":
    main()
