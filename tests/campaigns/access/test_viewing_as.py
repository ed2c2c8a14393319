import pytest


def view_as(table, person, looker=None, **options):
    return (looker or table.gm).submit(f"{table.url}members/{person.id}/view-as/", **options)


@pytest.fixture
def secrets(table):
    table.gm.patch(table.path, {"gm_notes": "The duke is a lich"})
    for person in (table.player, table.other):
        table.gm.post(f"{table.path}chat/", {"text": f"For {person.name}", "whisper_to": person.id})


def test_a_gm_sees_what_the_player_sees_until_they_go_back(table, secrets):
    view_as(table, table.player)
    page = table.gm.page(table.url)
    assert "You are viewing as Pia" in page
    assert "For Pia" in page
    assert "For Otto" not in page
    assert "is a lich" not in table.gm.page(f"{table.url}settings/")
    table.gm.submit("/view-as-myself/")
    page = table.gm.page(table.url)
    assert "For Otto" in page
    assert "You are viewing as" not in page


def test_nothing_is_written_meanwhile(table):
    view_as(table, table.player)
    refusal = table.gm.submit(f"{table.url}say/", {"text": "I am Pia"}, status=403)
    assert "only viewing as Pia" in refusal.json()["detail"]
    table.gm.submit(f"{table.url}members/{table.player.id}/remove/", status=403)
    assert table.log(table.gm) == ""


def test_a_token_is_the_gms_own_even_beside_the_session(table, secrets):
    view_as(table, table.player)
    token = {"Authorization": f"Bearer {table.gm.token}"}
    assert table.gm.browser.get(f"/api/v1/{table.path}", headers=token).json()["role"] == "gm"


def test_the_gms_other_campaigns_are_as_they_were(table):
    second = table.gm.post("campaigns/", {"name": "Second", "system": "storyteller"})["id"]
    view_as(table, table.player)
    assert "viewing as" not in table.gm.page(f"/campaigns/{second}/")
    table.gm.submit(f"/campaigns/{second}/say/", {"text": "Hi"})


def test_only_a_gm_looks_and_only_through_a_member(table):
    view_as(table, table.other, looker=table.player, status=403)
    view_as(table, table.outsider, status=404)
    view_as(table, table.gm, status=400)


def test_it_ends_when_the_gm_is_one_no_longer(table, secrets):
    view_as(table, table.player)
    table.seat("Gil", "gm").patch(f"{table.path}members/{table.gm.id}/", {"role": "spectator"})
    assert "You are viewing as" not in table.gm.page(table.url)


def test_it_ends_when_the_player_leaves(table, secrets):
    view_as(table, table.player)
    table.player.delete(f"{table.path}members/{table.player.id}/")
    assert "For Otto" in table.gm.page(table.url)
