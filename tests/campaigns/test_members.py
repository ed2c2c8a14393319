def seat_of(table, person):
    return f"{table.path}members/{person.id}/"


def roles(table):
    members = table.spectator.get(f"{table.path}members/")["results"]
    return {member["name"]: member["role"] for member in members}


def test_a_gm_is_told_to_invite_players_only_while_alone(table):
    assert "Nobody else is here" not in table.gm.page(table.url)
    for person in (table.player, table.other, table.spectator):
        table.gm.delete(seat_of(table, person))
    assert "Nobody else is here" in table.gm.page(table.url)


def test_everyone_at_the_table_sees_the_members_and_nobody_else_does(table):
    assert roles(table) == {"Greta": "gm", "Otto": "player", "Pia": "player", "Sam": "spectator"}
    assert "Otto" in table.player.page(f"{table.url}settings/")
    table.outsider.get(f"{table.path}members/", status=404)


def test_a_gm_changes_a_role_and_can_undo_that(table):
    table.gm.patch(seat_of(table, table.player), {"role": "gm"})
    assert roles(table)["Pia"] == "gm"
    assert table.log(table.other) == "Pia is now a GM."
    table.undo()
    assert roles(table)["Pia"] == "player"


def test_a_player_neither_changes_roles_nor_removes_others(table):
    table.player.patch(seat_of(table, table.player), {"role": "gm"}, status=403)
    table.player.delete(seat_of(table, table.other), status=403)


def test_only_a_member_has_a_role_to_change(table):
    table.gm.patch(seat_of(table, table.outsider), {"role": "gm"}, status=404)


def test_the_last_gm_can_neither_step_down_nor_leave(table):
    table.gm.patch(seat_of(table, table.gm), {"role": "player"}, status=409)
    table.gm.delete(seat_of(table, table.gm), status=409)
    assert roles(table)["Greta"] == "gm"


def test_no_undo_leaves_a_campaign_without_a_gm(table):
    table.gm.patch(seat_of(table, table.player), {"role": "gm"})
    table.gm.delete(seat_of(table, table.gm))
    promotion = table.events(table.player)[-1]
    refusal = table.player.post(f"events/{promotion['id']}/undo/", status=409)
    assert "needs a GM" in refusal["detail"]


def test_a_removed_member_sees_nothing_until_that_is_undone(table):
    table.gm.delete(seat_of(table, table.player))
    table.player.get(table.path, status=404)
    assert "Darokin" not in table.player.page("/")
    assert "Pia" not in roles(table)
    table.undo()
    assert table.player.get(table.path)["role"] == "player"


def test_someone_who_leaves_can_not_be_pulled_back(table):
    assert table.player.submit(f"/{seat_of(table, table.player)}remove/")["HX-Redirect"] == "/"
    assert table.log(table.gm) == "Pia left the campaign."
    table.undo(status=409)
    table.player.get(table.path, status=404)


def owner_of(table, character):
    return table.gm.get(f"characters/{character}/").get("owner")


def test_a_removed_members_character_passes_to_the_gm_until_that_is_undone(table):
    milya, tom = table.character(table.player, "Milya"), table.character(table.other, "Tom")
    table.gm.delete(seat_of(table, table.player))
    assert (owner_of(table, milya), owner_of(table, tom)) == (None, table.other.id)
    table.undo()
    assert owner_of(table, milya) == table.player.id


def test_someone_who_leaves_and_comes_back_has_a_character_only_from_the_gm(table):
    milya = table.character(table.player, "Milya")
    table.player.delete(seat_of(table, table.player))
    code = table.gm.post(f"{table.path}invites/", {})["code"]
    table.player.post(f"invites/{code}/accept/")
    assert not table.player.get(f"characters/{milya}/")["editable"]


def test_played_by_names_an_owner_who_now_only_watches(table):
    milya = table.character(table.player, "Milya")
    table.gm.patch(seat_of(table, table.player), {"role": "spectator"})
    assert "selected>Pia (not playing)" in table.gm.page(f"/characters/{milya}/?edit=1")


def test_a_removal_offers_to_revoke_the_invite_links(table):
    assert "revoke_invites" not in table.gm.page(f"{table.url}settings/")
    code = table.gm.post(f"{table.path}invites/", {})["code"]
    assert "revoke_invites" in table.gm.page(f"{table.url}settings/")
    table.gm.delete(seat_of(table, table.spectator))
    assert len(table.gm.get(f"{table.path}invites/")["results"]) == 1
    table.gm.submit(f"/{seat_of(table, table.player)}remove/", {"revoke_invites": "true"})
    table.outsider.post(f"invites/{code}/accept/", status=404)


def test_only_a_gm_revokes_the_links_on_the_way_out(table):
    code = table.gm.post(f"{table.path}invites/", {})["code"]
    table.player.delete(f"{seat_of(table, table.player)}?revoke_invites=true", status=403)
    table.gm.delete(f"{seat_of(table, table.player)}?revoke_invites=true")
    table.outsider.post(f"invites/{code}/accept/", status=404)
