import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.scenes.week import OPENING

SNEAK = {"traits": ["Dexterity", "Stealth"], "faces": [8, 9, 2]}


def test_a_post_holds_50_000_characters_and_no_more(week):
    assert len(week.post(week.pia, "剣" * 50_000)["text"]) == 50_000
    refusal = week.post(week.pia, "a" * 50_001, status=400)
    assert refusal["field"] == "text"
    assert "50000" in refusal["detail"].replace(",", "")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"text": " \n"}, "text"),
        ({"roll": {"typed": "5d1O"}}, "roll.typed"),
        ({"roll": {"typed": 5}}, "roll.typed"),
        ({"roll": {"traits": ["Stelth"]}}, "roll.traits"),
        ({"roll": {**SNEAK, "faces": [8]}}, "roll.faces"),
        ({"roll": {"typed": "dex 7", "difficulty": 8}}, "roll.difficulty"),
        ({"roll": {"typed": "2d6", "willpower": True}}, "roll.willpower"),
        ({"asides": [{"text": "Psst", "to": "0" * 32}]}, "asides.to"),
        ({"plans": ["Run"] * 11}, "plans"),
        ({"round": 2}, "round"),
    ],
)
def test_a_post_with_a_fault_names_it_and_posts_no_part(week, fields, field):
    assert week.post(week.pia, **fields, status=400)["field"] == field
    assert week.texts(week.gm) == [OPENING]


def test_typed_and_picked_parts_of_a_roll_add_up(week):
    roll = {"typed": "dex 8", "traits": ["Stealth"], "faces": [8, 7, 2]}
    made = week.post(week.pia, roll=roll)["roll"]
    assert (made["dice"], made["successes"]) == (3, 1)


def test_a_post_takes_plain_dice(week):
    assert "8" in week.post(week.pia, roll={"typed": "2d6+1", "faces": [3, 4]})["roll"]["verdict"]


def test_a_post_that_misses_its_round_is_kept_and_the_new_round_still_waits(week):
    week.post(week.gm, "Night falls.", outcome=True, round=1)
    late = week.post(week.pia, round=1)
    assert (late["round"], late["written_for"]) == (2, 1)
    assert week.pia.get(week.path)["waiting_on_you"]


def test_two_outcomes_for_one_round_end_only_that_round(week):
    week.post(week.gm, outcome=True, round=1)
    week.post(week.gm, outcome=True, round=1, status=409)
    assert week.gm.get(week.path)["round"] == 2


def test_a_closed_scene_takes_talk_but_no_post_until_it_is_reopened(week):
    week.gm.patch(week.path, {"closed": True})
    assert "closed" in week.post(week.pia, status=409)["detail"]
    week.pia.post(f"{week.path}talk/", {"text": "Good game."})
    assert week.inbox(week.pia) == []
    week.gm.patch(week.path, {"closed": False})
    week.post(week.pia)


def test_a_repeated_request_posts_and_rolls_once(week):
    body, key = {"text": "Go", "roll": {"typed": "dex"}}, {"Idempotency-Key": "k"}
    first, second = (week.pia.post(f"{week.path}posts/", body, headers=key) for _ in range(2))
    assert first == second
    assert week.texts(week.pia) == [OPENING, "Go"]


def test_each_does_only_what_their_role_allows(week, table):
    post = week.post(week.pia, roll=SNEAK, plans=["Run"])
    at, bare = f"posts/{post['id']}/", f"posts/{week.post(week.pia)['id']}/"
    week.post(week.otto, character=week.ids["Milya"], status=403)
    week.post(week.otto, outcome=True, status=403)
    week.post(week.otto, harm=[{"character": week.ids["Milya"], "levels": 1}], status=403)
    week.post(table.spectator, status=403)
    week.post(table.outsider, status=404)
    week.otto.post(f"{bare}roll/", SNEAK, status=403)
    week.gm.patch(at, {"text": "Mine now"}, status=403)
    week.pia.post(f"{at}roll/", SNEAK, status=409)
    week.pia.post(f"{at}supersede/", SNEAK, status=403)
    week.pia.post(f"{at}rewrite/", {"text": "I win"}, status=403)
    week.pia.post(f"plans/{post['plans'][0]['id']}/answer/", {"note": "Yes"}, status=403)
    week.pia.post(f"{week.path}nudge/", {}, status=403)
    week.pia.patch(week.path, {"closed": True}, status=403)
    week.pia.post(f"{table.path}scenes/", {"title": "Mine", "text": "Hm"}, status=403)
    week.pia.post(f"events/{post['event']}/undo/", status=403)


