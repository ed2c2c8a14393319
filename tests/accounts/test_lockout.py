from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.utils import timezone

from tests.accounts.visitors import give_password, sign_in, signed_in_as


@pytest.fixture
def guessed(table):
    give_password(table.player)
    give_password(table.other)
    return lambda: [sign_in(name, "a wrong guess") for name in ("Pia", "PIA") * 5]


def test_ten_wrong_passwords_lock_a_name_for_ten_minutes(guessed):
    assert [response.status_code for response in guessed()] == [200] * 9 + [429]
    locked = sign_in("Pia")
    assert (locked.status_code, locked["Retry-After"]) == (429, "600")
    assert signed_in_as(locked.client) is None
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert signed_in_as(sign_in("Pia").client) == "Pia"


def test_a_lock_spares_other_names_and_other_addresses(guessed):
    guessed()
    assert signed_in_as(sign_in("Otto").client) == "Otto"
    assert signed_in_as(sign_in("Pia", REMOTE_ADDR="127.0.0.2").client) == "Pia"


def test_the_guesses_themselves_are_not_stored(guessed):
    guessed()
    assert "wrong guess" not in AccessAttempt.objects.get().post_data


def test_signing_in_clears_the_count(table):
    give_password(table.player)
    sign_in("pia", "a wrong guess")
    assert AccessAttempt.objects.exists()
    sign_in("Pia")
    assert not AccessAttempt.objects.exists()


def test_guessing_the_current_password_is_slowed_too(table):
    give_password(table.player)
    form = {"current": "a wrong guess", "password": "something else"}
    statuses = [table.player.browser.post("/account/", form).status_code for _ in range(10)]
    assert statuses == [200] * 9 + [429]


def test_ten_wrong_invite_codes_close_the_page_even_to_a_right_one(table, client):
    url = table.gm.post(f"{table.path}invites/")["url"]
    assert [client.get(f"/join/guess{n}/").status_code for n in range(10)] == [404] * 9 + [429]
    assert client.get(url).status_code == 429


def test_wrong_invite_codes_count_over_the_api_whatever_their_keys(table):
    code = table.gm.post(f"{table.path}invites/")["code"]
    for n, status in enumerate([404] * 9 + [429]):
        table.other.post(f"invites/{n}/accept/", status=status, headers={"Idempotency-Key": "k"})
    locked = table.other.call("POST", f"invites/{code}/accept/", status=429)
    assert locked["Retry-After"] == "600"
    assert table.outsider.post(f"invites/{code}/accept/")["id"] == table.id


def test_opening_a_revoked_link_is_no_guess(table, client):
    invite = table.gm.post(f"{table.path}invites/")
    table.gm.delete(f"invites/{invite['code']}/")
    assert {client.get(invite["url"]).status_code for _ in range(12)} == {404}
