import struct
import zlib

import pytest
from django.db import connection

from campaigns.models import Picture, PictureFile
from campaigns.pictures import services
from config.hosting.intake.pools import pool_for
from tests.campaigns.pictures.files import added, drawn, embedded, opened, upload
from web.problems import MB


def claiming(width, height):
    """A PNG whose header alone is that large."""
    png = drawn()
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def test_an_upload_comes_back_in_each_size_and_is_cached_privately(table):
    made = upload(table.player, table.path, drawn("JPEG", (2000, 1000)), 201)
    assert made["url"] == f"/api/v1/pictures/{made['id']}/"
    assert (made["width"], made["height"]) == (2000, 1000)
    for query, size in (("", 2000), ("?size=page", 1280), ("?size=thumb", 192)):
        answer = table.player.call("GET", made["url"] + query, headers={"Accept-Encoding": "gzip"})
        assert (answer["Content-Type"], opened(answer.content).width) == ("image/webp", size)
        assert answer["Cache-Control"].startswith("private, ")
        assert answer["X-Content-Type-Options"] == "nosniff"
    table.player.call("GET", f"{made['url']}?size=huge", status=400)
    assert table.events(table.gm) == []


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        (b'<?xml version="1.0"?>\n<svg onload="alert(1)"/>', 400, "SVG"),
        (drawn("TIFF"), 400, "TIFF"),
        (drawn("BMP"), 400, "BMP"),
        (b"\0\0\0\x18ftypheic", 400, "HEIC"),
        (b"<html>", 400, "no picture"),
        (b"", 400, "empty"),
        (drawn("JPEG", (400, 400))[:-300], 400, "damaged"),
        (b"GIF89a<script>", 400, "damaged"),
        (claiming(10_000, 5_001), 413, "50 megapixels"),
        (claiming(60_000, 60_000), 413, "60,000 by 60,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_the_cause(table, data, status, cause):
    assert cause in upload(table.gm, table.path, data, status)["detail"]
    assert not Picture.objects.exists()


def test_a_file_past_20_mb_is_refused_by_its_length(table):
    claimed = {"Content-Length": str(20 * MB + 1)}
    assert "20 MB" in upload(table.gm, table.path, drawn(), 413, claimed)["detail"]


def test_a_repeated_upload_is_stored_once(table):
    first, again = (
        upload(table.gm, table.path, drawn(), 201, {"Idempotency-Key": "k"}) for _ in range(2)
    )
    assert first == again
    assert Picture.objects.count() == 1


def test_pillow_works_outside_any_transaction_and_off_the_threads_of_play(table, monkeypatch):
    depths, real = [], services.converted
    outside = len(connection.atomic_blocks)
    monkeypatch.setattr(
        services,
        "converted",
        lambda data: depths.append(len(connection.atomic_blocks)) or real(data),
    )
    for client, path in (
        (table.gm.api, f"/api/v1/{table.path}pictures/"),
        (table.gm.browser, f"{table.url}pictures/add/"),
    ):
        answer = client.post(path, drawn(), "image/png", headers={"Idempotency-Key": "k"})
        assert (answer.status_code, pool_for("POST", path)) == (201, "picture uploads")
    assert depths == [outside, outside]


def test_no_work_is_done_for_someone_who_may_not_upload(table, monkeypatch, settings):
    monkeypatch.delattr(services, "converted")
    upload(table.spectator, table.path, drawn(), 403)
    upload(table.outsider, table.path, drawn(), 404)
    settings.PICTURE_QUOTA_MB = 0
    assert "turned pictures off" in upload(table.gm, table.path, drawn(), 409)["detail"]
    table.gm.patch(table.path, {"archived": True})
    assert "archived" in upload(table.gm, table.path, drawn(), 409)["detail"]


def test_the_quota_refuses_until_a_picture_is_deleted(table, settings):
    settings.PICTURE_QUOTA_MB = 1
    large = added(table, table.player)
    Picture.objects.update(bytes=MB - 10)
    assert "room for 1 MB" in upload(table.player, table.path, drawn(), 409)["detail"]
    assert "of 1.0\xa0MB used" in table.gm.page(f"{table.url}settings/")
    assert "MB used" not in table.player.page(f"{table.url}pictures/")
    table.gm.delete(f"pictures/{large}/")
    upload(table.player, table.path, drawn(), 201)


def test_even_tiny_pictures_are_counted(table, monkeypatch):
    monkeypatch.setattr(services, "MOST_PICTURES", 1)
    added(table, table.gm)
    assert "at most 1 pictures" in upload(table.gm, table.path, drawn(), 409)["detail"]


def test_a_deleted_picture_leaves_its_places_and_no_undo_brings_it_back(table):
    picture, other = added(table, table.gm), added(table, table.gm)
    milya = table.character(table.player, "Milya")
    table.gm.patch(table.path, {"cover": picture})
    table.gm.patch(f"characters/{milya}/", {"portrait": picture})
    table.gm.patch(f"characters/{milya}/", {"portrait": other})
    replaced = table.events(table.gm)[0]["id"]
    table.gm.post(f"{table.path}chat/", {"text": embedded(picture)})
    table.player.delete(f"pictures/{picture}/", status=403)
    table.gm.delete(f"pictures/{picture}/")
    assert "gone for good" in table.gm.post(f"events/{replaced}/undo/", status=409)["detail"]
    table.gm.delete(f"pictures/{other}/")
    assert table.gm.get(table.path)["cover"] is None
    assert table.gm.get(f"characters/{milya}/")["portrait"] is None
    table.gm.call("GET", f"pictures/{picture}/", status=404)
    assert not PictureFile.objects.exists()
    assert "picture." not in table.log(table.player)


def test_pictures_go_with_their_campaign(table, django_capture_on_commit_callbacks):
    table.gm.post(f"{table.path}chat/", {"text": embedded(added(table, table.gm))})
    with django_capture_on_commit_callbacks(execute=True):
        table.gm.delete(table.path)
    assert not Picture.objects.exists()
    assert not PictureFile.objects.exists()
