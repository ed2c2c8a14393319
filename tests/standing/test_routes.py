"""Every route against every role, and every page against the API."""

import pytest

from campaigns.log.writing import CampaignWrite
from campaigns.models import Event
from tests.rules.dice.scripted import SeededDice
from tests.standing import areas
from tests.standing.routes import (
    ANYONE,
    MEMBERS,
    ONLY_IN_A_BROWSER,
    SIGNED_IN,
    api_operations,
    doings,
    named_routes,
    readings,
)
from tests.standing.world import World, taken_back
from tests.transfer.files import renumbered


@pytest.fixture
def world(table, settings):
    settings.MAIL = True
    # Made now, so that no deed takes them back.
    assert all(getattr(table, role).api and getattr(table, role).browser for role in SIGNED_IN)
    return World(table)


@pytest.fixture
def deeds(world):
    return readings() + doings(world)


def test_every_route_is_listed(deeds):
    pages = {name for name, route in named_routes() if not hasattr(route.callback, "cls")}
    routes = {*pages, *api_operations()}
    listed = {deed.api for deed in deeds} | {deed.page.partition(" ")[2] for deed in deeds}
    assert routes == listed - {""}, "See tests/standing/routes.py."


def test_the_api_has_what_a_page_has_unless_a_reason_is_given(deeds):
    reasons = (ONLY_IN_A_BROWSER, *areas.parts("ONLY_IN_A_BROWSER"))
    excused = {name for each in reasons for names in each.values() for name in names.split()}
    alone = {deed.page.split()[1] for deed in deeds if not deed.api}
    assert alone == excused


def works(answer):
    return answer.status_code < 400 and "/sign-in/?" not in answer.get("Location", "")


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_route_lets_in_only_whom_it_should(world, deeds, role):
    person, wrong = getattr(world.table, role, None), []
    for deed in deeds:
        for name, send in deed.ways().items():
            with taken_back():
                answer = send(world, person)
            # Whoever is outside a campaign isn't even told that its things exist.
            told = (
                role == "outsider" and deed.who and deed.who <= MEMBERS and not deed.of_an_account
            )
            if works(answer) != (role in deed.who) or (told and answer.status_code != 404):
                wrong.append(f"{name}: {answer.status_code} {answer.text[:200]}")
            assert answer.status_code < 500
    assert wrong == []


def test_a_page_and_the_api_tell_the_log_the_same(world, deeds, monkeypatch):
    def logged(deed, send):
        monkeypatch.setattr(CampaignWrite, "dice", SeededDice(1))
        role = next(each for each in ("player", "gm", "outsider") if each in deed.who)
        with taken_back():
            known = list(Event.objects.values_list("id", flat=True))
            assert works(send(world, getattr(world.table, role)))
            new = Event.objects.exclude(id__in=known).order_by("number")
            return renumbered([(e.kind, e.undoer, [each["text"] for each in e.lines]) for e in new])

    writes = [deed for deed in deeds if deed.api and deed.page.startswith("POST")]
    told = [(deed.page, logged(deed, deed.by_page), logged(deed, deed.by_api)) for deed in writes]
    assert [each for each in told if each[1] != each[2]] == []
    assert sum(bool(events) for _, events, _ in told) > 50
