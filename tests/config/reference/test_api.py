import pytest

from rules.systems.registry import systems


def ask(client, path, **body):
    return client.post(f"/api/v1/systems/{path}/", body, content_type="application/json")


def test_anyone_can_list_the_systems_with_their_schemas(client):
    listed = {each["key"]: each for each in client.get("/api/v1/systems/").json()["results"]}
    assert listed.keys() == systems().keys()
    storyteller = listed["storyteller"]
    assert storyteller["house_rules"]["properties"]["botch"]["enum"] == ["no_hits", "more_ones"]
    assert "willpower" in storyteller["sheet"]["properties"]
    assert client.get("/api/v1/systems/storyteller/").json() == storyteller


def test_dice_are_scored_under_house_rules_without_the_database(client):
    house = {"botch": "more_ones"}
    answer = ask(client, "storyteller/score", dice=3, faces=[1, 1, 6], house_rules=house)
    assert answer.json() == {"successes": 0, "outcome": "botch"}


def test_odds_list_outcomes_mean_and_successes(client):
    answer = ask(client, "storyteller/odds", dice=1).json()
    assert answer["outcomes"] == pytest.approx({"success": 0.5, "failure": 0.4, "botch": 0.1})
    assert (answer["mean"], answer["successes"]) == (0.5, [0.5, 0.5])


def test_a_key_on_a_public_question_stores_nothing(client):
    url, headers = "/api/v1/systems/storyteller/odds/", {"Idempotency-Key": "1"}
    assert client.post(url, {"dice": 1}, "application/json", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("storyteller/odds", {"dice": 3, "faces": [1, 2, 3]}, 400, "faces"),
        ("storyteller/odds", {"dice": 101}, 400, "dice"),
        ("storyteller/odds", {"dice": "3"}, 400, "dice"),
        ("storyteller/score", {"dice": 3, "faces": [7]}, 400, "faces"),
        ("storyteler/odds", {"dice": 3}, 404, "system"),
    ],
)
def test_a_bad_question_gets_a_problem_that_names_the_field(client, path, body, status, field):
    answer = ask(client, path, **body)
    assert (answer.status_code, answer.json()["field"]) == (status, field)
