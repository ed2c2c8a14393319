"""Lines, offers, odds and refusals in short, so that a test can list all of a move's.

`Said`, `Refused` and `moves` pin facts and audiences. The rest pin wording, for where that is
the point.
"""

import re

import pytest

from rules.values.refusals import Misfit, Refusal
from rules.values.words import percent


def told(lines):
    """`[about + naming] text (tone and readers) ~ what is told of a closed NPC`."""
    return [_line(line) for line in lines]


def _line(line):
    text = f"{line.text}: {rolled(line.roll)}" if line.roll else line.text
    if line.about or line.naming:
        named = dict.fromkeys((line.about or "", *line.naming))
        text = f"[{' + '.join(named).strip()}] {text}"
    flags = [name for name in ("gm_only", "private", "hidden_difficulty") if getattr(line, name)]
    if marks := [line.tone] * (line.tone != "plain") + flags:
        text += f" ({', '.join(marks)})"
    return text if line.vague is None else f"{text} ~ {line.vague or 'nothing'}"


def rolled(roll):
    facts = (summed(roll.pool), roll.against, *roll.spent, "typed" * roll.typed)
    return f"{', '.join(filter(None, facts))} → {roll.verdict}".lstrip()


def summed(terms):
    return " + ".join(f"{term.label} {term.dice}" for term in terms)


def offered(offers):
    """`label: action(settled=value, asked?) main or minor, hint, chance of success`."""
    return [_offer(offer) for offer in offers]


def _offer(offer):
    settled = [f"{name}={value}" for name, value in offer.fields.items()]
    asked = [
        f"{name}?" + "|".join(f"{each.value}:{each.label}" for each in offer.options.get(name, ()))
        for name in offer.asks
    ]
    marks = ("main" * offer.main, "minor" * offer.minor, offer.hint)
    chance = percent(offer.preview.success) if offer.preview and offer.preview.chances else ""
    call = f"{offer.label}: {offer.action}({', '.join(settled + asked)})"
    return " · ".join(filter(None, (call, *marks, chance)))


def foreseen(preview):
    """The pool, then the chances, what points would buy, any warning, and the button."""
    parts = (
        ", ".join(filter(None, (f"{preview.label}: {preview.sum_in_words}", preview.against))),
        ", ".join(f"{each.outcome} {percent(each.probability)}" for each in preview.chances),
        ", ".join(f"{buy.label} {percent(buy.success)}" for buy in preview.buys),
        preview.warning,
        preview.button,
    )
    return [part for part in parts if part]


def refusal(attempt, *args, **fields):
    """`Kind(field): message`."""
    with pytest.raises(Refusal) as raised:
        attempt(*args, **fields)
    kind = "BadInput" if isinstance(raised.value, Misfit) else type(raised.value).__name__
    return f"{kind}({raised.value.field or ''}): {raised.value.message}"


def holds(text, *facts):
    """Each fact is in the text as whole words, so that 1 is found in neither 12 nor −1."""
    return all(re.search(rf"(?<![\w−]){re.escape(fact)}(?!\w)", text) for fact in facts)


class Said:
    """Equals a line about the first of `who` that names the others, and holds these facts.

    `to` is "all", "gm", or "readers" of that character's sheet. `exact` facts too are for those
    readers alone, while the others get the rest. `roll` has fields of the line's roll.
    """

    def __init__(self, who, *facts, to="all", exact=(), tone="plain", hidden=False, roll=None):
        self.who, self.facts, self.to, self.exact = who, facts, to, exact
        self.tone, self.hidden, self.roll = tone, hidden, roll

    def __eq__(self, line):
        who = " ".join(dict.fromkeys(filter(None, (line.about, *line.naming))))
        to = "gm" if line.gm_only else "readers" if line.private or line.vague == "" else "all"
        shown = line.vague or line.text
        roll = line.roll and dict(line.roll) | {"pool": summed(line.roll.pool)}
        return (
            (who, to, line.tone) == (self.who, self.to, self.tone)
            and line.hidden_difficulty == self.hidden
            and holds(line.text, *self.facts, *self.exact)
            and holds(shown, *self.facts)
            and not any(holds(shown, fact) for fact in self.exact)
            and (roll and {name: roll[name] for name in self.roll or ()}) == self.roll
        )

    __hash__ = None

    def __repr__(self):
        return f"Said({vars(self)})"


class Refused:
    """Equals a `refusal` of this kind, at this field, whose message holds these facts."""

    def __init__(self, kind, field, *facts):
        self.opening, self.facts = f"{kind.__name__}({field}): ", facts

    def __eq__(self, said):
        return said.startswith(self.opening) and holds(said.removeprefix(self.opening), *self.facts)

    __hash__ = None

    def __repr__(self):
        return f"{self.opening}{self.facts}"


def moves(offers):
    """`action(settled=value, asked?option) main or minor`, then the figures that it shows."""
    return [_move(offer) for offer in offers]


def _move(offer):
    settled = [f"{name}={value}" for name, value in offer.fields.items()]
    asked = [
        f"{name}?" + "|".join(each.value for each in offer.options.get(name, ()))
        for name in offer.asks
    ]
    chance = percent(offer.preview.success) if offer.preview and offer.preview.chances else ""
    figures = re.findall(r"\d+(?:\.\d+)?%?", f"{offer.hint} {chance}")
    marks = ("main" * offer.main, "minor" * offer.minor, *figures)
    return " ".join(filter(None, (f"{offer.action}({', '.join(settled + asked)})", *marks)))
