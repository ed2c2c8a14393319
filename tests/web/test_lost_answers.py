"""A page asks after a form whose answer it lost."""

from django.test import Client
from django.urls import reverse

from accounts.models import User


def say(table, text, key, unanswered="", status=None):
    headers = {"Idempotency-Key": key, "Unanswered-Keys": unanswered}
    table.player.submit(reverse("say", args=[table.id]), {"text": text}, status, headers)


def landed(person, key):
    return person.browser.get(reverse("lost-answer", args=[key])).json()["landed"]


def test_only_its_sender_learns_that_a_form_was_carried_out(table):
    say(table, "Hello", "one")
    say(table, "", "refused", status=400)
    assert landed(table.player, "one")
    assert not landed(table.player, "refused")
    assert not landed(table.gm, "one")


def test_nothing_follows_an_unanswered_form_that_was_carried_out(table):
    say(table, "Hello", "one", unanswered="never-came")
    say(table, "Hello", "one", unanswered="one")
    say(table, "Hello there", "two", unanswered="never-came,one", status=409)
    assert table.log(table.gm).count("Hello") == 1
    assert not landed(table.player, "two")


def test_joining_again_signs_in_only_from_the_same_form(table):
    url = reverse("join", args=[table.gm.post(f"{table.path}invites/", {})["code"]])
    form = {"name": "Ann", "password": "a long road home", "_key": "one"}
    assert [Client().post(url, form).url for _ in range(2)] == [table.url] * 2
    for other in ({"password": "another road home"}, {"_key": "two"}, {"_key": ""}):
        stranger = Client()
        assert "is taken" in stranger.post(url, form | other).text
        assert "_auth_user_id" not in stranger.session
    assert User.objects.filter(name="Ann").count() == table.log(table.gm).count("Ann joined") == 1
