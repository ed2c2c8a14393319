"""The facts in the game's text: names, the rulebook's terms and numbers, however it is worded."""

import re

import pytest

from rules.values.refusals import Refusal
from rules.values.words import percent
from tests.rules.wording import summed

NAMES = re.compile(
    r"\b(?:Milya|Tom|Bill|Goblin(?: \d(?! Wound))?|Dummy|Other|Witch|Assassin|Orc|Sabre|Spear|Torch"
    r"|Hex|Mend|Bolt|Magic Missile|Cure Disease|Dazed)\b"
)
TERMS = {
    "botch": "botch",
    "dodge": "dodg",
    "down": r"down\b",
    "fire": "fire",
    "heal": "heal|looks better",
    "initiative": "initiative",
    "last phase": "last phase",
    "luck": "luck",
    "miss": r"miss\b",
    "parry": "parr[yi]",
    "resist": "resist",
    "soak": "soak",
    "unseen": "unseen",
    "willpower": "willpower",
    "wound": "wound",
}


def facts(text):
    """`names, terms, numbers`. Only the numbers keep their order."""
    terms = [term for term, said in TERMS.items() if re.search(rf"\b(?:{said})", text.lower())]
    numbers = re.findall(r"<?\d+(?:\.\d+)?%?", NAMES.sub("", text))
    return ", ".join([*sorted(set(NAMES.findall(text))), *terms, *numbers])


def told(lines):
    """`[about + naming] facts (tone and readers) ~ the facts told of a closed NPC`."""
    return [_line(line) for line in lines]


def _line(line):
    named = " + ".join(dict.fromkeys(filter(None, (line.about, *line.naming))))
    marks = [line.tone] * (line.tone != "plain")
    marks += [name for name in ("gm_only", "private") if getattr(line, name)]
    parts = (
        f"[{named}]",
        _rolled(line.roll) if line.roll else facts(line.text),
        f"({', '.join(marks)})" if marks else "",
        "" if line.vague is None else f"~ {facts(line.vague) if line.vague else 'nothing'}",
    )
    return " ".join(filter(None, parts))


def _rolled(roll):
    stakes = (summed(roll.pool), facts(roll.against), *map(facts, roll.spent), "typed" * roll.typed)
    return f"{roll.label}: {', '.join(filter(None, stakes))} → {roll.successes or roll.outcome}"


def offered(offers):
    """`action(settled=value, asked?) · main · the facts of its hint · chance of success`."""
    return [_offer(offer) for offer in offers]


def _offer(offer):
    fields = [f"{name}={value}" for name, value in offer.fields.items()]
    fields += [f"{name}?" for name in offer.asks]
    chance = percent(offer.preview.success) if offer.preview and offer.preview.chances else ""
    call = f"{offer.action}({', '.join(fields)})"
    return " · ".join(filter(None, (call, "main" * offer.main, facts(offer.hint), chance)))


def refusal(attempt, *args, **fields):
    """`Kind(field) facts`."""
    with pytest.raises(Refusal) as raised:
        attempt(*args, **fields)
    refused = raised.value
    return f"{type(refused).__name__}({refused.field or ''}) {facts(refused.message)}".strip()
