"""Skills as people list them: `Fencing 4, Intrigue 6`."""

import re
from collections.abc import Iterator

ENTRY = re.compile(r"(.*?\S)(?::?\s+([0-9]{1,3}))?")
# A comma inside brackets, as in `Lore (ghosts, fae)`, is part of the name.
BETWEEN = re.compile(r"[;\n]|(?<=[0-9]),|,(?![^()]*\))")


def rated(text: str) -> Iterator[tuple[str, int | None]]:
    """Each name, with its rating if one follows it."""
    for entry in BETWEEN.split(text):
        if parts := ENTRY.fullmatch(entry.strip()):
            yield parts[1], int(parts[2]) if parts[2] else None
