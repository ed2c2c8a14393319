"""Keeping a name from turning round the text that it stands in."""

import re

# Overrides, embeddings, isolates, and the invisible right-to-left letters. Hebrew and Arabic need
# none of them.
CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u200f\u061c"
_CONTROL = re.compile(f"[{CONTROLS}]")
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_BEFORE_A_NUMBER = re.compile(rf"(?<=[{_RIGHT_TO_LEFT}])(?=[^\w{_RIGHT_TO_LEFT}]*+[0-9])")


def without_controls(text: str) -> str:
    if text.isascii() or not _CONTROL.search(text):
        return text
    # A stored name of nothing else must not become blank, which no name may be.
    return _CONTROL.sub("", text).strip() or "\ufffd"


def numbers_in_order(line: str) -> str:
    """For showing a line of English. After a Hebrew name, "2 → 3" would be drawn as "3 → 2"."""
    return line if line.isascii() else _BEFORE_A_NUMBER.sub("\u200e", line)
