"""Export, then import, changes nothing: not what is stored, what is seen or what follows."""

import json
import os
import re

import pytest
from django.apps import apps
from django.conf import settings
from jsonschema import Draft202012Validator

from campaigns.log.patches import unpacked
from campaigns.log.writing import CampaignWrite
from campaigns.models import Campaign, Event
from tests.campaigns.pictures.files import archive
from tests.rules.dice.scripted import SeededDice
from tests.standing import areas
from tests.standing.random_campaigns import DEEDS, OWN_WAYS, RandomPlay
from tests.standing.routes import api_operations
from tests.transfer.files import ANY_ID, download, imported, renumbered, reseat
from transfer.archive.records import CampaignFile
from transfer.archive.sections import CAMPAIGN, LEFT_OUT, SECTIONS

pytestmark = pytest.mark.slow

MOST_MOVES = 1_200
UNDONE = 40
SEEDS = range(int(os.environ.get("EXPORT_SEEDS", "1")))
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")
NOT_PLAY = {
    "It stores nothing.": (
        "POST score, POST odds, POST preview, POST typed-preview, POST preview-call, "
        "POST action_odds, POST encounter_odds, POST preview-characters, POST preview-bestiary"
    ),
    "It makes or ends the whole campaign.": "POST campaigns, POST import, DELETE campaign",
    "All that it stores is left out of a file.": "PATCH mail, POST read, POST test_webhook",
}


def test_random_play_has_every_operation_that_writes():
    writing = {each for each in api_operations() if not each.startswith("GET")}
    reasons = (NOT_PLAY, *areas.parts("NOT_PLAY"))
    excused = {name for each in reasons for names in each.values() for name in names.split(", ")}
    assert writing == DEEDS.keys() | excused, "See tests/standing/random_campaigns.py."


def test_every_model_is_exported_or_listed_as_left_out():
    ours = {
        model._meta.label_lower
        for app in apps.get_app_configs()
        if app.path.startswith(str(settings.ASSETS)) and "site-packages" not in app.path
        for model in app.get_models()
    }
    exported = {section.model._meta.label_lower for section in (CAMPAIGN, *SECTIONS)}
    assert ours == exported | LEFT_OUT.keys(), "See transfer/archive/sections.py."
    assert not exported & LEFT_OUT.keys()


@pytest.mark.parametrize("section", [CAMPAIGN, *SECTIONS], ids=lambda section: section.name)
def test_every_field_is_exported_or_listed_as_remade(section):
    fields = {field.attname for field in section.model._meta.get_fields() if field.concrete}
    listed = {*section.columns.values(), *section.remade}
    assert fields - {"campaign_id"} == listed, "Add it to its record in archive/records.py."
    assert section.record.__name__ in str(CampaignFile.model_fields[section.name].annotation)


def seen_by(person, path):
    """All that the API tells, but for what an import starts afresh: seats, steps and bookmarks."""

    def listed(where):
        page = person.get(where if "?" in where else f"{where}?limit=500")
        return page["results"] + (listed(page["next"]) if page["next"] else [])

    seen = {
        "campaign": person.get(path) | {"created": None},
        "characters": listed(f"{path}characters/"),
        "events": [each for each in listed(f"{path}events/") if each["kind"] != "member"],
        "fights": [person.get(f"encounters/{e['id']}/") for e in listed(f"{path}encounters/")],
        "calls": listed(f"{path}calls/"),
        "posts": [listed(f"scenes/{each['id']}/posts/") for each in listed(f"{path}scenes/")],
    }
    if seen["campaign"]["role"] == "gm":
        seen |= {what: listed(f"{path}{what}/") for what in ("bestiary", "prepared")}
    return renumbered(seen)


def timeless(value):
    return json.loads(MOMENT.sub("", json.dumps(value)))


def with_patches_unpacked(file):
    document = json.loads(file)
    for change in document["changes"]:
        change["patch"] = unpacked(change.get("patch"))
    return document


def without_roles(file):
    document = with_patches_unpacked(file)
    return renumbered(document | {"people": [each["name"] for each in document["people"]]})


def undo_the_newest(gm, path):
    """The answer to each undo, going back from the newest event."""
    events = Event.objects.filter(campaign=path.split("/")[1]).exclude(kind__in=("member", "undo"))
    ids = list(events.order_by("-number").values_list("id", flat=True)[:UNDONE])
    return [
        gm.api.post(f"/api/v1/events/{each}/undo/", "", "text/plain").status_code for each in ids
    ]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", OWN_WAYS)
def test_a_random_campaign_imports_as_it_was_and_plays_on_alike(table, monkeypatch, system, seed):
    gm, path = table.gm, table.path
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(seed))
    play = RandomPlay(table, seed)
    while play.untried() and play.moves < MOST_MOVES:
        play.move()
    assert play.untried() == set(), "Random play needs a way to reach these."
    for guest in play.seated():
        guest.delete(f"{path}members/{guest.id}/")
    file = download(gm, path)
    # The validator is slow, so it gets a spread of each long section.
    sample = {
        name: part[:: len(part) // 30 + 1] if isinstance(part, list) else part
        for name, part in json.loads(file).items()
    }
    Draft202012Validator(gm.get("formats/campaign/")).validate(sample)

    copy = imported(gm, archive(gm, path))
    again = download(gm, copy)
    assert without_roles(again) == without_roles(file)
    ids = {each["id"] for rows in json.loads(file).values() if isinstance(rows, list)
           for each in rows if "id" in each}  # fmt: skip
    assert ids & set(ANY_ID.findall(json.dumps(with_patches_unpacked(again)))) == {gm.id}

    reseat(gm, copy, table.player, table.other)
    for person in (gm, table.player):
        assert seen_by(person, copy) == seen_by(person, path)

    for each in (path, copy):
        monkeypatch.setattr(CampaignWrite, "dice", SeededDice(seed))
        play = RandomPlay(table, seed, each, lasting=False)
        for _ in range(10):
            play.move()
    assert timeless(seen_by(gm, copy)) == timeless(seen_by(gm, path))

    answers = undo_the_newest(gm, copy)
    assert answers == undo_the_newest(gm, path)
    assert answers.count(200) > 10
    assert timeless(seen_by(gm, copy)) == timeless(seen_by(gm, path))
    assert Campaign.objects.count() == 2