def test_a_player_of_two_characters_says_which_one_posts(week, table):
    wolf = table.character(week.pia, "Wolf")
    assert "Milya and Wolf" in week.post(week.pia, status=400)["detail"]
    assert week.post(week.pia, character=wolf)["speaker"] == "Wolf"


@pytest.mark.parametrize("system", ["unknown"])
def test_the_gm_rewrites_an_action_and_the_original_stays_in_view(week):
    at = f"posts/{week.post(week.pia, 'I walk away.')['id']}/"
    week.gm.post(f"{at}rewrite/", {"text": "You *must* look."})
    page = week.otto.page(week.url)
    assert "I walk away." in page
    assert "You <em>must</em> look." in page
    assert week.gm.post(f"{at}rewrite/", {})["rewrite"] is None


def test_undoing_a_supersession_brings_the_first_roll_back(week, table):
    at = f"posts/{week.post(week.pia, roll=SNEAK)['id']}/"
    week.gm.post(f"{at}supersede/", {**SNEAK, "faces": [2, 2, 2]})
    table.undo()
    post = week.pia.get(at)
    assert post["roll"]["faces"] == [8, 9, 2]
    assert [each["undone"] for each in post["superseded"]] == [True]


def test_luck_spent_on_a_posts_roll_shows_on_the_post(week):
    post = week.post(week.pia, roll={**SNEAK, "faces": [8, 1, 2]})
    week.pia.post(f"rolls/{post['roll']['id']}/luck/")
    assert week.otto.get(f"posts/{post['id']}/")["roll"]["successes"] == 1


def test_luck_that_is_spent_after_the_outcome_is_marked_as_late(week, table):
    luck = f"rolls/{week.post(week.pia, roll={**SNEAK, 'faces': [8, 1, 1]})['roll']['id']}/luck/"
    week.pia.post(luck)
    week.post(week.gm, "The door holds.", outcome=True)
    assert "after the round ended" not in week.otto.page(week.url)
    week.pia.post(luck)
    assert "after the round ended" in week.otto.page(week.url)
    table.undo()
    assert "after the round ended" not in week.otto.page(week.url)


def test_no_undo_takes_a_round_or_a_scene_from_under_a_post(week, table):
    opening = week.posts(week.gm)[0]
    week.post(week.pia)
    week.gm.post(f"events/{opening['event']}/undo/", status=409)
    outcome = week.post(week.gm, outcome=True)
    week.post(week.pia)
    week.gm.post(f"events/{outcome['event']}/undo/", status=409)


def test_a_round_does_not_wait_for_those_who_are_elsewhere_or_down(week):
    week.gm.patch(week.path, {"elsewhere": [week.ids["Bill"], week.ids["Ann"]]})
    week.post(week.gm, harm=[{"character": week.ids["Tom"], "levels": 7}])
    assert [each["name"] for each in week.gm.get(week.path)["party"] if each["awaited"]] == [
        "Milya"
    ]
    assert week.inbox(week.bea) == []


def test_an_answer_keeps_the_odds_of_its_day_and_rolls_nothing(week, table):
    post = week.post(week.pia, plans=["Sneak"])
    answer = f"plans/{post['plans'][0]['id']}/answer/"
    week.gm.post(answer, {}, status=400)
    week.gm.post(answer, {"roll": {"typed": "2d6"}}, status=400)
    week.gm.post(answer, {"roll": {"typed": "stealth 8"}, "note": "If it rains."})
    week.pia.patch(f"characters/{week.ids['Milya']}/", {"sheet": {"abilities": {"Stealth": 4}}})
    told = week.pia.get(f"posts/{post['id']}/")["plans"][0]["answer"]
    assert told["text"] == "Stealth, difficulty 8, 30%. If it rains."
    assert not any(event["data"]["rolls"] for event in table.events(week.gm))


def test_the_damage_of_an_undone_post_is_marked_as_taken_back(week, table):
    week.post(week.gm, "Wrong victim.", harm=[{"character": week.ids["Tom"], "levels": 1}])
    assert "taken back</span>" not in week.otto.page(week.url)
    table.undo()
    page = LexborHTMLParser(week.gm.page(week.url))
    assert "taken back" in page.css_first(".undone .harm-told").text()


@pytest.mark.parametrize("system", ["unknown"])
def test_a_roll_that_is_due_on_a_sheet_shows_in_the_scene_for_its_player(week):
    week.gm.patch(f"characters/{week.ids['Tom']}/", {"sheet": {"health": {"down": True}}})
    assert "Roll to wake" in week.otto.page(week.url)
    assert "Roll to wake" not in week.pia.page(week.url)
