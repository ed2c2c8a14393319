import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from accounts.models import Token
from web.models import Answer


def make_token(person, **form):
    """From here on the person's API calls use it."""
    page = person.submit("/account/tokens/", {"label": "Bot", **form}).text
    person.token = re.search(r"tenfold_[\w-]+", page)[0]
    vars(person).pop("api", None)
    return person.token


@pytest.mark.only_on("sqlite")
def test_a_token_is_shown_once_and_stored_nowhere(table):
    secret = make_token(table.player, _key="a doubled click's")
    assert table.player.get("me/")["token"]["label"] == "Bot"
    assert secret not in table.player.page("/account/tokens/")
    rows = [row for model in apps.get_models() for row in model._base_manager.values_list()]
    assert "Bot" in repr(rows)
    assert secret not in repr(rows)
    assert not Answer.objects.exclude(body=b"").exists()


def test_a_revoked_token_stops_at_once_and_only_its_owner_revokes_it(table):
    make_token(table.player)
    revoke = f"/account/tokens/{Token.objects.get().id}/revoke/"
    table.gm.submit(revoke, status=404)
    table.player.get("me/")
    table.player.submit(revoke)
    table.player.get("me/", status=401)


def test_a_token_expires(table):
    make_token(table.player, days="7")
    assert (Token.objects.get().expires - timezone.now() + timedelta(minutes=1)).days == 7
    table.player.get("me/")
    Token.objects.update(expires=timezone.now())
    assert "expired" in table.player.get("me/", status=401)["detail"]


def test_a_read_only_token_reads_and_changes_nothing(table):
    make_token(table.gm, read_only="true")
    assert "read-only" in table.gm.post(f"{table.path}chat/", {"text": "Hi"}, status=403)["detail"]
    table.gm.patch(table.path, {"name": "Other"}, status=403)
    table.gm.delete(table.path, status=403)
    assert table.gm.get(table.path)["name"] == "The Darokin Road"


def test_a_read_only_token_gets_no_invite_codes(table):
    table.gm.post(f"{table.path}invites/", {"role": "gm"})
    make_token(table.gm, read_only="true")
    table.gm.get(f"{table.path}invites/", status=403)


def test_a_token_for_one_campaign_reaches_no_further(table):
    second = table.gm.post("campaigns/", {"name": "Second", "system": "storyteller"})["id"]
    code = table.gm.post(f"campaigns/{second}/invites/")["code"]
    make_token(table.gm, only_campaign=table.id)
    assert [each["id"] for each in table.gm.get("campaigns/")["results"]] == [table.id]
    table.gm.post(f"{table.path}chat/", {"text": "Hi"})
    table.gm.get(f"campaigns/{second}/", status=404)
    table.gm.delete(f"invites/{code}/", status=404)
    table.gm.post("campaigns/", {"name": "Third", "system": "storyteller"}, status=403)
    table.gm.post(f"invites/{code}/accept/", status=403)
    table.gm.patch("me/", {"name": "Someone"}, status=403)


def test_a_token_can_not_be_made_for_a_strangers_campaign(table):
    form = {"label": "Bot", "only_campaign": table.id}
    table.outsider.submit("/account/tokens/", form, status=404)
    assert not Token.objects.exists()
