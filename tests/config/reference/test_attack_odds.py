"""The odds of a whole attack, for anyone."""

import pytest

ODDS = "/api/v1/systems/storyteller/odds/attack/"


def ask(client, **body):
    return client.post(ODDS, body, "application/json").json()


def test_one_die_of_each_comes_out_as_by_hand(client):
    """The dodge stops half of the hits. The damage die wounds on 6 to 9, or a 10 without a 1."""
    answer = ask(client, dice=1, defence=1, damage=1, wounds_left=1)
    down = 0.25 * (0.4 + 0.1 * 0.9)
    expected = {"miss": 0.4, "botch": 0.1, "defended": 0.25, "wounded": 0}
    assert answer["outcomes"] == pytest.approx(expected | {"down": down, "unharmed": 0.25 - down})
    assert answer["wounds"] == pytest.approx([1 - down, down])


@pytest.mark.parametrize("dice", [0, 7, 100])
def test_the_outcomes_and_the_wounds_each_add_up(client, dice):
    house = {"carry_over": "on"}
    answer = ask(client, dice=dice, defence=4, damage=6, soak=2, wounds_left=30, house_rules=house)
    assert (sum(answer["outcomes"].values()), sum(answer["wounds"])) == pytest.approx((1, 1))
    assert len(answer["wounds"]) == 31


def test_willpower_needs_dice(client):
    assert ask(client, dice=0, damage=1, willpower=True)["field"] == "willpower"
    assert ask(client, dice=1, damage=1, defence_willpower=True)["field"] == "defence_willpower"


@pytest.mark.django_db
def test_the_page_needs_no_login_and_links_to_what_was_asked(client):
    page = client.get("/odds/storyteller/attack/?dice=1&defence=1&damage=1&soak=0&wounds_left=1")
    assert "12%</b> to put the target down" in page.text
    assert "/odds/storyteller/attack/?dice=1&amp;damage=1" in page.text
    assert client.get("/odds/challenges/attack/").status_code == 404


@pytest.mark.django_db
def test_in_the_unknown_a_tie_is_the_defenders_and_a_minion_drops_at_once(client):
    def outcomes(**more):
        body = {"dice": 1, "defence": 1, "damage": 1, **more}
        path = ODDS.replace("storyteller", "unknown")
        return client.post(path, body, "application/json").json()["outcomes"]

    hit = 0.3 * 0.7
    expected = {"miss": 1 - hit, "unharmed": hit * 0.7, "wounded": hit * 0.3, "down": 0}
    assert outcomes() == pytest.approx(expected)
    assert outcomes(health=1)["down"] == pytest.approx(hit)
    assert outcomes(health=3, damage=3)["down"] == 0
    assert outcomes(health=3, damage=3, minion=True)["down"] == pytest.approx(hit * 0.3**3)
    assert outcomes(house_rules={"opposed_ties": "attacker"})["miss"] == pytest.approx(0.7)
    assert "to wound or knock out the target" in client.get("/odds/unknown/attack/").text
