"""The Unknown's sheets, rolls and actions, through the API."""

import pytest

WREN = {
    "attributes": {"dexterity": 3, "constitution": 3, "conviction": 2},
    "skills": {"Shoot": 2, "Arcana:Curses": 2},
    "items": {"lens": {"name": "Lens", "dice": 1}},
}


@pytest.fixture
def system():
    return "unknown"


@pytest.fixture
def wren(table):
    return f"characters/{table.character(table.player, 'Wren', WREN)}/"


def health(answer):
    return answer.get("character", answer)["status"]["health"]


def test_a_new_sheet_has_both_tracks_full(table, wren):
    status = table.other.get(wren)["status"]
    assert status["health"] == {"current": 5, "max": 5, "band": "healthy", "state": "conscious"}
    assert status["sanity"] == {"current": 4, "max": 4, "band": "sane", "state": "in_control"}


def test_a_roll_takes_its_penalty_by_itself_and_shows_it_in_the_sum(table, wren):
    table.player.post(f"{wren}actions/hit/", {"track": "health", "damage": 2})
    body = {"traits": ["dexterity", "shoot"], "using": ["Lens"], "again": 10, "needed": 2}
    roll = table.player.post(f"{wren}rolls/", {**body, "faces": [0, 8, 1, 1, 3, 9]})
    assert [term["label"] for term in roll["pool"]] == ["Dexterity", "Shoot", "Hurt", "Lens"]
    assert (roll["dice"], roll["successes"], roll["outcome"]) == (5, 3, "success")


@pytest.mark.parametrize("npc", [False, True])
def test_the_band_and_the_penalty_agree_for_players_and_npcs(table, npc):
    sheet = {"attributes": {"constitution": 5, "strength": 4}, "health": {"damage": 1}}
    path = f"characters/{table.character(table.gm, 'Odo', sheet, npc=npc)}/"
    seen = []
    for _ in range(4):
        table.gm.post(f"{path}actions/hit/", {"damage": 1})
        dice = table.gm.post(f"{path}rolls/", {"traits": ["Strength"]})["dice"]
        seen.append((table.player.get(path)["status"]["condition"], dice))
    assert seen == [("Healthy", 4), ("Hurt", 3), ("Hurt", 3), ("Wounded", 2)]


def test_a_hidden_need_shows_faces_and_successes_until_the_verdict_is_released(table, wren):
    body = {"traits": ["Dexterity"], "faces": [8, 9, 1], "hidden_difficulty": 77}
    path = f"rolls/{table.gm.post(f'{wren}rolls/', body)['id']}/"
    result_hidden = table.player.get(path)
    assert (result_hidden["faces"], result_hidden["successes"], "outcome" in result_hidden) == (
        [8, 9, 1],
        2,
        False,
    )
    table.gm.post(f"{path}reveal/")
    assert table.player.get(path)["outcome"] == "failure"
    assert "needs 77" in table.gm.page(table.url)
    assert "needs 77" not in table.player.page(table.url) + str(table.events(table.player))


def test_an_opposed_roll_outside_a_fight_shows_both_sides(table, wren, server_rolls):
    server_rolls("8 2   9 9 4")
    roll = table.player.post(f"{wren}rolls/", {"traits": ["Dexterity"], "opposing_dice": 2})
    assert (roll["against"], roll["outcome"]) == ("opposed by 8 2 (1 success)", "success")


def test_death_is_undone_step_by_step(table, wren):
    assert health(table.gm.post(f"{wren}actions/hit/", {"damage": 9}))["current"] == -1
    problem = table.gm.post(f"{wren}actions/hit/", {"damage": 1, "faces": [8]}, status=400)
    assert "needs 3 faces" in problem["detail"]
    dead = table.gm.post(f"{wren}actions/hit/", {"damage": 1, "faces": [8, 2, 2]})
    assert health(dead)["state"] == "dead"
    table.gm.post(f"{wren}actions/hit/", {"damage": 1}, status=409)
    table.undo()
    assert health(table.player.get(wren))["state"] == "conscious"
    table.undo()
    assert health(table.player.get(wren))["current"] == 5


def test_the_lost_become_the_gms_npc_until_that_is_undone(table, wren):
    table.gm.post(f"{wren}actions/hit/", {"track": "sanity", "damage": 5})
    threat = {"track": "sanity", "damage": 0, "faces": [2, 2]}
    lost = table.gm.post(f"{wren}actions/hit/", threat)["character"]
    assert (lost["status"]["sanity"]["state"], lost["npc"]) == ("lost", True)
    assert "Wren is Lost." in table.log(table.player)
    table.player.post(f"{wren}rolls/", {"traits": ["Wits"]}, status=403)
    table.undo()
    table.player.post(f"{wren}rolls/", {"traits": ["Wits"]})


