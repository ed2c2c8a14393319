from typing import Any

from django.core.management import BaseCommand, CommandError

from rules.refusals import Refusal


class TenfoldCommand(BaseCommand):
    """A command for hosts: its help has only its own options, and a refusal is one plain line."""

    requires_system_checks = ()
    suppressed_base_arguments = {  # noqa: RUF012
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
