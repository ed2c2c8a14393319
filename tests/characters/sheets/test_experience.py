import pytest


@pytest.fixture
def milya(table):
    path = f"characters/{table.character(table.player, 'Milya', {'abilities': {'Melee': 2}})}/"
    table.gm.post(f"{table.path}awards/", {"points": 5, "reason": "The ford"})
    return path


def melee(table, milya):
    return table.gm.get(milya)["sheet"]["abilities"]["Melee"]


def asked(table, milya):
    table.gm.patch(f"{table.path}experience/", {"approval": True})
    ledger = table.player.post(f"{milya}purchases/", {"trait": "Melee"})
    return f"purchases/{ledger['entries'][0]['id']}/"


def test_the_page_says_what_was_last_bought_and_what_is_left(table, milya):
    assert "Last spent on" not in table.player.page(f"/{milya}experience/")
    table.player.post(f"{milya}purchases/", {"trait": "Melee"})
    assert "<b>Melee 3</b>. 1 left." in table.player.page(f"/{milya}experience/")


def test_a_purchase_raises_the_trait_and_is_in_the_ledger(table, milya):
    ledger = table.player.post(f"{milya}purchases/", {"trait": "melee"})
    assert [(e["points"], e["reason"]) for e in ledger["entries"]] == [
        (-4, "Melee 3"),
        (5, "The ford"),
    ]
    assert (ledger["balance"], ledger["earned"], melee(table, milya)) == (1, 5, 3)
    table.undo()
    assert (table.player.get(f"{milya}experience/")["balance"], melee(table, milya)) == (5, 2)


def test_what_costs_too_much_is_refused_with_its_price(table, milya):
    problem = table.player.post(f"{milya}purchases/", {"trait": "Faith"}, status=409)
    assert problem["detail"] == "Faith 1 costs 10, and Milya has 5."


def test_a_misspelt_trait_is_not_bought_as_a_new_ability(table, milya):
    assert (
        "Melee" in table.player.post(f"{milya}purchases/", {"trait": "Melle"}, status=400)["detail"]
    )
    assert table.player.post(f"{milya}purchases/", {"trait": "Yoga", "new": True})["balance"] == 2


def test_the_gms_prices_apply(table, milya):
    table.gm.patch(f"{table.path}experience/", {"prices": {"ability": 1}})
    assert table.player.post(f"{milya}purchases/", {"trait": "Melee"})["balance"] == 3


def test_with_approval_a_purchase_holds_its_points_until_the_gm_agrees(table, milya):
    purchase = asked(table, milya)
    assert (table.player.get(f"{milya}experience/")["balance"], melee(table, milya)) == (1, 2)
    assert [each["text"] for each in table.gm.get("inbox/")["results"]] == [
        "Milya asks to buy Melee 3."
    ]
    table.player.post(f"{purchase}approve/", status=403)
    table.gm.post(f"{purchase}approve/")
    assert melee(table, milya) == 3
    table.gm.post(f"{purchase}approve/", status=409)


def test_a_declined_purchase_gives_its_points_back(table, milya):
    assert table.gm.post(f"{asked(table, milya)}decline/")["balance"] == 5


def test_a_purchase_is_not_approved_once_the_trait_has_changed(table, milya):
    purchase = asked(table, milya)
    table.gm.patch(milya, {"sheet": {"abilities": {"Melee": 4}}})
    table.gm.post(f"{purchase}approve/", status=409)
    assert melee(table, milya) == 4


def test_an_award_that_is_spent_is_neither_undone_nor_taken_back(table, milya):
    award = table.events(table.gm)[0]["id"]
    table.player.post(f"{milya}purchases/", {"trait": "Melee"})
    assert "already spent" in table.gm.post(f"events/{award}/undo/", status=409)["detail"]
    table.gm.post(f"{table.path}awards/", {"points": -2}, status=409)


def test_other_players_see_the_new_dot_but_no_experience(table, milya):
    table.player.post(f"{milya}purchases/", {"trait": "Melee"})
    table.other.get(f"{milya}experience/", status=403)
    assert table.log(table.other).splitlines()[1:] == ["Milya: Melee 2 → 3"]
