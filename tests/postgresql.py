"""A throwaway PostgreSQL cluster, which listens only on a socket in its own folder."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psycopg

# PostgreSQL refuses to run as root.
AS_USER = {"user": "nobody"} if os.name == "posix" and os.geteuid() == 0 else {}
MISSING = "PostgreSQL's server programs (initdb, postgres) are not installed."


def programs():
    """The folder that holds them, if any. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


class Cluster:
    def __init__(self):
        assert programs(), MISSING
        self.folder = Path(tempfile.mkdtemp(prefix="tenfold-pg-"))
        self.numbers = count()
        if AS_USER:
            shutil.chown(self.folder, **AS_USER)
        options = ("--no-sync", "--auth=trust", "--username=tenfold", "--locale=C", "-E", "UTF8")
        assert self._run("initdb", *options).wait() == 0, self._log()
        self.start()

    def _run(self, program, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [programs() / program, "-D", self.folder / "data", *arguments]
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **AS_USER)

    def _log(self):
        return (self.folder / "log").read_text()

    def url(self, database):
        return f"postgres://tenfold@/{database}?host={self.folder}"

    def connect(self, url=None):
        return psycopg.connect(url or self.url("postgres"), autocommit=True)

    def start(self):
        # Tests roll back, so autovacuum would note every table as empty and spoil all plans.
        options = ("-F", "-k", self.folder, "-h", "", "-c", "autovacuum=off")
        self.process = self._run("postgres", *options)
        while True:
            assert self.process.poll() is None, self._log()
            try:
                return self.connect().close()
            except psycopg.OperationalError:
                time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def new_database(self):
        name = f"table{next(self.numbers)}"
        with self.connect() as session:
            session.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)
