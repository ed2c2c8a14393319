"""A card may be made of parts, each of which is redrawn by itself. The log shows them as one."""

MARK = ":part:"


def part_key(card: str, number: int) -> str:
    """Part 0 is the heading."""
    return f"{card}{MARK}{number}"


def read_part(key: str) -> tuple[str, int] | None:
    card, mark, number = key.rpartition(MARK)
    return (card, int(number)) if mark and number.isdecimal() and len(number) < 9 else None
