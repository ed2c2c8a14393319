"""Numbers for foes of one kind, as in Goblin 2.

Those that players see have no gaps, and are never changed or used again in that fight. A foe that
they haven't seen has a provisional number above them all, and gets its own on coming into sight.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import count

from campaigns.log.writing import CampaignWrite
from characters.models import Character, Place, RunKind
from characters.procedures.loading import LoadedRun, open_runs
from rules.values import limits
from rules.values.words import listed
from rules.visibility import to_gms

Numbers = dict[str, int]
"""For each kind of foe in a fight, the highest number that the players have seen."""

NUMBERED = re.compile(r"(.+) ([0-9]{1,9})")
LONGEST_KIND = limits.NAME - len(" 9999")


def kind_of(name: str) -> str:
    """As much of a stat block's name as leaves room for a number."""
    return name[:LONGEST_KIND]


def numbered(name: str, size: int, highest: int) -> list[str]:
    """A lone foe keeps its plain name. Reinforcements count on from the highest number."""
    if size == 1 and not highest:
        return [name]
    return [f"{kind_of(name)} {highest + number}" for number in range(1, size + 1)]


def counting(numbers: Numbers, names: Iterable[str]) -> Numbers:
    """The numbers, raised to those in these names."""
    raised = dict(numbers)
    for kind, number in filter(None, (_read(name, numbers) for name in names)):
        raised[kind] = max(raised[kind], number)
    return raised


def kinds_among(characters: Iterable[Character]) -> Numbers:
    """For foes whose stat block is no longer known, going by their names."""
    names = (each.name for each in characters if each.place == Place.FOE)
    return {kind_of(match[1] if (match := NUMBERED.fullmatch(name)) else name): 0 for name in names}


def numbers_seen(run: LoadedRun, but_for: Sequence[Character] = ()) -> Numbers:
    stored = run.row.foe_numbers
    in_sight = (each.name for each in run.characters if not each.hidden and each not in but_for)
    return counting(kinds_among(run.characters) if stored is None else stored, in_sight)


def note_numbers_seen(write: CampaignWrite, run: LoadedRun) -> None:
    """Before anyone can leave, so that their number isn't given to the next."""
    if run.row.kind == RunKind.ENCOUNTER:
        write.change(run.row, foe_numbers=numbers_seen(run))


def number_revealed(write: CampaignWrite, run: LoadedRun, revealed: Sequence[Character]) -> None:
    numbers = number_arrivals(write, numbers_seen(run, revealed), run.characters, revealed)
    write.change(run.row, foe_numbers=numbers)


def number_in_its_fights(write: CampaignWrite, revealed: Character) -> None:
    for run in open_runs(write.campaign, kind=RunKind.ENCOUNTER):
        if revealed in run.characters:
            run.characters[run.characters.index(revealed)] = revealed
            number_revealed(write, run, [revealed])


def number_arrivals(
    write: CampaignWrite,
    before: Numbers,
    everyone: Sequence[Character],
    arrivals: Sequence[Character],
) -> Numbers:
    """Number those of a fight's combatants who come into sight now. Gives the new highest."""
    known = {each.name for each in everyone if not each.hidden and each not in arrivals}
    unseen: dict[str, list[tuple[int, Character]]] = {}
    for foe in everyone:
        read = _read(foe.name, before) if foe.place == Place.FOE and not foe.deleted else None
        if read is None or not (foe.hidden or foe in arrivals):
            continue
        was = write.before(foe)
        provisional = read[1] > before[read[0]] and (was.hidden or was.deleted)
        if provisional or (not foe.hidden and foe.name in known):
            unseen.setdefault(read[0], []).append((read[1], foe))
        elif not foe.hidden:
            known.add(foe.name)
    others = (each.name for each in arrivals if each.place != Place.FOE)
    numbers = counting(before, [*known, *others])
    names: dict[Character, str] = {}
    for kind, foes in unseen.items():
        foes.sort(key=lambda each: each[0])
        shown = [foe for _, foe in foes if not foe.hidden]
        if not (numbers[kind] == 0 and len(shown) == 1 and kind_of(shown[0].name) == kind):
            names |= dict(zip(shown, numbered(kind, len(shown), numbers[kind]), strict=True))
        numbers[kind] += len(shown)
        waiting = [(number, foe) for number, foe in foes if foe.hidden]
        taken = {number for number, _ in waiting}
        free = (number for number in count(numbers[kind] + 1) if number not in taken)
        names |= {foe: f"{kind} {next(free)}" for number, foe in waiting if number <= numbers[kind]}
    _rename(write, names)
    return numbers


def _read(name: str, kinds: Numbers) -> tuple[str, int] | None:
    match = NUMBERED.fullmatch(name)
    if name not in kinds and match and match[1] in kinds:
        return match[1], int(match[2])
    return (kind_of(name), 1) if kind_of(name) in kinds else None


def _rename(write: CampaignWrite, names: dict[Character, str]) -> None:
    renamed = [foe for foe, name in names.items() if foe.name != name]
    if older := [foe for foe in renamed if not write.before(foe).deleted]:
        text = listed([f"{foe.name} is now {names[foe]}" for foe in older])
        write.say(to_gms(f"{text}.").but(about=tuple(foe.id for foe in older)))
    for foe in renamed:
        write.change(foe, name=names[foe])
