"""Each player's public dice, against the odds."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from math import sqrt
from uuid import UUID

from campaigns.access.viewers import Viewer
from campaigns.log.retelling import left_unused
from characters.models import ROLL_FIELDS, Roll
from rules.dice.rolls import Fortune
from rules.values.words import percent
from rules.visibility import knows_of, parts_shown

LONG_SHOT = 0.25
SURE_THING = 0.9
COUNTED = (
    "Counted: dice thrown in the open against a difficulty or need that all can now see, as the GM "
    "last judged it. Each counts as it fell, whatever came after. Left out: open-ended rolls, "
    "initiative, defences of any kind, contests and long tasks."
)


@dataclass(frozen=True)
class JudgedRoll:
    label: str
    fortune: Fortune


def rolls_by_player(
    table: Viewer, first: int, tallied: Container[UUID]
) -> dict[UUID, list[JudgedRoll]]:
    """From that event on. Odds would tell a difficulty, so only rolls that showed theirs count."""
    system = table.campaign.system
    judged: dict[UUID, list[JudgedRoll]] = defaultdict(list)
    events = table.campaign.events.filter(number__gte=first).values("id")
    rolls = Roll.objects.filter(event__in=events, undone=False).select_related("event")
    unused = left_unused(table)
    for roll in rolls.only(*ROLL_FIELDS).order_by("event__number", "at", "key"):
        if roll.player_id and roll.id not in unused and knows_of(table, roll):
            shown = parts_shown(table, roll, system.partial_result)
            if shown.get("faces") and "against" in shown:
                counts = roll.result.get("question") and roll.run_id not in tallied
                counts = counts and not system.is_a_defence(roll.key)
                fortune = system.fortune(roll.rolled) if counts else None
                judged[roll.player_id] += [JudgedRoll(str(roll), fortune)] if fortune else []
    return judged


def against_the_odds(rolls: Sequence[JudgedRoll]) -> str:
    chances = [each.fortune.chance for each in rolls]
    made = [each for each in rolls if each.fortune.succeeded]
    missed = [each for each in rolls if not each.fortune.succeeded]
    # A word for it only when the gap is more than chance makes on most evenings.
    gap, spread = len(made) - sum(chances), sqrt(sum(each * (1 - each) for each in chances))
    mood = "" if abs(gap) <= max(1, spread) else " Hot dice." if gap > 0 else " Cold dice."
    chance = percent(sum(chances) / len(rolls))
    if len(rolls) == 1:
        went = "succeeded" if made else "failed"
        return f"Their one counted roll had a chance of {chance}, and {went}."
    told = f"{len(made)} of {len(rolls)} rolls succeeded, with an average chance of {chance}.{mood}"
    best = min(made, key=lambda each: each.fortune.chance, default=None)
    if best and best.fortune.chance <= LONG_SHOT:
        told += f" Made {best.label} at {percent(best.fortune.chance)}."
    worst = max(missed, key=lambda each: each.fortune.chance, default=None)
    if worst and worst.fortune.chance >= SURE_THING:
        told += f" Missed {worst.label} at {percent(worst.fortune.chance)}."
    return told
