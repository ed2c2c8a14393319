"""Resisting a spell from its caster's card."""

import pytest

from campaigns.access.viewers import viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.reading import LogQuery, read_log
from tests.characters.procedures.test_calls import newest_roll
from tests.characters.procedures.test_effects import MAGE

CHARM = {"charm": {"name": "Charm", "resistible": True}}


@pytest.fixture
def milya(table):
    return table.character(table.player, "Milya", {"willpower": {"permanent": 3}})


@pytest.fixture
def witch(table):
    return table.character(table.gm, "Witch", MAGE | {"spells": MAGE["spells"] | CHARM}, npc=True)


def cast(table, caster, faces=(7, 8, 9), **more):
    body = {"traits": ["Spellcasting"], "faces": faces, **more}
    return table.gm.post(f"characters/{caster}/rolls/", body)


def resist(person, casting, character, status=201):
    body = {"character": character, "faces": [7, 2, 2]}
    return person.post(f"rolls/{casting['id']}/resist/", body, status=status)


def verdict(person, roll):
    return person.get(f"rolls/{roll['id']}/")["verdict"]


def test_it_takes_the_casters_successes_once_and_joins_their_card(table, milya, witch):
    casting = cast(table, witch)
    assert "Milya resists" in table.player.page(table.url)
    assert "Milya resists" not in table.other.page(table.url)
    assert resist(table.player, casting, milya)["verdict"].endswith("keeps 2 successes")
    events, _ = read_log(viewer_of(table.other.user, table.id), LogQuery())
    assert [line.attached.label for line in cards_of(events)[0].lines] == [
        "Spellcasting",
        "Resist a spell",
    ]
    assert "already" in resist(table.player, casting, milya, 409)["detail"]
    table.undo()
    resist(table.player, casting, milya)


def test_it_follows_the_casters_luck_and_the_gms_judging_even_in_a_copy(table, milya, witch):
    casting = cast(table, witch, [1, 7, 9])
    rolled = resist(table.player, casting, milya)
    assert rolled["verdict"].endswith("is resisted")
    table.gm.post(f"rolls/{casting['id']}/luck/")
    assert verdict(table.player, rolled).endswith("keeps 1 success")
    copy = table.gm.post("campaigns/import/", table.gm.get(f"{table.path}export/"))["id"]
    events = table.gm.get(f"campaigns/{copy}/events/")["results"]
    casting, rolled = (event["data"]["rolls"][0] for event in events[:2])
    table.gm.post(f"rolls/{casting['id']}/judge/", {"difficulty": 9})
    assert verdict(table.gm, rolled).endswith("is resisted")


@pytest.mark.parametrize("secrecy", [{"visibility": "blind"}, {"hidden_difficulty": True}])
def test_successes_that_players_do_not_see_stay_unseen(table, milya, secrecy):
    casting = cast(table, table.character(table.other, "Tom", MAGE), **secrecy)
    before = table.events(table.player), table.events(table.other)
    assert "Resist this spell" not in table.player.page(table.url)
    assert resist(table.gm, casting, milya)["visibility"] == "secret"
    assert (table.events(table.player), table.events(table.other)) == before


def test_it_is_redacted_with_the_casting(table, milya, witch):
    casting = cast(table, witch)
    resist(table.player, casting, milya)
    table.gm.post(f"events/{casting['event']}/redact/")
    assert "resist" not in table.log(table.player)


def test_only_a_spell_that_came_off_and_that_nobody_resisted_unasked(table, milya, witch):
    resist(table.player, cast(table, witch, [2, 2, 2]), milya, 409)
    resist(table.player, cast(table, witch, [9], traits=["Wits"]), milya, 409)
    resist(table.gm, cast(table, witch), witch, 409)
    for targets, status in ([milya], 409), ([], 201):
        body = {"spell": "Charm", "targets": targets, "faces": [7, 8, 9]}
        event = table.gm.post(f"characters/{witch}/cast/", body)
        resist(table.player, event["data"]["rolls"][0], milya, status)


def test_judging_a_spell_anew_takes_back_its_wounds(table, milya, witch, server_rolls):
    server_rolls("8 8 8  2")
    body = {"spell": "Blast", "targets": [milya], "faces": [7, 2, 2]}
    table.gm.post(f"characters/{witch}/cast/", body)
    assert table.gm.get(f"characters/{milya}/")["sheet"]["wounds"] == 3
    table.gm.post(f"rolls/{newest_roll(table, table.gm)['id']}/judge/", {"difficulty": 8})
    assert table.gm.get(f"characters/{milya}/")["sheet"]["wounds"] == 0
