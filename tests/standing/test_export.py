"""Export, then import, changes nothing: not what is stored, what is seen or what follows."""

import json
import os
import re

import pytest
from django.apps import apps
from django.conf import settings
from jsonschema import Draft202012Validator

from campaigns.models import Campaign, Event
from tests.standing.random_campaigns import OWN_WAYS, RandomCampaign
from tests.transfer.files import ANY_ID, download, imported, renumbered, reseat
from transfer.archive.records import CampaignFile
from transfer.archive.sections import CAMPAIGN, LEFT_OUT, SECTIONS

STEPS = 20
SEEDS = range(int(os.environ.get("EXPORT_SEEDS", "1")))
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def test_every_model_is_exported_or_listed_as_left_out():
    ours = {
        model._meta.label_lower
        for app in apps.get_app_configs()
        if app.path.startswith(str(settings.ASSETS)) and "site-packages" not in app.path
        for model in app.get_models()
    }
    exported = {section.label for section in (CAMPAIGN, *SECTIONS)}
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
        return person.get(f"{where}?limit=500")["results"]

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


def without_roles(file):
    document = json.loads(file)
    return renumbered(document | {"people": [each["name"] for each in document["people"]]})


def undo_everything(gm, path):
    """The answer to each undo, from the newest event back to the first."""
    events = Event.objects.filter(campaign=path.split("/")[1]).exclude(kind__in=("member", "undo"))
    ids = list(events.order_by("-number").values_list("id", flat=True))
    return [
        gm.api.post(f"/api/v1/events/{each}/undo/", "", "text/plain").status_code for each in ids
    ]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", OWN_WAYS)
def test_a_random_campaign_imports_as_it_was_and_plays_on_alike(table, monkeypatch, system, seed):
    gm, path = table.gm, table.path
    lived = RandomCampaign(table, path, f"{system}{seed}").live(monkeypatch, STEPS)
    assert all(lived.done[deed] for deed in ("rolls", "posts", "answer", "calls", "moves"))
    file = download(gm, path)
    Draft202012Validator(gm.get("formats/campaign/")).validate(json.loads(file))

    copy = imported(gm, file)
    assert without_roles(download(gm, copy)) == without_roles(file)
    ids = {each["id"] for rows in json.loads(file).values() if isinstance(rows, list)
           for each in rows if "id" in each}  # fmt: skip
    assert ids & set(ANY_ID.findall(download(gm, copy).decode())) == {gm.id}

    reseat(gm, copy, table.player, table.other)
    for person in (gm, table.player):
        assert seen_by(person, copy) == seen_by(person, path)

    # A random undo picks among the newest three, which must be the same in both.
    for each in (path, copy):
        for _ in range(3):
            gm.post(f"{each}chat/", {"text": "On we go."})
        RandomCampaign(table, each, seed).live(monkeypatch, 6, begin=False)
    assert timeless(seen_by(gm, copy)) == timeless(seen_by(gm, path))

    answers = undo_everything(gm, copy)
    assert answers == undo_everything(gm, path)
    assert answers.count(200) > 10
    assert timeless(seen_by(gm, copy)) == timeless(seen_by(gm, path))
    assert Campaign.objects.count() == 2
