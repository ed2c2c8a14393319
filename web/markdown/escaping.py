"""Text that stays text inside Markdown."""

import re

MARKS = re.compile(r"[\\`*_\[\]<>|~&#]")


def plain(text: str) -> str:
    """On one line, and never at the start of one, where more would count as markup."""
    return MARKS.sub(r"\\\g<0>", " ".join(text.split()))
