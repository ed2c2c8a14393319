from datetime import datetime, timedelta

import pytest
from django.test import Client

from accounts import links
from accounts.models import Site, User
from tests.accounts.visitors import PASSWORD, give_password, make_account, sign_in, signed_in_as

pytestmark = pytest.mark.django_db


@pytest.fixture
def open_sign_up(db):
    Site.objects.create(open_sign_up=True)


def test_the_first_run_link_makes_one_admin():
    link = links.first_run_path()
    assert signed_in_as(make_account(link, "Greta").client) == "Greta"
    assert make_account(link, "Xan").status_code == 404
    assert list(User.objects.values_list("name", "is_admin")) == [("Greta", True)]
    assert links.first_run_path() is None


def test_a_guessed_first_run_link_makes_nobody():
    assert make_account(f"/first-run/{'0' * 32}/", "Xan").status_code == 404
    assert not User.objects.exists()


def test_no_page_gives_the_first_run_link_away(client):
    page = client.get("/", follow=True).text
    assert "tenfold serve" in page
    assert links.first_run_path() not in page


def test_nobody_signs_up_while_sign_up_is_closed():
    assert make_account("/sign-up/", "Xan").status_code == 403
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("Pia", "pIA"),
        ("Ольга", "ОЛЬГА"),
        ("Straße", "STRASSE"),
        ("李明", " 李明 "),
        ("Zoé", "Zoe\u0301"),
    ],
)
def test_a_name_is_one_name_in_any_letter_case(open_sign_up, name, twin):
    make_account("/sign-up/", name)
    assert "is taken" in make_account("/sign-up/", twin).text
    assert signed_in_as(sign_in(twin).client) == name


@pytest.mark.parametrize(
    ("name", "password", "complaint"),
    [
        ("Pia", "short", "at least 8 characters"),
        ("Pia", "password", "too common"),
        ("Pi\u200ba", PASSWORD, "invisible characters"),
        ("Pi\u202ea", PASSWORD, "invisible characters"),
        ("P" * 201, PASSWORD, "at most 200 characters"),
        ("\ufdfa" * 20, PASSWORD, "at most 200 characters"),
    ],
)
def test_a_refused_account_says_why_and_keeps_the_name(open_sign_up, name, password, complaint):
    page = make_account("/sign-up/", name, password).text
    assert complaint in page
    assert f'value="{name}"' in page
    assert not User.objects.exists()


def test_a_wrong_password_and_an_unknown_name_get_the_same_words(table):
    give_password(table.player)
    for response in (sign_in("Pia", "not this one"), sign_in("Nobody")):
        assert "That name and password don&#x27;t match" in response.text
        assert signed_in_as(response.client) is None


def test_signing_in_leads_on_to_the_page_asked_for_but_never_off_the_site(table, client):
    give_password(table.player)
    form = {"username": "Pia", "password": PASSWORD}
    assert client.post(client.get(table.url).url, form).url == table.url
    assert client.post("/sign-in/?next=https://elsewhere.example/", form).url == "/"


def test_signing_out_takes_a_post(table):
    browser = table.player.browser
    assert browser.get("/sign-out/").status_code == 405
    assert signed_in_as(browser) == "Pia"
    browser.post("/sign-out/")
    assert signed_in_as(browser) is None


def test_a_password_link_works_once_and_signs_other_browsers_out(table, client):
    elsewhere = table.player.browser
    link = links.PASSWORD.path(table.player.user)
    client.post(link, {"password": PASSWORD})
    assert signed_in_as(client) == signed_in_as(sign_in("Pia").client) == "Pia"
    assert signed_in_as(elsewhere) is None
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize(("days", "status"), [(6, 200), (8, 404)])
def test_a_password_link_lasts_a_week(table, client, monkeypatch, days, status):
    link = links.PASSWORD.path(table.player.user)
    monkeypatch.setattr(links.PASSWORD, "_now", lambda: datetime.now() + timedelta(days))
    assert client.get(link).status_code == status


def test_a_link_opens_only_its_own_account_and_its_own_door(table, client):
    link = links.PASSWORD.path(table.player.user)
    assert client.get(link.replace(table.player.id, table.gm.id)).status_code == 404
    assert client.get(link.replace("/password/", "/demo/")).status_code == 404
