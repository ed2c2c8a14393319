from datetime import UTC, datetime

import pytest
from django.test import Client

from accounts import links
from campaigns.models import Event
from tests.accounts.visitors import PASSWORD, give_password, sign_in, signed_in_as


def test_me_says_who_the_token_is(table):
    me = table.player.get("me/")
    assert (me["id"], me["name"], me["is_admin"]) == (table.player.id, "Pia", False)


@pytest.mark.parametrize("header", [{}, {"Authorization": "Bearer made-up"}])
def test_the_api_takes_a_token_and_never_a_session(table, header):
    response = table.player.browser.get("/api/v1/me/", headers=header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_new_name_is_the_one_to_sign_in_with_and_frees_the_old(table):
    give_password(table.player)
    table.player.browser.post("/account/", {"name": "Пия"})
    assert signed_in_as(sign_in("пия").client) == "Пия"
    assert table.other.patch("me/", {"name": "pia"})["name"] == "pia"


def test_a_name_that_is_taken_is_refused(table):
    assert "is taken" in table.player.browser.post("/account/", {"name": "otto"}).text
    assert table.player.patch("me/", {"name": "OTTO"}, status=400)["field"] == "name"
    assert table.player.get("me/")["name"] == "Pia"


def test_changing_a_password_takes_the_current_one_and_keeps_only_this_browser(table):
    give_password(table.player)
    here, elsewhere = table.player.browser, Client()
    elsewhere.force_login(table.player.user)
    refused = here.post("/account/", {"current": "not it", "password": "eight new dice"})
    assert "not your current password" in refused.text
    here.post("/account/", {"current": PASSWORD, "password": "eight new dice"})
    assert (signed_in_as(here), signed_in_as(elsewhere)) == ("Pia", None)
    assert signed_in_as(sign_in("Pia", "eight new dice").client) == "Pia"


def test_an_account_with_no_password_can_be_given_one(table):
    table.player.user.set_unusable_password()
    table.player.user.save()
    table.player.browser.post("/account/", {"password": PASSWORD})
    assert signed_in_as(sign_in("Pia").client) == "Pia"


@pytest.mark.parametrize(
    ("device", "profile", "shown"),
    [
        ("", "", "12:00"),
        ("Asia/Calcutta", "", "17:30"),
        ("Asia/Calcutta", "America/New_York", "07:00"),
        ("../nowhere", "", "12:00"),
    ],
)
def test_times_are_in_the_profiles_zone_or_else_the_devices(table, device, profile, shown):
    table.gm.post(f"{table.path}chat/", {"text": "Noon"})
    Event.objects.update(at=datetime(2026, 1, 5, 12, tzinfo=UTC))
    table.player.browser.cookies["zone"] = device
    table.player.browser.post("/account/", {"name": "Pia", "zone": profile})
    assert f"5 Jan, {shown}" in table.player.page(table.url)


def test_a_zone_is_checked_kept_and_cleared_over_the_api(table):
    refusal = table.player.patch("me/", {"zone": "Europe/Pariss"}, status=400)
    assert "Did you mean “Europe/Paris”?" in refusal["detail"]
    table.player.patch("me/", {"zone": "Europe/Paris"})
    assert table.player.patch("me/", {"name": "Pi"})["zone"] == "Europe/Paris"
    assert table.player.patch("me/", {"zone": None})["zone"] == ""


@pytest.mark.parametrize("revoking", [False, True])
@pytest.mark.parametrize("by_link", [False, True])
def test_a_new_password_lists_the_tokens_and_revokes_them_if_asked(table, by_link, revoking):
    give_password(table.player)
    table.player.get("me/")
    table.other.get("me/")
    url = links.PASSWORD.path(table.player.user) if by_link else "/account/"
    browser = Client() if by_link else table.player.browser
    page = browser.get(url).text
    assert "<b>tests</b>" in page
    assert 'name="revoke_tokens"' in page
    form = {"current": PASSWORD, "password": "eight new dice"}
    assert browser.post(url, form | {"revoke_tokens": "on"} if revoking else form).url
    table.player.get("me/", status=401 if revoking else 200)
    table.other.get("me/")


def test_a_refused_password_revokes_nothing(table):
    give_password(table.player)
    table.player.get("me/")
    form = {"current": "not it", "password": "eight new dice", "revoke_tokens": "on"}
    table.player.browser.post("/account/", form)
    table.player.get("me/")
