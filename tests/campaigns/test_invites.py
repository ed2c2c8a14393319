import pytest
from django.utils import timezone

from accounts.models import User
from campaigns.models import Invite
from tests.accounts.visitors import make_account, signed_in_as


def invite(table, **body):
    return table.gm.post(f"{table.path}invites/", body, status=201)


def accept(person, made, **options):
    return person.post(f"invites/{made['code']}/accept/", **options)


@pytest.mark.parametrize("role", ["player", "gm", "spectator"])
def test_an_invite_seats_someone_in_its_role(table, role):
    joined = accept(table.outsider, invite(table, role=role))
    assert (joined["id"], joined["role"]) == (table.id, role)
    assert table.log(table.player).lower() == f"xan joined as a {role}."


def test_one_link_and_one_form_bring_in_a_whole_group(table):
    url = invite(table)["url"]
    for name in ("Nia", "李明"):
        response = make_account(url, name)
        assert (response.url, signed_in_as(response.client)) == (table.url, name)
        assert response.client.get(table.url).status_code == 200


def test_opening_a_link_joins_nobody_until_they_say_so(table):
    url = invite(table)["url"]
    assert "Join as Xan" in table.outsider.page(url)
    table.outsider.get(table.path, status=404)
    assert table.outsider.browser.post(url).url == table.url
    table.outsider.get(table.path)


def test_a_taken_name_does_not_open_that_account(table):
    response = make_account(invite(table)["url"], "greta")
    assert "is taken" in response.text
    assert signed_in_as(response.client) is None


def test_a_member_keeps_their_role_whatever_link_they_open(table):
    assert accept(table.gm, invite(table, role="player"))["role"] == "gm"
    assert accept(table.spectator, invite(table, role="gm"))["role"] == "spectator"
    assert table.log(table.gm) == ""


def test_an_old_link_still_leads_a_member_to_the_table(table):
    url = invite(table)["url"]
    Invite.objects.update(expires=timezone.now())
    assert table.player.browser.get(url).url == table.url


def expire(table, made):
    Invite.objects.update(expires=timezone.now())


def revoke(table, made):
    table.gm.delete(f"invites/{made['code']}/")


def demote_its_maker(table, made):
    table.gm.patch(f"{table.path}members/{table.gm.id}/", {"role": "player"})


@pytest.mark.parametrize("spoil", [expire, revoke, demote_its_maker])
def test_a_dead_invite_makes_no_account_and_names_no_campaign(table, spoil):
    second_gm = table.seat("Gil", "gm")
    made = invite(table)
    assert second_gm.get(f"{table.path}invites/")["results"] == [made]
    spoil(table, made)
    accept(table.outsider, made, status=404)
    response = make_account(made["url"], "Nia")
    assert response.status_code == 404
    assert "Darokin" not in response.text
    assert not User.objects.named("Nia").exists()
    assert second_gm.get(f"{table.path}invites/")["results"] == []


def test_only_a_gm_makes_sees_or_revokes_invites(table):
    code = invite(table)["code"]
    for person, status in ((table.player, 403), (table.outsider, 404)):
        person.post(f"{table.path}invites/", status=status)
        person.get(f"{table.path}invites/", status=status)
        person.delete(f"invites/{code}/", status=status)
    assert code in table.gm.page(f"{table.url}settings/")
    assert code not in table.player.page(f"{table.url}settings/")


def test_a_removed_member_needs_a_newer_link_and_one_who_left_does_not(table):
    old = invite(table)
    table.gm.delete(f"{table.path}members/{table.player.id}/")
    table.other.delete(f"{table.path}members/{table.other.id}/")
    accept(table.player, old, status=403)
    assert accept(table.other, old)["role"] == "player"
    assert accept(table.player, invite(table, role="spectator"))["role"] == "spectator"


def test_nobody_joins_an_archived_campaign(table):
    made = invite(table)
    table.gm.patch(table.path, {"archived": True})
    accept(table.outsider, made, status=409)
    assert make_account(made["url"], "Nia").status_code == 409


def test_a_link_is_made_at_the_public_address(table, settings):
    settings.PUBLIC_URL = "https://table.example:8443"
    made = invite(table)
    assert made["url"] == f"https://table.example:8443/join/{made['code']}/"
