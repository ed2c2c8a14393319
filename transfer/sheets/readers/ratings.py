"""A rating as people write it: `3`, `+3`, `(3)`, `3/5`, `3 dots`, `●●●○○` or `XXXOO`."""

import re

FULL = "●•⚫⬤◉■◼◆★☒*"
EMPTY = "○◦⚪◯□◻◇☆☐"
NUMBER = r"[+\-−]?\d{1,9}(?:[.,]0+)?(?: ?(?:/|of) ?\d{1,9})?(?: (?:dots?|dice|pts?|points?))?"
DOTS = (
    rf"[{FULL}{EMPTY}](?>(?: ?[{FULL}{EMPTY}])*)(?:[oO]+(?![^\W\d]))?"
    r"|(?<![^\W\d])(?:[xX]++[oO]*+|[oO]{2,}+)(?![^\W\d])"
)
RATING = rf"[(\[]?(?:{NUMBER}|{DOTS})[)\]]?"
SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d+)?[eE]\+?0?\d")
MONTH = r"[^\W\d]{3,4}\.?"
DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?:[ T][\d:]+)?|\d\d?(?:-|\. ){MONTH}|{MONTH}-\d\d"
)
YES = frozenset(("yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "wahr", "vrai"))
NO = frozenset(("no", "n", "false", "0", "nein", "non", "falsch", "faux"))


def is_rating(text: str) -> bool:
    return len(text) <= 80 and bool(re.fullmatch(RATING, text))


def read_rating(text: str) -> tuple[int, ...]:
    """One number, or two from `3/5`."""
    text = " ".join(text.replace("\ufe0f", "").split()).removeprefix("'")
    if SCIENTIFIC.fullmatch(text):
        text = f"{float(text.replace(',', '.')):.9g}"
    if DATE.fullmatch(text):
        raise ValueError(
            f"“{text}” is a date. A spreadsheet makes one of 4/5: write “4 of 5” there instead."
        )
    if re.match(r"=[^=]", text):
        raise ValueError(
            f"“{text[:40]}” is not a whole number, but a formula with no saved result. "
            "Open the file in a spreadsheet and save it again."
        )
    if not is_rating(text) or re.search(r"[.,]000", text):
        raise ValueError(f"“{text[:40]}” is not a whole number or a row of dots.")
    if numbers := re.findall(r"(-?\d+)(?:[.,]0+)?", text.replace("−", "-")):
        return tuple(map(int, numbers))
    if not text.strip("oO()[]"):
        raise ValueError(f"“{text}” could be full dots or empty ones. Give a number.")
    return (sum(mark in f"{FULL}xX" for mark in text),)


def read_flag(text: str) -> bool:
    word = text.strip().casefold()
    if word not in YES | NO:
        raise ValueError(f"“{text[:40]}” is neither yes nor no.")
    return word in YES
