import os
import tempfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command, load_command_class

from config.hosting.data_folder import database_at

NOBODY = 65534


def test_a_sockets_folder_is_decoded_as_libpq_does(tmp_path):
    database = database_at("postgres://ann@%2Fvar%2Frun%2FPostgres/tenfold", tmp_path)
    assert (database["HOST"], database["NAME"]) == ("/var/run/Postgres", "tenfold")


@pytest.fixture
def read_only(settings):
    with tempfile.TemporaryDirectory() as name:
        settings.DATA_DIR = folder = Path(name)
        for lock in ("serving.lock", "migrating.lock"):
            (folder / lock).touch()
            (folder / lock).chmod(0o666)
        folder.chmod(0o555)
        yield folder


@pytest.mark.parametrize(
    "command", ["serve --port 0", "backup /absent", "restore /absent", "adduser Ann"]
)
def test_a_read_only_data_folder_is_named_in_one_line(read_only, command):
    name, *arguments = command.split()
    loaded, me = load_command_class("config", name), os.geteuid()
    os.seteuid(me or NOBODY)  # Nothing is read-only to root.
    try:
        with pytest.raises(CommandError, match=f"^Can't write in the data folder {read_only}: .*$"):
            call_command(loaded, *arguments)
    finally:
        os.seteuid(me)
