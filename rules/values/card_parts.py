"""A card may be made of parts, each of which is redrawn by itself. The log shows them as one."""

import re
from uuid import UUID

MARK = ":part:"
TOKEN = re.compile(r"[0-9a-f]{32}")


def begun_by(card: str) -> UUID | None:
    """The card of a call, an attack or a spell is named for its first event."""
    token = TOKEN.search(card)
    return UUID(token[0]) if token else None


def part_key(card: str, number: int) -> str:
    """Part 0 is the heading."""
    return f"{card}{MARK}{number}"


def read_part(key: str) -> tuple[str, int] | None:
    card, mark, number = key.rpartition(MARK)
    return (card, int(number)) if mark and number.isdecimal() and len(number) < 9 else None
