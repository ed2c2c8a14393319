"""The GM's forms for a card that is still open."""

import pytest
from django.utils.text import slugify
from selectolax.lexbor import LexborHTMLParser

from tests.combat.ambush import INITIATIVE
from tests.transfer.test_reports import rolls


def opened(fight):
    card = fight.seen()["view"]["open_cards"][-1]["card"]
    return LexborHTMLParser(fight.gm.page(f"{fight.url}?unfold={slugify(card)}"))


def forms(fight):
    return [
        {each.attributes["name"]: each.attributes["value"] or "" for each in form.css("input")}
        for form in opened(fight).css("form.numbers")
    ]


def defences(fight):
    return [each.text() for each in opened(fight).css("#rulings [name=defence]")]


@pytest.fixture
def struck(fight):
    fight.initiative(INITIATIVE)
    fight.play("attack", target="Goblin 2", faces="3 7 5 8")
    fight.play("defend", defence="take")
    fight.play("roll", faces="10 4 1 7 8 6 4")
    fight.play("roll", faces="4")
    return fight


def test_the_numbers_open_as_they_stand_and_saving_them_untouched_changes_nothing(struck):
    attack, *_, wounds = forms(struck)
    assert [attack[name] for name in ("dice", "difficulty", "successes")] == ["4", "6", "2"]
    assert wounds["wounds"] == "3"
    for form in forms(struck):
        struck.gm.submit(f"{struck.url}moves/override/", form, status=409)


def test_a_new_difficulty_does_not_also_rule_the_old_successes(struck):
    struck.gm.submit(f"{struck.url}moves/override/", forms(struck)[0] | {"difficulty": "9"})
    assert (forms(struck)[0]["successes"], struck.sheet("Goblin 2")["wounds"]) == ("0", 0)
    assert defences(struck) == []


def test_the_defence_that_was_made_is_not_offered(struck):
    assert defences(struck) == ["Dodge instead", "Parry instead"]


def test_no_parry_is_offered_against_an_arrow(table, fight):
    bow = {"weapons": {"bow": {"name": "Bow", "ability": "Missile Weapon"}}}
    table.gm.patch(f"characters/{fight.id_of('Milya')}/", {"sheet": bow})
    fight.initiative(INITIATIVE)
    fight.play("attack", target="Goblin 2", weapon="bow", faces="8 8")
    fight.play("defend", defence="take")
    assert defences(fight) == ["Dodge instead"]


@pytest.mark.parametrize(
    ("move", "ruling", "told"),
    [
        ("override", {"roll": "attack", "successes": 1}, "The GM rules"),
        ("override", {"wounds": 1}, "The GM rules"),
        ("correct", {"kind": "magic"}, "The GM corrects"),
    ],
)
def test_a_ruling_on_a_redacted_card_is_as_secret_as_the_card(struck, table, move, ruling, told):
    last = table.events(table.gm)[0]["id"]
    card = struck.seen()["view"]["open_cards"][-1]["card"]
    struck.gm.submit(f"/events/{last}/redact/", {"card": card})
    before = table.log(table.player)
    assert "attacks Goblin 2" not in before
    struck.play(move, **ruling)
    assert told in table.log(table.gm)
    assert table.log(table.player) == before
    assert table.gm.page(struck.url).count('class="tag bad">redacted<') == 2  # With the ruling.
    redaction = next(each for each in table.events(table.gm) if each["kind"] == "redaction")
    shown = table.gm.post(f"events/{redaction['id']}/undo/")
    retold = table.events(table.player)[0]["text"]
    assert (retold.startswith(told), "attacks Goblin 2" in retold) == (True, True)
    table.gm.post(f"events/{shown['id']}/undo/")
    assert table.log(table.player) == before


def test_the_rest_of_a_redacted_attack_is_hidden_until_the_redaction_is_undone(fight, table):
    fight.initiative(INITIATIVE)
    attack = fight.play("attack", target="Goblin 2", faces="3 7 5 8")["event"]
    redaction = table.gm.post(f"events/{attack}/redact/")["id"]
    before = table.log(table.other)
    fight.play("defend", defence="take")
    fight.play("roll", faces="10 4 1 7 8 6 4")
    assert table.log(table.other) == before
    table.gm.post(f"events/{redaction}/undo/")
    assert "10 4 1 7 8 6 4" in table.log(table.other)


def test_a_roll_that_a_ruling_leaves_unused_counts_as_undone_until_that_is(struck, table):
    def undone():
        return [row["Roll"] for row in rolls(table, table.gm) if row["Undone"] == "yes"]

    struck.play("override", roll="attack", successes=0)
    assert sorted(undone()) == ["Damage", "Soak"]
    struck.undo()
    assert undone() == []


def test_neither_initiative_nor_a_dodge_counts_as_a_success_in_the_recap(fight, table):
    fight.initiative(INITIATIVE)
    fight.play("attack", target="Tom", faces="8 8 8 8")
    fight.play("defend", defence="dodge")
    dice = table.gm.get(f"{table.path}evenings/draft/")["text"].partition("## The dice")[2]
    assert "Dodge" in table.log(table.other)
    assert ("**Pia**" in dice, "**Otto**" in dice) == (True, False), dice
