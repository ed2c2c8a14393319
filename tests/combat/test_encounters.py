import pytest

from rules.systems.registry import systems
from tests.combat.ambush import INITIATIVE

WITH_FIGHTS = [key for key, system in systems().items() if system.encounter]


def start(table, status=None, **lineup):
    return table.gm.post(f"{table.path}encounters/", {"party": True, **lineup}, status=status)


def names(person, encounter):
    return [
        row["name"]
        for rung in person.get(f"encounters/{encounter['id']}/")["view"]["rungs"]
        for row in rung["rows"]
    ]


@pytest.mark.parametrize("system", WITH_FIGHTS)
def test_every_system_starts_a_fight_that_the_whole_table_can_follow(table):
    table.character(table.player, "Milya")
    fight = start(table, name="The ford", foes=[{"name": "Thug", "count": 2, "stat_block": {}}])
    assert len(fight["hidden"]) == 2
    assert fight["actions"]
    for person in (table.player, table.spectator):
        assert "Thug" not in str(person.get(f"encounters/{fight['id']}/"))
        assert person.get(f"{table.path}encounters/")["results"][0]["name"] == "The ford"
    table.outsider.get(f"encounters/{fight['id']}/", status=404)


def test_the_pages_open_before_and_during_a_fight(table):
    table.character(table.player, "Milya")
    assert "Start in plain sight" in table.gm.page(f"{table.url}fight/")
    assert "No fight is under way" in table.player.page(f"{table.url}fight/")
    assert "Cave bear" in table.gm.page(f"{table.url}bestiary/")
    start(table, name="The ford", foes=[{"name": "goblin"}])
    for person in (table.gm, table.player, table.spectator):
        assert "Turn 1" in person.page(f"{table.url}fight/")
        assert "The ford" in person.page(table.url)


def test_a_player_on_another_page_is_told_of_their_fight_and_of_their_move(table, fight):
    sheet = f"/characters/{fight.id_of('Milya')}/"
    fight.initiative(INITIATIVE)
    assert "Waiting on you:</b> Milya&#x27;s move" in table.player.page(sheet)
    assert "Ambush at the ford is under way" in table.other.page(sheet)
    assert "under way" not in table.spectator.page(sheet)
    fight.play("end")
    assert "Ambush at the ford" not in table.player.page(f"{table.url}characters/")
