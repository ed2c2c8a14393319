"""The ladder through the API and its pages: secrets, comings and goings, and waiting for days."""

import pytest

from tests.combat.ambush import INITIATIVE, Ambush, seat_the_party

TIED = {**INITIATIVE, "Tom": "8 8 8 2 2", "Goblin 1": "8 8 8", "Bill": "2 2 2"}


def inbox(person):
    return [each["text"] for each in person.get("inbox/")["results"]]


def test_a_hidden_foe_shows_in_none_of_a_players_views(table, fight, server_rolls):
    assassin = fight.add("Assassin", hidden=True, wits=3, alertness=2)["hidden"][0]
    fight.initiative({**INITIATIVE, "Assassin": "8 8 8 8 2"})
    assert fight.headline == "Turn 1 · tick 4 · Assassin's move"
    view = fight.seen(table.player)["view"]
    assert view["headline"] == "Turn 1 · tick 3 · Waiting for the GM"
    assert [rung["tick"] for rung in view["rungs"]] == [3, 2, 0, -1]
    fight.play("hold")
    refusal = table.player.post(f"{fight.path}actions/attack/", {"target": assassin}, status=404)
    for person in (table.player, table.spectator):
        pages = [person.page(url) for url in ("/", table.url, fight.url, f"{table.url}fights/")]
        everything = str([pages, fight.seen(person), table.events(person), refusal])
        assert "Assassin" not in everything
        assert assassin not in everything


def test_a_foes_ratings_reach_a_players_odds_only_once_its_sheet_is_open(table, fight):
    fight.initiative(INITIATIVE)

    def target(person):
        return fight.seen(person)["view"]["move"]["weapons"][0]["foes"][0]

    closed, known = target(table.player), target(table.gm)
    assert closed["hit"] == pytest.approx(known["hit"])
    assert (closed["hit_if_defended"], closed["wounds"], closed["drop"]) == (None, None, None)
    assert 0 < known["hit_if_defended"] < known["hit"]
    assert 0 < known["drop"] < known["wounds"]
    table.gm.patch(f"characters/{known['id']}/", {"open": True})
    assert target(table.player) == known


def test_a_moves_odds_follow_its_fields(table, fight):
    fight.initiative(INITIATIVE)

    def odds(action, by=table.player, status=None, **fields):
        return by.post(f"{fight.path}odds/{action}/", fields, status=status)

    goblin = fight.id_of("Goblin 1")
    assert odds("attack", target=goblin, modifier=-3)["chances"][0]["probability"] == 0.5
    sure = odds("attack", target=goblin, willpower=True)
    assert sure["chances"][0]["probability"] == pytest.approx(1)
    assert odds("other_roll", traits=["wits", "Alertness"])["button"] == "Roll 3 dice"
    assert odds("cast", table.other, character=fight.id_of("Tom"), spell="Magic Missile")["pool"]
    odds("other_roll", character=goblin, traits=["Stamina"], status=403)


def test_removing_someone_during_a_tie_skips_nobody(table, fight):
    fight.initiative(TIED)
    fight.play("attack", target="Goblin 2", faces="3 7 5 8")
    fight.play("leave", character="Tom")
    fight.play("defend", defence="dodge", faces="6 7 9 2")
    assert fight.headline == "Turn 1 · tick 3 · Goblin 1's move"
    fight.play("pass")
    assert fight.headline == "Turn 1 · tick 0 · Bill's move"


def test_a_newcomer_does_not_make_a_spell_come_off_twice(table, fight, server_rolls):
    fight.initiative({**INITIATIVE, "Milya": "8 2 2", "Tom": "2 2 2 2 2"})
    fight.play("cast", spell="Cure Disease")
    server_rolls("8 2 2")
    fight.add("Latecomer")
    for name in ("Milya", "Latecomer"):
        fight.play("pass", character=name)
    fight.play("roll", faces="7 3 4")
    for name in ("Tom", "Goblin 2", "Goblin 1"):
        fight.play("pass", character=name)
    assert table.log(table.gm).count("Cure Disease comes off") == 1
    assert fight.headline == "Turn 2 · declaring"


