import json
import signal
import sqlite3
import sys
from contextlib import closing
from unittest.mock import Mock

import pytest
from django.conf import settings
from django.db import connection

from campaigns.models import PictureFile
from config import demo
from config.hosting import backups, drafts, migration_state
from tests.campaigns.pictures.files import added
from tests.config.hosting.faults.load import HERO, ROLL, rolling, whole_rolls
from tests.config.hosting.host import Host


@pytest.fixture
def elsewhere(tmp_path_factory):
    """Makes a new install, on a database of its own."""

    def install(kind=connection.vendor):
        url = settings.CLUSTER.new_database() if kind == "postgresql" else ""
        return Host(tmp_path_factory.mktemp("elsewhere"), DATABASE_URL=url)

    return install


def query(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def contents(file):
    """Every row of every table. PostgreSQL reorders the keys of JSON."""

    def plain(value):
        is_json = isinstance(value, str) and value[:2] in ('{"', "[{")
        return json.dumps(json.loads(value), sort_keys=True) if is_json else repr(value)

    tables = {name for (name,) in query(file, "SELECT name FROM sqlite_master WHERE type='table'")}
    return {
        table: sorted(
            [plain(value) for value in row]
            for row in query(file, f"SELECT {columns(file, table)} FROM {table}")
        )
        for table in tables - {"django_migrations", "sqlite_sequence"}
        if not table.startswith("search_")  # An index, which is made afresh.
    }


def columns(file, table):
    return ", ".join(sorted(f'"{row[1]}"' for row in query(file, f"PRAGMA table_info({table})")))


def test_pictures_are_copied_a_few_at_a_time(table, monkeypatch):
    for _ in range(3):
        added(table, table.gm)
    monkeypatch.setattr(migration_state, "BATCH_BYTES", 200)
    cursor = Mock()
    migration_state.MigrationState(connection)._copy_table(PictureFile, connection, cursor)
    assert [len(call.args[1]) for call in cursor.executemany.call_args_list] == [2, 2, 2]


def test_a_backup_taken_under_load_restores_whole_over_another_install(table, host, elsewhere):
    party = [table.character(table.player, f"Hero {n}", HERO) for n in range(3)]
    file, other = host.folder / "tale.backup", elsewhere()
    with host.serving() as server, rolling(server, table.player, party, 0.05) as acknowledged:
        before = set(acknowledged)
        host.run("backup", file)
        assert len(acknowledged) > len(before)
        assert "server is running" in host.run("restore", file, code=1)
    assert file.stat().st_mode & 0o077 == 0
    (counted,) = query(file, "SELECT events_logged FROM campaigns_campaign")
    assert [counted] == query(file, "SELECT count(*) FROM campaigns_event")

    stranger = other.token("Stranger")
    replaced = other.run("restore", file).split("What it replaced is in ")[1].strip()
    assert query(replaced, "SELECT name FROM accounts_user") == [("Stranger",)]
    with other.serving() as server:
        assert before <= whole_rolls(server, table, party) <= set(acknowledged)
        assert server.client.get("/api/v1/me/", headers=stranger).status_code == 401


@pytest.mark.only_on("postgresql")
def test_a_server_moves_between_the_databases_with_every_row(table, host, elsewhere):
    demo.install()
    hero = table.character(table.player, "李明", HERO)
    keyed = {"headers": {"Idempotency-Key": "1"}}
    roll = table.player.post(f"characters/{hero}/rolls/", ROLL, **keyed)
    first, second, third = (host.folder / name for name in "123")
    small, large = elsewhere("sqlite"), elsewhere("postgresql")
    host.run("backup", first)
    small.run("restore", first)
    small.run("backup", second)
    large.run("restore", second)
    large.run("backup", third)
    assert contents(first) == contents(second) == contents(third)
    search = f"{table.path}search/?q=joins"
    with small.serving() as server:
        assert (
            server.call(table.gm, search).json()["results"] == table.gm.get(search)["results"] != []
        )
    live = small.folder / "data" / "tenfold.sqlite3"
    assert query(live, "SELECT rowid FROM search_trigrams WHERE search_trigrams MATCH 'joi'")
    with large.serving() as server:
        assert server.call(table.gm, search).json()["results"] == table.gm.get(search)["results"]
        assert server.call(table.gm, f"{table.path}events/?limit=500").json()["results"] == (
            table.events(table.gm)
        )
        path = f"characters/{hero}/rolls/"
        headers = {"Authorization": f"Bearer {table.player.token}", **keyed["headers"]}
        again = server.client.post(f"/api/v1/{path}", content=json.dumps(ROLL), headers=headers)
        assert again.json() == roll
        # New rows are numbered on from the old ones.
        assert server.call(table.player, path, {**ROLL, "willpower": True}).status_code == 201


@pytest.mark.only_on("postgresql")
def test_an_older_postgresql_is_backed_up_and_restored_as_it_is(elsewhere):
    old, new = elsewhere(), elsewhere()
    old.run("migrate", "campaigns", "0001")
    old.run("backup", file := old.folder / "old.backup")
    assert query(file, "SELECT * FROM sqlite_master WHERE name = 'characters_roll'") == []
    new.run("restore", file)
    assert "The account is made" in new.run("adduser", "Greta")


@pytest.mark.only_on("sqlite")
def test_an_upgrade_keeps_a_copy_and_a_newer_database_is_refused(elsewhere):
    host = elsewhere()
    live = host.folder / "data" / "tenfold.sqlite3"
    host.run("migrate", "campaigns", "0001")
    before = contents(live)
    with host.serving() as server:
        (copy,) = (host.folder / "data" / "copies").iterdir()
        assert str(copy) in server.welcome
    assert contents(copy) == before != contents(live)

    query(live, "INSERT INTO django_migrations VALUES (999, 'campaigns', '9000_x', '2099-01-01')")
    assert "from a newer version" in host.run("serve", "--port", "0", code=1)
    live.rename(newer := host.folder / "newer")
    assert "from a newer version" in host.run("restore", newer, code=1)

    live.write_bytes(b"ruined" * 999)
    assert "Can't open the database" in host.run("serve", "--port", "0", code=1)
    host.run("restore", copy)
    assert contents(live) == before


@pytest.mark.only_on("sqlite")
def test_a_wrong_file_is_refused_and_nothing_is_overwritten(table, host, elsewhere):
    notes, file = host.folder / "notes.txt", host.folder / "tale.backup"
    notes.write_text("My notes")
    assert "is not a backup" in host.run("backup", notes, code=1)
    assert notes.read_text() == "My notes"
    assert "nothing to back up" in elsewhere().run("backup", file, code=1)
    for _ in range(2):  # A backup may replace a backup.
        host.run("backup", file)
    file.write_bytes(file.read_bytes()[:-5000])
    assert "is damaged" in host.run("restore", file, code=1)
    query(foreign := host.folder / "foreign", "CREATE TABLE other (x)")
    assert "not a backup of Tenfold" in host.run("restore", foreign, code=1)
    assert "No such file" in host.run("restore", "absent", code=1)
    assert table.gm.get(table.path)["name"] == "The Darokin Road"


def test_damage_inside_a_text_is_refused_and_a_backup_without_a_checksum_restores(table, elsewhere):
    table.campaign.gm_notes = "A long tale. " * 3000
    table.campaign.save()
    other = elsewhere()
    backups.back_up(file := other.folder / "tale.backup")
    whole = file.read_bytes()
    place = whole.index(b"A long tale. " * 300) + 100
    file.write_bytes(whole[:place] + bytes(512) + whole[place + 512 :])
    assert query(file, "PRAGMA integrity_check") == [("ok",)]
    assert "checksum" in other.run("restore", file, code=1)
    file.write_bytes(whole)
    query(file, "PRAGMA user_version=0")
    assert "Restored" in other.run("restore", file)


# The command itself, which waits to be stopped once its draft is whole.
HALF_WAY = """
import time
from config import cli
from config.hosting import backups
backups._publish = lambda *files: (print("drafted", flush=True), time.sleep(600))
cli.main()
"""


@pytest.mark.parametrize("sign", [signal.SIGTERM, signal.SIGKILL])
def test_a_backup_that_is_stopped_leaves_no_draft(host, tmp_path_factory, sign):
    folder = tmp_path_factory.mktemp("backups")
    host.program = [sys.executable, "-c", HALF_WAY]
    with host.start("backup", folder / "stopped") as process:
        try:
            assert process.stdout.readline() == "drafted\n"
            drafts.sweep(folder)
            assert len(list(folder.glob("*/*.sqlite3"))) == 1
        finally:
            process.send_signal(sign)
        assert "Traceback" not in process.stdout.read()
    assert process.returncode
    # One that is killed outright can't, so the next one does.
    assert len(list(folder.iterdir())) == (sign == signal.SIGKILL)
    backups.back_up(folder / "next")
    assert list(folder.iterdir()) == [folder / "next"]
