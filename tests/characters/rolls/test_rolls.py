import pytest

SHEET = {
    "attributes": {"intelligence": 4, "dexterity": 4},
    "abilities": {"Linguistics": 2, "Melee": 2},
    "willpower": {"permanent": 5, "temporary": 2},
    "luck": {"permanent": 3, "temporary": 1},
}
MANUSCRIPT = {
    "traits": ["intelligence", "LINGUISTICS"],
    "difficulty": 8,
    "faces": [1, 4, 8, 9, 2, 5],
}


@pytest.fixture
def tom(table):
    return f"characters/{table.character(table.player, 'Tom', SHEET)}/"


def points(table, tom):
    sheet = table.gm.get(tom)["sheet"]
    return sheet["willpower"]["temporary"], sheet["luck"]["temporary"]


def test_a_roll_shows_the_sum_of_its_pool(table, tom):
    roll = table.player.post(f"{tom}rolls/", MANUSCRIPT, status=201)
    assert [(term["label"], term["dice"]) for term in roll["pool"]] == [
        ("Intelligence", 4),
        ("Linguistics", 2),
    ]
    assert (roll["dice"], roll["successes"], roll["outcome"]) == (6, 1, "success")
    assert table.other.get(f"rolls/{roll['id']}/")["faces"] == MANUSCRIPT["faces"]


def test_willpower_and_then_luck_are_paid_for_and_undone_in_order(table, tom):
    roll = table.player.post(f"{tom}rolls/", {**MANUSCRIPT, "willpower": True})
    assert roll["successes"] == 2
    assert table.player.post(f"rolls/{roll['id']}/luck/")["successes"] == 3
    assert points(table, tom) == (1, 0)
    table.gm.post(f"events/{roll['event']}/undo/", status=409)
    table.undo()
    assert table.player.get(f"rolls/{roll['id']}/")["successes"] == 2
    table.undo()
    assert points(table, tom) == (2, 1)
    undone = table.player.get(f"rolls/{roll['id']}/")
    assert (undone["undone"], undone["faces"]) == (True, MANUSCRIPT["faces"])
    table.player.post(f"rolls/{roll['id']}/luck/", status=409)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"faces": [7, 8]}, "needs 6 faces"),
        ({"traits": ["Melle"]}, "Did you mean “Melee”?"),
        ({"modifier": 999_999_999}, "100"),
        ({"modifier": 99}, "at most 100 dice"),
        ({"traits": ["Willpower"], "faces": None}, "Willpower roll"),
        ({"colour": "red"}, "no field “colour”"),
    ],
)
def test_a_bad_roll_names_its_cause_and_spends_nothing(table, tom, fields, words):
    body = {**MANUSCRIPT, "willpower": True, **fields}
    assert words in table.player.post(f"{tom}rolls/", body, status=400)["detail"]
    assert points(table, tom) == (2, 1)
    assert table.events(table.gm, "kind=roll") == []


def test_a_point_that_is_not_there_is_refused(table, tom):
    table.player.patch(tom, {"sheet": {"willpower": {"temporary": 0}}})
    problem = table.player.post(f"{tom}rolls/", {**MANUSCRIPT, "willpower": True}, status=409)
    assert "no temporary Willpower" in problem["detail"]


def test_a_repeated_key_rolls_once_and_spends_once(table, tom):
    body, key = {"traits": ["Dexterity"], "willpower": True}, {"Idempotency-Key": "a"}
    first, second = (table.player.post(f"{tom}rolls/", body, headers=key) for _ in range(2))
    assert first == second
    assert points(table, tom) == (1, 1)


def test_a_gm_roll_is_the_rollers_and_the_gms_until_revealed(table, tom):
    roll = table.player.post(f"{tom}rolls/", {**MANUSCRIPT, "visibility": "gm"})
    path = f"rolls/{roll['id']}/"
    assert roll["successes"] == 1
    table.other.get(path, status=404)
    table.player.post(f"{path}reveal/", status=403)
    table.gm.post(f"{path}reveal/")
    assert "1 4 8 9 2 5 → 1 success" in table.log(table.other)
    table.undo()
    assert "1 4 8" not in table.log(table.other)


def test_a_blind_roll_tells_its_roller_only_that_it_was_made(table, tom, server_rolls):
    server_rolls("1 4 8 9")
    roll = table.player.post(f"{tom}rolls/", {"traits": ["Dexterity"], "visibility": "blind"})
    assert not {"faces", "successes", "outcome", "marks", "verdict"} & roll.keys()
    table.player.post(f"rolls/{roll['id']}/luck/", status=409)
    assert table.gm.get(f"rolls/{roll['id']}/")["faces"] == [1, 4, 8, 9]
    assert table.events(table.other, "kind=roll") == []


@pytest.mark.parametrize(
    "fields", [{"hidden_difficulty": True}, {"hidden_difficulty": 8, "difficulty": 6}]
)
def test_a_hidden_difficulty_shows_faces_and_then_the_released_verdict(table, tom, fields):
    table.player.post(f"{tom}rolls/", {**MANUSCRIPT, **fields}, status=403)
    path = f"rolls/{table.gm.post(f'{tom}rolls/', {**MANUSCRIPT, **fields})['id']}/"
    seen = table.player.get(path)
    assert seen["faces"] == MANUSCRIPT["faces"]
    assert not {"successes", "outcome", "marks", "against"} & seen.keys()
    assert "successes" not in table.player.post(f"{path}luck/")
    table.gm.post(f"{path}reveal/")
    released = table.player.get(path)
    assert released["successes"] == 2
    assert "against" not in released


def test_an_npcs_roll_shows_its_result_and_its_dice_only_once_opened(table):
    orc = table.character(table.gm, "Orc", SHEET, npc=True)
    path = f"rolls/{table.gm.post(f'characters/{orc}/rolls/', MANUSCRIPT)['id']}/"
    seen = table.player.get(path)
    assert (seen["successes"], seen["outcome"]) == (1, "success")
    assert not {"dice", "pool", "faces", "against"} & seen.keys()
    table.gm.post(f"{path}reveal/")
    assert table.player.get(path)["dice"] == 6


def test_rolling_again_repeats_the_pool_and_spends_nothing(table, tom, server_rolls):
    table.player.post(f"{tom}rolls/", {**MANUSCRIPT, "willpower": True})
    server_rolls("8 8 7 2 2 2")
    assert table.player.post(f"{tom}rolls/again/")["successes"] == 2
    assert points(table, tom) == (1, 1)


def test_the_gm_can_forbid_players_typed_dice(table, tom):
    table.campaign.players_type_dice = False
    table.campaign.save(update_fields=["players_type_dice"])
    table.player.post(f"{tom}rolls/", MANUSCRIPT, status=403)
    assert table.gm.post(f"{tom}rolls/", MANUSCRIPT)["typed"]


def test_a_bare_pool_needs_no_character_and_can_spend_no_points(table):
    assert table.gm.post(f"{table.path}rolls/", {"dice": 2, "faces": [6, 0]})["successes"] == 2
    table.gm.post(f"{table.path}rolls/", {"dice": 2, "willpower": True}, status=400)


def test_divine_intervention_that_goes_unanswered_costs_permanent_luck(table, tom):
    acted = table.player.post(f"{tom}actions/divine_intervention/", {"faces": [4]})
    assert acted["character"]["sheet"]["luck"]["permanent"] == 2
    assert table.events(table.player)[0]["id"] == acted["event"]
