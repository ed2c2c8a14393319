"""Storyteller's odds beside icepool's, on the same questions and with nothing cached.

    uv run python benchmarks/odds.py

Times are CPU time, the best of several runs, so a busy machine disturbs them little. icepool gets
the fastest of its ways to sum a pool, and the shortest chain of tens that is still right to 1e-9.
"""

import platform
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

import icepool
from icepool import Again, Die
from icepool.evaluator import SumEvaluator

from rules.storyteller.attack_odds import Blow, blow_odds
from rules.storyteller.dice import Stakes
from rules.storyteller.odds import pool_odds

TOLERANCE = 1e-9
RUNS = 9
ATTACK = Blow(attack=8, defence=6, damage=9, soak=6, wounds_left=7)

Answer = Sequence[float]
Summing = Callable[[int, Die], Die]
SUMMINGS: dict[str, Summing] = {
    "n @ die": lambda dice, die: dice @ die,
    # As `die.pool(n).sum()`, whose shared evaluator would remember the run before.
    "die.pool(n).sum()": lambda dice, die: SumEvaluator().evaluate(die.pool(dice)),
}


def our_pool(dice: int) -> Answer:
    pool_odds.cache_clear()
    return pool_odds(dice, Stakes(reroll_tens=True)).successes


def our_attack() -> Answer:
    pool_odds.cache_clear()
    blow_odds.cache_clear()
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
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return 1000 * min(once() for _ in range(runs))


def agree(ours: Answer, theirs: Answer) -> bool:
    return all(abs(a - b) < TOLERANCE for a, b in zip_longest(ours, theirs, fillvalue=0))


def compare(
    question: str, ours: Callable[[], Answer], theirs: Callable[..., Answer], ways: Sequence[str]
) -> None:
    answer = ours()
    depth = next(d for d in range(1, 20) if agree(answer, theirs(SUMMINGS[ways[0]], d)))
    best, way = min((milliseconds(partial(theirs, SUMMINGS[way], depth)), way) for way in ways)
    mine = milliseconds(ours, 10 * RUNS)
    print(f"| {question} | {mine:.3f} | {best:.2f} | {best / mine:.0f}× | `{way}`, depth {depth} |")


def main() -> None:
    print(f"Python {platform.python_version()}, icepool {icepool.__version__}\n")
    print("| Question | Tenfold, ms | icepool, ms | Faster by | icepool's best way |")
    print("|---|---|---|---|---|")
    for dice in (10, 30, 100):
        # A pool's sum is far behind at 30 dice, and takes minutes at 100.
        ways = list(SUMMINGS)[: 1 if dice > 30 else None]
        question = f"{dice} dice, tens rolled again"
        compare(question, partial(our_pool, dice), partial(their_pool, dice), ways)
    compare("A whole attack", our_attack, their_attack, list(SUMMINGS))


if __name__ == "__main__":
    main()
