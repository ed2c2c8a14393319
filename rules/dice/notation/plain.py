"""Rolls that belong to no system: dice added up, or counted as written."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.dice.notation.dialect import Counting
from rules.dice.rolls import Mark, RollResult, Term
from rules.dice.throwing import Dice, TypedDice, throw
from rules.values.words import listed, successes_count


@dataclass(frozen=True)
class Handful:
    count: int
    sides: int
    again: int | None = None
    sign: int = 1

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}"


@dataclass(frozen=True)
class Sum:
    handfuls: tuple[Handful, ...]
    added: int | None = None


Plain = Sum | Counting


def in_words(plain: Plain) -> str:
    if isinstance(plain, Counting):
        return f"Roll {plain.dice}d{plain.sides} and count {_counted(plain)}."
    first, *others = plain.handfuls
    steps = [f"roll {_thrown(first)}"]
    steps += [f"{'add' if each.sign > 0 else 'subtract'} {_thrown(each)}" for each in others]
    if plain.added:
        steps.append(f"{'add' if plain.added > 0 else 'subtract'} {abs(plain.added)}")
    return f"For a total{_range(plain)}, {listed(steps)}."


def roll_plain(
    plain: Plain, label: str, dice: Dice, typed: Sequence[int] | None = None
) -> RollResult:
    real = None if typed is None else TypedDice(typed)
    if isinstance(plain, Counting):
        roll = _count(plain, label, real or dice)
    else:
        roll = _add_up(plain, label, real or dice)
    if real:
        real.finish()
    return roll.but(typed=real is not None)


def _count(counting: Counting, label: str, dice: Dice) -> RollResult:
    def mark(face: int) -> Mark:
        if face >= counting.at_least:
            return "hit"
        return "one" if face == 1 and counting.ones_cancel else "plain"

    faces = throw(counting.dice, dice, again=counting.again, sides=counting.sides)
    marks = tuple(map(mark, faces))
    # Unlike a system's count, this one goes below 0, as it does where the notation comes from.
    successes = marks.count("hit") - marks.count("one")
    return RollResult(
        label=label,
        pool=(Term(label="Dice", dice=counting.dice),),
        faces=faces,
        marks=marks,
        sides=counting.sides,
        rerolled=len(faces) - counting.dice,
        against=f"d{counting.sides}, counting {_counted(counting)}",
        successes=successes,
        outcome="count",
        verdict=successes_count(successes).replace("-", "−"),
    )


def _add_up(plain: Sum, label: str, dice: Dice) -> RollResult:
    faces: tuple[int, ...] = ()
    addends = []
    for handful in plain.handfuls:
        shown = throw(handful.count, dice, again=handful.again, sides=handful.sides)
        faces += shown
        addends.append(Term(label=f"{handful}:", dice=handful.sign * sum(shown)))
    if plain.added:
        addends.append(Term(label="Modifier", dice=plain.added))
    result = sum(addend.dice for addend in addends)
    return RollResult(
        label=label,
        pool=tuple(Term(label=f"d{each.sides}", dice=each.count) for each in plain.handfuls),
        faces=faces,
        marks=("plain",) * len(faces),
        sides=max(handful.sides for handful in plain.handfuls),
        rating=result,
        rating_terms=tuple(addends),
        outcome="total",
        verdict=f"Total {result}".replace("-", "−"),
    )


def _counted(counting: Counting) -> str:
    parts = [f"each {_from(counting.at_least, counting.sides)}"]
    if counting.ones_cancel:
        parts.append("less one for each 1")
    if counting.again:
        parts.append(f"with a new die for each {_from(counting.again, counting.sides)}")
    return ", ".join(parts)


def _thrown(handful: Handful) -> str:
    if handful.again:
        return f"{handful} (with a new die for each {_from(handful.again, handful.sides)})"
    return str(handful)


def _from(face: int, sides: int) -> str:
    return f"{face} or more" if face < sides else str(face)


def _range(plain: Sum) -> str:
    if any(handful.again for handful in plain.handfuls):
        return ""
    ends = [sorted((h.sign * h.count, h.sign * h.count * h.sides)) for h in plain.handfuls]
    least, most = (sum(end) + (plain.added or 0) for end in zip(*ends, strict=True))
    return f" from {least} to {most}".replace("-", "−")