def test_a_deleted_caster_takes_the_spell_along_and_leaves_the_rolls(table, fight):
    fight.initiative({**INITIATIVE, "Milya": "2 2 2"})
    fight.play("cast", spell="Magic Missile")
    table.gm.delete(f"characters/{fight.id_of('Tom')}/")
    assert "Tom" not in fight.rows()
    assert not any(rung["spells"] for rung in fight.seen()["view"]["rungs"])
    assert "Tom: 1 3 5 8 6" in table.log(table.player)
    assert "Bill&#x27;s move" in table.player.page(fight.url)


def test_foes_of_one_name_keep_their_own_wounds(table):
    goblins = [table.character(table.gm, "Goblin", npc=True) for _ in range(3)]
    fight = table.gm.post(f"{table.path}encounters/", {"characters": goblins})
    hurt = {"character": goblins[1], "wounds": 2}
    (rung,) = table.gm.post(f"encounters/{fight['id']}/actions/set_wounds/", hurt)["view"]["rungs"]
    assert [row["wounds"] for row in rung["rows"]] == [0, 2, 0]


def test_a_fight_holds_200_combatants_and_no_more(table):
    seat_the_party(table)
    fight = Ambush(table, goblins=197)
    refusal = table.gm.post(f"{fight.path}combatants/", {"foes": [{"name": "Wolf"}]}, status=400)
    assert "at most 200 combatants, not 201" in refusal["detail"]
    assert len(fight.rows()) == 200


def test_a_stale_move_or_one_out_of_turn_spends_nothing(table, fight):
    step = fight.initiative(TIED)["step"]
    refusal = fight.play("pass", table.other, character="Tom", status=409)
    assert refusal["detail"] == "It is not Tom's move. Milya's move."
    fight.play("pass", step=step)
    assert "moved on" in fight.play("pass", step=step, status=409)["detail"]
    assert fight.headline == "Turn 1 · tick 3 · Tom's move"


def test_the_inbox_passes_a_fight_from_hand_to_hand(table, fight):
    assert inbox(table.player) == ["Milya may declare actions and roll initiative"]
    fight.play("own_initiative", table.player, faces="2 2 2")
    assert inbox(table.player) == []
    others = {name: faces for name, faces in INITIATIVE.items() if name != "Milya"}
    fight.initiative({**others, "Goblin 1": "8 8 8"})
    assert (inbox(table.gm), inbox(table.player)) == (["Goblin 1's move"], [])
    fight.play("attack", target="Milya", faces="8 8 2")
    assert (inbox(table.gm), inbox(table.player)) == ([], ["Milya may defend"])
    assert f'href="{fight.url}"' in table.player.page("/")
    fight.play("defend", table.player, defence="parry", faces="8 8 2 2")
    assert (inbox(table.player), inbox(table.other)) == ([], ["Tom's move"])


def test_a_running_fights_page_has_the_tables_talk_but_no_other_fights_cards(table, fight):
    table.gm.post(f"{table.path}chat/", {"text": "The reeds stand up."})
    Ambush(table, name="Elsewhere").play("initiative")
    page = table.player.page(fight.url)
    assert "The reeds stand up." in page
    assert "Turn 1: initiative" not in page


def test_a_fight_stops_asking_for_luck_once_the_last_point_goes_on_another_roll(table, fight):
    fight.initiative(INITIATIVE)
    milya = f"characters/{fight.id_of('Milya')}/"
    table.player.patch(milya, {"sheet": {"luck": {"temporary": 1}}})
    elsewhere = table.player.post(f"{milya}rolls/", {"traits": ["Wits"], "faces": [1, 7]})
    fight.play("attack", target="Goblin 1", faces="1 2 3 4")
    assert fight.headline == "Turn 1 · tick 3 · Milya botched and may spend Luck"
    table.player.post(f"rolls/{elsewhere['id']}/luck/")
    assert fight.headline == "Turn 1 · tick 2 · Tom's move"


def test_an_empty_track_of_the_campaigns_own_is_left_off_the_ladder(table, fight):
    brine = {"tracks": {"brine": {"name": "Brine", "max": 10, "shown": True}}}
    table.gm.patch(f"{table.path}template/", brine)
    for name, row in fight.rows().items():
        level = {"tracks": {"brine": {"current": 2 * (name == "Milya")}}}
        table.gm.patch(f"characters/{row['id']}/", {"sheet": level})
    page = table.gm.page(fight.url)
    assert (page.count("Brine 2/10"), page.count("Brine 0/10")) == (1, 0)
