import re
from pathlib import Path
from typing import get_args

import rules.systems.storyteller
from rules.systems.storyteller.rolls.dice import Outcome
from rules.systems.storyteller.system import SYSTEM


def test_every_link_to_a_rule_finds_exactly_one():
    sources = Path(rules.systems.storyteller.__file__).parent.rglob("*.py")
    code = "".join(source.read_text(encoding="utf-8") for source in sources)
    linked = {*re.findall(r'rule="([a-z-]+)"', code), *get_args(Outcome), "no-dice", "conditions"}
    slugs = [rule.slug for rule in SYSTEM.reference]
    assert {slug: slugs.count(slug) for slug in linked} == dict.fromkeys(linked, 1)
