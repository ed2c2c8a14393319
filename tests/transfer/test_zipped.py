"""The archive: an export and its pictures, in a zip."""

import json
import random
import struct
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Campaign, Picture
from config.hosting.intake import buffering
from tests.campaigns.pictures.files import added, archive, drawn, embedded, unzipped, upload, zipped
from tests.cast import Table
from tests.config.hosting.host import client_for
from tests.transfer.files import download, imported, reseat, send
from transfer.archive import importing
from transfer.archive import zipped as zipping
from web.markdown.pictures import pictures_in
from web.problems import MB

LONG = "The road goes on, and the rain with it. " * 20


@pytest.fixture
def story(table):
    """A cover, a portrait that replaced another, a whisper, and long notes that lost a picture."""
    gm = table.gm
    cover, first, second, clue, lost = (added(table, gm) for _ in range(5))
    gm.patch(table.path, {"cover": cover})
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    gm.post(f"{table.path}chat/", {"text": embedded(clue), "whisper_to": table.other.id})
    gm.patch(milya, {"portrait": first, "sheet": {"notes": LONG + embedded(lost) + LONG}})
    gm.patch(milya, {"portrait": second, "sheet": {"notes": LONG + LONG}})
    return archive(gm, table.path)


def seen(person, path):
    return {each["id"] for each in person.get(f"{path}pictures/")["results"]}


def the_newest_edit(gm, path):
    return f"events/{gm.get(f'{path}events/?kind=sheet')['results'][0]['id']}/undo/"


def test_an_archive_imports_whole_under_new_ids_for_the_same_people(table, story):
    gm = table.gm
    copy = imported(gm, story)
    assert len(seen(gm, copy)) == 5
    assert not seen(gm, copy) & seen(gm, table.path)
    files, again = unzipped(story), unzipped(archive(gm, copy))
    assert files.pop("campaign.json") == download(gm, table.path)
    del again["campaign.json"]
    assert sorted(files.values()) == sorted(again.values())

    reseat(gm, copy, table.player, table.other)
    (milya,) = gm.get(f"{copy}characters/")["results"]
    public = {gm.get(copy)["cover"], milya["portrait"]}
    (whisper,) = table.other.get(f"{copy}events/?kind=whisper")["results"]
    assert seen(table.player, copy) == public
    assert seen(table.other, copy) - public == set(map(str, pictures_in(whisper["text"]))) != set()

    gm.post(the_newest_edit(gm, copy))
    earlier = gm.get(f"characters/{milya['id']}/")
    (restored,) = map(str, pictures_in(earlier["sheet"]["notes"]))
    assert seen(table.player, copy) == {gm.get(copy)["cover"], earlier["portrait"], restored}


def test_a_plain_export_imports_without_its_pictures_and_names_none_of_the_originals(table, story):
    gm = table.gm
    copy = imported(gm, download(gm, table.path))
    assert seen(gm, copy) == set()
    assert gm.get(copy)["cover"] is None
    assert gm.get(f"{copy}characters/")["results"][0]["portrait"] is None
    assert not any(each in download(gm, copy).decode() for each in seen(gm, table.path))
    imported(gm, archive(gm, copy))


def test_a_file_cannot_reach_a_picture_that_is_already_here(table, story):
    theirs = added(table, table.gm)
    files = unzipped(story)
    document = json.loads(files["campaign.json"])
    document["campaign"]["cover"] = document["characters"][0]["portrait"] = theirs
    copy = imported(table.outsider, zipped(files | {"campaign.json": json.dumps(document)}))
    assert theirs not in download(table.outsider, copy).decode()
    document["embeds"][0]["picture"] = theirs
    refusal = send(table.outsider, "campaigns/import/", document, 400)
    assert refusal["field"] == "embeds.0.picture"
    table.outsider.call("GET", f"pictures/{theirs}/", status=404)


def test_a_players_archive_has_their_own_export_and_cannot_be_imported(table, story):
    own = archive(table.player, table.path)
    assert unzipped(own)["campaign.json"] == download(table.player, table.path)
    assert "player's export" in send(table.gm, "campaigns/import/", own, 400)["detail"]


