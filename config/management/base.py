import signal
import sqlite3
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from config.hosting import install
from rules.values.refusals import Refusal


class TenfoldCommand(BaseCommand):
    """A command for hosts: its help has only its own options, and a refusal is one plain line."""

    cleans_up = False
    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def run_from_argv(self, argv: list[str]) -> None:
        # As an exception, a request to stop lets a command remove its drafts.
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if self.cleans_up and number and signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit("Stopped.")
        finally:
            install.disconnect()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
        except (OperationalError, sqlite3.OperationalError) as error:
            raise CommandError(f"The database failed: {error}") from None
