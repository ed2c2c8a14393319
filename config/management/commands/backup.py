from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection

from config.hosting import backups, install
from config.hosting.migration_state import MigrationState
from config.management.base import TenfoldCommand


class Command(TenfoldCommand):
    help = "Copy the whole database to a file, even while the server runs."
    cleans_up = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            if file.exists() and file.stat().st_size and not backups.is_backup(file):
                raise CommandError(f"{file} exists, and is not a backup. Choose another name.")
            if file.exists() and not file.is_file():
                raise CommandError(f"{file} is not an ordinary file.")
            with install.holding_schema():
                if not MigrationState(connection).is_ours:
                    raise CommandError(
                        "There is nothing to back up. "
                        "Are TENFOLD_DATA_DIR and DATABASE_URL as the server has them?"
                    )
                backups.back_up(file)
        except OSError as error:
            raise CommandError(f"Can't write {file}: {error.strerror}.") from None
        self.stdout.write(f"Backed up to {file}")
