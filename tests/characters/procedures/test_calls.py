"""A GM's call for a roll, over the API and the pages."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

WATCHFUL = {"attributes": {"wits": 2}, "abilities": {"Alertness": 1}}


@pytest.fixture
def milya(table):
    return table.character(table.player, "Milya", WATCHFUL)


@pytest.fixture
def tom(table):
    return table.character(table.other, "Tom", WATCHFUL)


def ask(table, *characters, by=None, status=201, **terms):
    body = {"characters": characters, "traits": ["Wits", "Alertness"], **terms}
    return (by or table.gm).post(f"{table.path}calls/", body, status=status)


def move(person, call, action, status=None, **fields):
    return person.post(f"calls/{call['id']}/actions/{action}/", fields, status=status)


def newest_roll(table, person):
    return next(roll for event in table.events(person) for roll in event["data"]["rolls"])


def waiting_on(person):
    return [each["text"] for each in person.get("inbox/")["results"]]


def test_a_call_with_no_names_lands_in_the_whole_partys_inbox(table, milya, tom):
    table.character(table.gm, "Innkeeper", npc=True)
    call = ask(table)
    assert [row["name"] for row in call["view"]["rows"]] == ["Milya", "Tom"]
    assert (waiting_on(table.player), waiting_on(table.gm)) == (
        ["Milya to roll: Wits + Alertness"],
        [],
    )
    move(table.player, call, "roll", character=milya, faces=[6, 7, 2])
    assert (waiting_on(table.player), waiting_on(table.other)) == (
        [],
        ["Tom to roll: Wits + Alertness"],
    )


def test_one_players_answer_does_not_make_anothers_stale(table, milya, tom):
    call = ask(table)
    step = table.other.get(f"calls/{call['id']}/")["step"]
    move(table.player, call, "roll", character=milya, step=step)
    assert move(table.other, call, "roll", character=tom, step=step)["over"]
    assert table.gm.get(f"{table.path}calls/")["results"] == []


def test_each_role_has_its_own_part_in_a_call(table, milya, tom):
    ask(table, milya, by=table.player, status=403)
    ask(table, milya, by=table.outsider, status=404)
    call = ask(table, milya)
    for person, status in (table.other, 403), (table.spectator, 403), (table.outsider, 404):
        move(person, call, "roll", status, character=milya)
        person.post(f"calls/{call['id']}/preview/", {"character": milya}, status=status)
    move(table.player, call, "cancel", 403)
    assert table.spectator.get(f"calls/{call['id']}/")["actions"] == []
    assert move(table.gm, call, "roll", character=milya)["over"]


def test_a_preview_follows_the_players_choices(table, milya):
    preview = f"calls/{ask(table, milya)['id']}/preview/"
    plain, willed = (
        table.player.post(preview, {"character": milya, "willpower": spent})["chances"][0]
        for spent in (False, True)
    )
    assert plain["outcome"] == "success"
    assert plain["probability"] < willed["probability"] == pytest.approx(1)


def test_a_hidden_difficulty_gives_faces_and_no_odds_until_its_verdict_is_released(table, milya):
    call = ask(table, milya, difficulty=9, hidden_difficulty=True)
    preview = table.player.post(f"calls/{call['id']}/preview/", {"character": milya})
    assert (preview["chances"], preview["against"]) == ([], "")
    move(table.player, call, "roll", character=milya, faces=[9, 8, 2])
    assert "successes" not in newest_roll(table, table.player)
    move(table.gm, call, "release_rolls")
    assert newest_roll(table, table.player)["successes"] == 1
    told = table.player.page(f"/calls/{call['id']}/") + table.player.page(table.url)
    assert "ifficulty 9" not in told
    assert "ifficulty: 9" not in told
    assert "Difficulty: 9" in table.gm.page(f"/calls/{call['id']}/")


def test_releasing_a_called_roll_from_the_log_settles_the_call(table, milya):
    call = ask(table, milya, hidden_difficulty=True)
    move(table.player, call, "roll", character=milya)
    table.gm.post(f"rolls/{newest_roll(table, table.gm)['id']}/reveal/")
    assert waiting_on(table.gm) == []
    table.undo()
    assert waiting_on(table.gm) == ["The GM to release Milya's result: Wits + Alertness"]


def test_luck_works_on_a_called_roll_after_the_call_is_over(table, milya):
    call = ask(table, milya)
    move(table.player, call, "roll", character=milya, faces=[1, 8, 3])
    assert table.player.post(f"rolls/{newest_roll(table, table.player)['id']}/luck/")["successes"]
    assert table.player.get(f"calls/{call['id']}/")["view"]["rows"][0]["text"] == "1 success"


def test_undo_gives_back_the_point_and_the_turn_and_then_the_call(table, milya):
    call = ask(table, milya)
    move(table.player, call, "roll", character=milya, willpower=True)
    table.undo()
    assert table.player.get(f"characters/{milya}/")["sheet"]["willpower"]["temporary"] == 1
    assert waiting_on(table.player) == ["Milya to roll: Wits + Alertness"]
    table.undo()
    table.player.get(f"calls/{call['id']}/", status=404)


def test_a_roll_made_again_after_an_undo_leaves_the_first_one_in_the_log(table, milya):
    call = ask(table, milya)
    move(table.player, call, "roll", character=milya, faces=[2, 3, 4])
    table.undo()
    move(table.player, call, "roll", character=milya, faces=[7, 8, 9])
    rolls = [roll for event in table.events(table.player) for roll in event["data"]["rolls"]]
    assert {(*roll["faces"], roll["undone"]) for roll in rolls} == {
        (2, 3, 4, True),
        (7, 8, 9, False),
    }


def test_a_ban_on_typed_dice_holds_in_a_call(table, milya):
    table.gm.patch(table.path, {"players_type_dice": False})
    call = ask(table, milya)
    assert 'name="faces"' not in table.player.page(f"/calls/{call['id']}/")
    move(table.player, call, "roll", 403, character=milya, faces=[9, 9, 9])


def test_a_call_to_a_hidden_character_does_not_exist_for_players(table, milya):
    before = table.player.get(f"{table.path}calls/"), table.log(table.player)
    call = ask(table, table.character(table.gm, "Assassin", npc=True, hidden=True), label="Lurk")
    move(table.gm, call, "cancel")
    assert (table.player.get(f"{table.path}calls/"), table.log(table.player)) == before
    table.player.get(f"calls/{call['id']}/", status=404)
    assert "Lurk" not in table.player.page(table.url)


def test_deleting_the_last_one_asked_ends_the_call(table, milya):
    call = ask(table, milya)
    table.gm.delete(f"characters/{milya}/")
    assert table.gm.get(f"calls/{call['id']}/")["over"]


def test_the_table_page_takes_no_more_queries_for_more_calls(table, milya, tom):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            table.player.page(table.url)
        return len(captured)

    ask(table, milya)
    table.player.page(table.url)
    few = queries()
    for _ in range(4):
        ask(table)
    assert queries() == few


@pytest.mark.parametrize("system", ["unknown"])
def test_in_the_unknown_a_player_ticks_an_item_of_their_own(table):
    sheet = {"attributes": {"wits": 2}, "items": {"lens": {"name": "Lens", "dice": 2}}}
    wren = table.character(table.player, "Wren", sheet)
    call = ask(table, traits=["Wits"], needed=3, target=7)
    (offer,) = table.player.get(f"calls/{call['id']}/")["view"]["rows"][0]["offers"]
    ticked = [option["value"] for option in offer["options"]["using"]]
    move(table.player, call, "roll", character=wren, using=ticked, faces=[7, 7, 7, 2])
    assert newest_roll(table, table.player)["outcome"] == "success"


def test_a_player_gets_their_own_dice_and_luck_where_they_answered(table, milya, tom, server_rolls):
    call = ask(table, milya, tom)
    server_rolls("1 7 3")
    move(table.player, call, "roll", character=milya)

    def card(person):
        return LexborHTMLParser(person.page(table.url)).css_first(f"#call-{call['id']}")

    assert [die.text() for die in card(table.player).css(".die")] == ["1", "7", "3"]
    assert "Spend 1 Luck" in card(table.player).text()
    assert not card(table.other).css(".die")


@pytest.mark.parametrize(
    ("system", "terms", "answer", "judged", "fact"),
    [
        (
            "storyteller",
            {"traits": ["Wits"], "difficulty": 8},
            "roll",
            "difficulty",
            "Difficulty: 4",
        ),
        ("unknown", {"traits": ["Wits"], "needed": 2}, "roll", "needed", "Needs: 4"),
        ("challenges", {"skill": "Lore", "difficulty": 8}, "stand", "difficulty", "Difficulty 4"),
    ],
)
def test_a_lone_roll_judged_anew_mends_its_call(table, terms, answer, judged, fact):
    ann = table.character(table.player, "Ann", {"skills": {"Lore": 5}} if "skill" in terms else {})
    call = table.gm.post(f"{table.path}calls/", terms)
    move(table.player, call, answer, character=ann)
    table.gm.post(f"rolls/{newest_roll(table, table.gm)['id']}/judge/", {judged: 4})
    assert fact in table.player.get(f"calls/{call['id']}/")["view"]["facts"]
    assert fact in table.gm.post(f"calls/{call['id']}/again/")["view"]["facts"]


def test_luck_can_be_tapped_on_a_roll_whose_result_is_hidden(table):
    ann = table.character(table.player, "Ann", {"luck": {"permanent": 2}})
    call = table.gm.post(f"{table.path}calls/", {"traits": ["Wits"], "hidden_difficulty": True})
    move(table.player, call, "roll", character=ann, faces=[1])
    assert 'aria-label="Spend 1 Luck on this 1"' in table.player.page(table.url)


@pytest.mark.parametrize("system", ["unknown"])
@pytest.mark.parametrize("terms", [{}, {"goal": 6, "tries": 4}])
def test_a_pool_that_nobody_could_roll_is_refused_to_the_gm(table, terms):
    wren = table.character(table.player, "Wren", {"skills": {"Climb": 1}})
    refusal = ask(table, wren, traits=["Dexterity", "Wits"], status=400, **terms)
    assert "one attribute" in refusal["detail"]
    call = ask(table, wren, traits=["Climb"], **terms)
    assert (
        "traits" in table.player.get(f"calls/{call['id']}/")["view"]["rows"][0]["offers"][0]["asks"]
    )
