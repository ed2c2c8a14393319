from collections.abc import Sequence


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def dice_count(count: int) -> str:
    return counted(count, "die", "dice")


def successes_count(count: int) -> str:
    return counted(count, "success", "successes")


def signed(number: int) -> str:
    return f"−{-number}" if number < 0 else f"+{number}"


def listed(names: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def cut_to(most: int, items: Sequence[str]) -> list[str]:
    """If there are too many, the last is as in '3 more'."""
    return [*items[: most - 1], f"{len(items) - most + 1} more"] if items[most:] else list(items)


def percent(probability: float, places: int = 0) -> str:
    """Rounded, but never to a certainty that isn't one."""
    rounded, step = round(probability * 100, places), 10**-places
    if rounded == 0 and probability > 0:
        return f"<{step:.{places}f}%"
    if rounded == 100 and probability < 1 - 1e-12:
        return f">{100 - step:.{places}f}%"
    return f"{rounded:.{places}f}%"


def as_words(name: object) -> str:
    """`no_hits` as No hits."""
    text = str(name).replace("_", " ")
    return text[:1].upper() + text[1:]
