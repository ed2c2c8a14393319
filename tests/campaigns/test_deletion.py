from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.db.models import QuerySet

from accounts.models import User
from campaigns import deletion, services
from campaigns.models import Campaign, Event
from tests.cast import Table
from tests.standing.world import World
from tests.transfer.files import download, imported
from transfer.archive.leftovers import sweep, unswept

pytestmark = pytest.mark.django_db(transaction=True)
KEYED = {"Idempotency-Key": "1"}
WAYS = {
    "API": lambda table: table.gm.delete(table.path),
    "If-Match": lambda table: table.gm.delete(
        table.path, headers={"If-Match": table.gm.call("GET", table.path)["ETag"]}
    ),
    "form": lambda table: table.gm.submit(
        f"{table.url}delete/", {"confirm": table.campaign.name}, headers=KEYED
    ),
    "account": lambda table: table.gm.post("me/delete/", {"confirm": "Greta"}, headers=KEYED),
    "account's form": lambda table: table.gm.submit(
        "/account/delete/", {"confirm": "Greta"}, headers=KEYED
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_campaign_goes_in_small_writes_outside_the_requests_own(table, monkeypatch, way):
    table.campaign.members.exclude(user=table.gm.user).delete()
    for text in ["Hi"] * 8 + ["a" * 600] * 2:
        table.gm.post(f"{table.path}chat/", {"text": text})
    batches, delete = [], QuerySet.delete

    def watched(rows):
        if rows.model is Event:
            assert not connection.in_atomic_block
            batches.append([len(event.words) for event in rows.all()])
        return delete(rows)

    monkeypatch.setattr(deletion, "BATCH_ROWS", 3)
    monkeypatch.setattr(deletion, "BATCH_BYTES", 1000)
    monkeypatch.setattr(QuerySet, "delete", watched)
    WAYS[way](table)
    assert sum(map(len, batches)) == 10
    assert all(len(batch) <= 3 and sum(batch) < 1000 for batch in batches)
    assert not Campaign.objects.exists()


def test_all_of_one_campaign_goes_and_nothing_of_another(table, settings):
    def counts():
        ours = (m for m in apps.get_models() if m._meta.app_label not in ("accounts", "sessions"))
        return {
            model: model._base_manager.count() for model in ours
        }, User.with_placeholders.count()

    settings.MAIL = True
    World(table)
    file, before = download(table.gm, table.path), counts()
    table.gm.delete(imported(table.gm, file))
    assert counts() == before
    assert download(table.gm, table.path) == file
    table.gm.delete(table.path)
    assert not any(model._base_manager.exists() for model, _ in deletion._tables())


def test_a_deletion_that_is_taken_back_removes_nothing(table):
    table.gm.post(f"{table.path}chat/", {"text": "Hi"})
    with transaction.atomic():
        services.delete_campaign(table.gm.user, table.campaign.id)
        transaction.set_rollback(True)
    assert table.log(table.player) == "Hi"


def test_a_deletion_cut_short_is_out_of_reach_and_is_swept_unless_an_import_runs(monkeypatch):
    table = Table()
    code = table.gm.post(f"{table.path}invites/")["code"]
    monkeypatch.setattr(services, "purge", lambda campaign_id: None)
    table.gm.delete(table.path)
    table.player.get(table.path, status=404)
    table.outsider.post(f"invites/{code}/accept/", status=404)
    with unswept(), ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(lambda: (sweep(), connection.close())).result()
    assert Campaign.objects.exists()
    sweep()
    assert not Campaign.objects.exists()
