"""Lines, offers, odds and refusals on one line each, so that a test can list all of a move's."""

import pytest

from rules.values.refusals import Refusal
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
    return f"{type(raised.value).__name__}({raised.value.field or ''}): {raised.value.message}"
