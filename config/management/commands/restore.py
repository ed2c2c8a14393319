from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from config.hosting import backups, install
from config.management.base import TenfoldCommand


class Command(TenfoldCommand):
    help = "Replace the whole database with a backup. Stop the server first."
    cleans_up = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with install.not_serving(), install.holding_schema():
                kept = backups.restore(file)
        except OSError as error:
            raise CommandError(f"Can't restore {file}: {error.strerror or error}.") from None
        self.stdout.write(f"Restored {file}")
        if kept:
            self.stdout.write(f"What it replaced is in {kept}")