def test_a_page_imports_one_that_was_unpacked_and_zipped_again(table, story):
    files = {f"road/{name}": data for name, data in unzipped(story).items()}
    files |= {"__MACOSX/road/._campaign.json": b"\0", "../../outside": b"x"}
    table.gm.submit("/campaigns/import/", {"file": SimpleUploadedFile("road.zip", zipped(files))})
    assert Picture.objects.count() == 10


def a_picture(files):
    return next(name for name in files if name.count(".") == 1 and name.endswith("webp"))


def without(files, name):
    return zipped({key: data for key, data in files.items() if key != name})


def understated(files):
    """Its directory says that the JSON is short."""
    data = bytearray(zipped(files | {"campaign.json": b" " * 5 * MB}))
    place = data.index(b"PK\x01\x02")
    data[place + 24 : place + 28] = struct.pack("<I", 100)
    return bytes(data)


@pytest.mark.parametrize(
    ("spoil", "status", "cause"),
    [
        (lambda files: without(files, "campaign.json"), 400, "no campaign's archive"),
        (lambda files: without(files, a_picture(files)), 400, "lacks “pictures/"),
        (lambda files: zipped(files | {a_picture(files): b"<svg/>"}), 400, "whole WebP"),
        (lambda f: zipped(f | {a_picture(f): drawn("WEBP", xmp=b"<x/>")}), 400, "metadata"),
        (lambda f: zipped(f | {a_picture(f): drawn("WEBP", (5000, 1))}), 400, "4,096"),
        (lambda files: zipped(files | {a_picture(files): bytes(21 * MB)}), 413, "20 MB"),
        (lambda files: zipped(files)[:-40], 400, "damaged"),
        (lambda files: zipped(files, zipfile.ZIP_BZIP2), 400, "deflate"),
        (understated, 400, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_spoilt_archive_is_refused_and_leaves_nothing(table, story, spoil, status, cause):
    assert cause in send(table.gm, "campaigns/import/", spoil(unzipped(story)), status)["detail"]
    assert (Campaign.objects.count(), Picture.objects.count()) == (1, 5)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        *(("LARGEST_FILE", "campaign.json"), ("LARGEST_DIRECTORY", "too many files")),
        *(("quota", "has room"), ("MOST_PICTURES", "4 pictures"), ("LARGEST_ARCHIVE", "at most")),
    ],
)
def test_an_archive_past_a_limit_is_refused(table, story, monkeypatch, limit, cause):
    monkeypatch.setattr(
        zipping, limit, {"quota": lambda: 4, "LARGEST_DIRECTORY": 300}.get(limit, 4)
    )
    assert cause in send(table.gm, "campaigns/import/", story, 413)["detail"]


def test_a_flipped_bit_is_refused_or_harmless(table):
    upload(table.gm, table.path, drawn())
    whole, chance = archive(table.gm, table.path), random.Random(1)
    pictures = sorted(data for name, data in unzipped(whole).items() if "webp" in name)
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        answer = table.gm.api.post("/api/v1/campaigns/import/", bytes(damaged), "application/zip")
        assert answer.status_code in (201, 400, 413)
        if answer.status_code == 201:
            again = unzipped(archive(table.gm, f"campaigns/{answer.json()['id']}/"))
            assert sorted(data for name, data in again.items() if "webp" in name) == pictures


def test_past_the_size_of_json_the_server_reads_on_only_for_a_zip(
    transactional_db, server, monkeypatch
):
    table = Table()
    added(table, table.gm)
    whole = zipped(
        unzipped(archive(table.gm, table.path)) | {"padding": bytes(2 * MB)}, zipfile.ZIP_STORED
    )
    for module in (buffering, importing):
        monkeypatch.setattr(module, "LARGEST_FILE", MB)
    signed = {"Authorization": f"Bearer {table.gm.token}"}
    with client_for(server.url) as client:
        made = client.post("/api/v1/campaigns/import/", content=whole, headers=signed).json()
        again = client.get(f"/api/v1/campaigns/{made['id']}/archive/", headers=signed)
        refused = client.post("/api/v1/campaigns/import/", content=b" " * 2 * MB, headers=signed)
    assert len(unzipped(again.content)) == 3
    assert refused.status_code == 413
