import re

import pytest

from accounts.models import User
from tests.accounts.visitors import PASSWORD, give_password, make_account, sign_in, signed_in_as


@pytest.fixture
def admin(table):
    User.objects.filter(id=table.outsider.id).update(is_admin=True)
    return table.outsider


def test_only_an_admin_manages_accounts(table):
    table.gm.page("/accounts/", status=403)
    table.gm.page(f"/accounts/?reset={table.player.id}", status=403)
    table.gm.submit(f"/accounts/{table.gm.id}/", {"is_admin": "true"}, status=403)
    table.gm.submit("/accounts/sign-up/", {"open": "true"}, status=403)


def test_an_admin_sees_nothing_of_a_campaign_that_they_are_not_in(table, admin):
    admin.page(table.url, status=404)
    assert admin.get("campaigns/")["results"] == []


def test_an_admins_reset_link_lets_a_player_back_in(table, admin, client):
    page = admin.page(f"/accounts/?reset={table.player.id}")
    client.post(re.search(r'value="(http[^"]+/password/[^"]+)"', page)[1], {"password": PASSWORD})
    assert signed_in_as(client) == "Pia"


def test_an_admin_opens_and_closes_sign_up(admin):
    admin.submit("/accounts/sign-up/", {"open": "true"})
    assert signed_in_as(make_account("/sign-up/", "Nia").client) == "Nia"
    assert not User.objects.get(name="Nia").is_admin
    admin.submit("/accounts/sign-up/", {"open": "false"})
    assert make_account("/sign-up/", "Noor").status_code == 403


def test_a_suspended_account_loses_every_way_in_until_it_is_let_back(table, admin):
    give_password(table.player)
    table.player.page("/")
    admin.submit(f"/accounts/{table.player.id}/", {"is_active": "false"})
    table.player.page("/", status=302)
    table.player.get("me/", status=401)
    assert "don&#x27;t match" in sign_in("Pia").text
    admin.submit(f"/accounts/{table.player.id}/", {"is_active": "true"})
    assert table.player.get("me/")["name"] == "Pia"


@pytest.mark.parametrize("standing", ["is_admin", "is_active"])
def test_the_last_admin_stays_until_there_is_another(table, admin, standing):
    admin.submit(f"/accounts/{admin.id}/", {standing: "false"}, status=409)
    admin.submit(f"/accounts/{table.gm.id}/", {"is_admin": "true"})
    admin.submit(f"/accounts/{admin.id}/", {standing: "false"})
    assert User.objects.get(is_admin=True, is_active=True).name == "Greta"
