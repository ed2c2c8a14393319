from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from accounts import links
from accounts.models import User
from config.hosting import install
from config.management.base import TenfoldCommand
from rules.values.model import suggestion


class Command(TenfoldCommand):
    help = "Print a link that sets a new password for an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *, name: str, **options: Any) -> None:
        install.migrate()
        user = User.objects.named(name).first()
        if user is None:
            nearest = suggestion(name, User.objects.values_list("name", flat=True))
            raise CommandError(f"There is no account “{name}”.{nearest}")
        if not user.is_active:
            raise CommandError(f"{user.name} is suspended. An admin can let them back in.")
        self.stdout.write(install.link_to(links.PASSWORD.path(user)))
