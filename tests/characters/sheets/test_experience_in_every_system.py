"""The Unknown and Challenges, whose books have no experience."""

import pytest

unknown = pytest.mark.parametrize("system", ["unknown"])
challenges = pytest.mark.parametrize("system", ["challenges"])
both = pytest.mark.parametrize("system", ["unknown", "challenges"])


def wren_with(table, sheet, points=30):
    path = f"characters/{table.character(table.player, 'Wren', sheet)}/"
    if points:
        table.gm.post(f"{table.path}awards/", {"points": points})
    return path


def costs(table, wren):
    advances = table.player.get(f"{wren}experience/")["advances"]
    return {each["trait"]: each["cost"] for each in advances}


@unknown
def test_an_attribute_is_priced_and_raised_without_its_temporary_modifier(table):
    sheet = {"attributes": {"wits": 3, "guile": 10}, "temporary": {"wits": -2}}
    wren = wren_with(table, sheet | {"skills": {"Arcana:Curses": 2, "Dodge": 0}})
    priced = costs(table, wren)
    assert [priced.get(each) for each in ("Wits", "Arcana:Curses", "Dodge")] == [12, 4, 3]
    table.player.post(f"{wren}purchases/", {"trait": "Guile", "new": True}, status=409)
    assert table.player.post(f"{wren}purchases/", {"trait": "wits"})["balance"] == 18
    bought = table.player.get(wren)["sheet"]
    assert (bought["attributes"]["wits"], bought["temporary"]["wits"]) == (4, -2)


@unknown
def test_a_dot_of_constitution_raises_health_and_keeps_the_damage(table):
    wren = wren_with(table, {"attributes": {"constitution": 2}, "health": {"damage": 1}})
    before = table.player.get(wren)["status"]["health"]
    table.player.post(f"{wren}purchases/", {"trait": "Constitution"})
    after = table.player.get(wren)["status"]["health"]
    assert after["current"] == after["max"] - 1 > before["current"]


@challenges
def test_only_skills_are_for_sale_and_only_up_to_ten(table):
    wren = wren_with(table, {"skills": {"Biology": 7, "Chess": 10, "Lore": 12}})
    assert costs(table, wren) == {"Biology": 7}
    table.player.post(f"{wren}purchases/", {"trait": "Lore"}, status=409)
    table.player.post(f"{wren}purchases/", {"trait": "Willpower"}, status=400)


@both
def test_a_new_skill_is_bought_at_the_gms_price_once_approved_and_undoes(table):
    wren = wren_with(table, {"skills": {"Biology": 3}})
    form = {"skill": 5, "first_dot": 9, "approval": "true"}
    table.gm.submit(f"{table.url}experience/", form)
    assert costs(table, wren)["Biology"] == 15
    ledger = table.player.post(f"{wren}purchases/", {"trait": "Yoga", "new": True})
    assert ledger["balance"] == 21
    table.gm.post(f"purchases/{ledger['entries'][0]['id']}/approve/")
    assert table.player.get(wren)["sheet"]["skills"] == {"Biology": 3, "Yoga": 1}
    table.undo()
    assert table.player.get(wren)["sheet"]["skills"] == {"Biology": 3}


@both
def test_a_players_sheet_says_nothing_of_experience_until_some_is_awarded(table):
    wren = wren_with(table, {}, points=0)
    link = f"/{wren}experience/"
    assert link in table.gm.page(f"/{wren}")
    assert link not in table.player.page(f"/{wren}")
    table.gm.post(f"{table.path}awards/", {"points": 1})
    assert link in table.player.page(f"/{wren}")
    assert link not in table.other.page(f"/{wren}")


@unknown
def test_the_page_gives_prices_in_words_and_says_whose_they_are(table):
    page = table.gm.page(f"/{wren_with(table, {'skills': {'Lore': 3, 'Dodge': 1}})}experience/")
    for words in ("2 points for each of the 3 dots it has", "for the one dot it has", "Costs 6"):
        assert words in page
    assert "Tenfold's own" in page
    assert "Buy it for 3" in page