def test_a_players_own_roll_can_lose_the_character_and_the_gm_can_give_it_back(table, wren):
    table.gm.post(f"{wren}actions/hit/", {"track": "sanity", "damage": 5})
    threat = {"track": "sanity", "damage": 0, "faces": [2, 2]}
    lost = table.player.post(f"{wren}actions/hit/", threat)["character"]
    assert lost["status"]["condition"] == "Lost"
    back = table.gm.post(f"{wren}actions/end_state/", {"track": "sanity"})["character"]
    assert (back["npc"], back["status"]["sanity"]["state"]) == (False, "in_control")


def test_an_hour_lists_the_rolls_that_fall_due_and_a_night_heals_the_party(table, wren):
    odo = f"characters/{table.character(table.other, 'Odo', {'sanity': {'damage': 2}})}/"
    table.gm.post(f"{wren}actions/hit/", {"damage": 6})
    table.player.post(f"{wren}actions/hour/", status=403)
    hour = table.gm.post(f"{table.path}party/actions/hour/")
    assert "Wren owes 1 Constitution roll to stay alive." in hour["text"]
    assert "Wren: Roll to stay alive" in table.player.page("/")
    table.player.post(f"{wren}actions/endure/", {"faces": [8, 1, 1]})
    table.gm.post(f"{table.path}party/actions/rest/", {"kind": "night"})
    assert health(table.gm.get(wren))["current"] == 0
    assert table.gm.get(odo)["status"]["sanity"]["current"] == 2


def test_a_house_rule_changes_the_band(table, wren):
    table.player.patch(
        wren, {"sheet": {"attributes": {"constitution": 4}, "health": {"damage": 2}}}
    )
    assert health(table.player.get(wren))["band"] == "hurt"
    table.campaign.house_rules = {"bands": "prose"}
    table.campaign.save(update_fields=["house_rules"])
    assert health(table.player.get(wren))["band"] == "healthy"


def test_only_the_gm_marks_a_minion(table, wren):
    minion = {"sheet": {"minion": True}}
    table.player.patch(wren, minion, status=403)
    table.player.post(f"{table.path}characters/", {"name": "Odo", **minion}, status=403)
    assert table.gm.patch(wren, minion)["sheet"]["minion"]


def test_players_learn_a_closed_foes_band_and_not_its_numbers(table):
    sheet = {"attributes": {"constitution": 9}}
    foe = f"characters/{table.character(table.gm, 'Giant', sheet, npc=True)}/"
    table.gm.post(f"{foe}actions/hit/", {"damage": 5})
    assert "Health 6 of 11" in table.log(table.gm)
    assert table.log(table.player).endswith("Giant takes 5 damage and is Hurt.")
    assert "health" not in table.player.get(foe)["status"]


def test_ones_cancel_nothing_and_rerolled_dice_always_count(table, wren):
    plain = table.player.post(f"{wren}rolls/", {"dice": 3, "faces": [1, 1, 8]})
    assert (plain["successes"], plain["outcome"]) == (1, "success")
    chain = {"dice": 3, "advantage": True, "faces": [10, 10, 3, 10, 5, 8]}
    assert table.player.post(f"{wren}rolls/", chain)["successes"] == 4


def test_the_wounded_roll_less_but_not_to_wake_and_an_empty_pool_is_a_chance_roll(table, wren):
    sheet = {"attributes": {"intelligence": 3}, "health": {"damage": 4}}
    table.player.patch(wren, {"sheet": sheet})
    pools = (["Dexterity", "Shoot"], ["Intelligence"])
    assert [table.player.post(f"{wren}rolls/", {"traits": t})["dice"] for t in pools] == [3, 2]
    tray = table.player.page(f"/{wren}preview/?traits[]=Strength&circumstance=true")
    assert "Take a Chance roll" in tray
    table.gm.post(f"{wren}actions/hit/", {"damage": 0})
    awake = table.player.post(f"{wren}actions/wake/", {"faces": [8, 9, 1]})
    assert health(awake)["state"] == "conscious"


@pytest.mark.parametrize(
    ("action", "body"), [("hour", {}), ("rest", {"kind": "night"}), ("rest", {"kind": "bed_rest"})]
)
def test_time_passing_for_the_party_is_undone_in_one_step(table, wren, action, body):
    odo = f"characters/{table.character(table.other, 'Odo', {'sanity': {'damage': 4}})}/"
    table.gm.post(f"{wren}actions/hit/", {"damage": 6})
    before = [table.gm.get(each) for each in (wren, odo)]
    event = table.gm.post(f"{table.path}party/actions/{action}/", body)
    assert not [each for each in (wren, odo) if table.gm.get(each) in before]
    table.gm.post(f"events/{event['id']}/undo/")
    assert [table.gm.get(each) for each in (wren, odo)] == before
