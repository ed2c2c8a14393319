from argparse import ArgumentParser
from typing import Any

from accounts import links, services
from accounts.tokens import issue_token
from config.hosting import install
from config.management.base import TenfoldCommand


class Command(TenfoldCommand):
    help = "Make an account, and print a link to set its password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--admin", action="store_true", help="let it manage accounts")
        parser.add_argument("--token", action="store_true", help="end with a full-access API token")

    def handle(self, *, name: str, admin: bool, token: bool, **options: Any) -> None:
        install.migrate()
        user = services.open_account(services.new_account(name, admin=admin))
        self.stdout.write("The account is made. Set its password within a week at:")
        self.stdout.write(install.link_to(links.PASSWORD.path(user)))
        if token:
            self.stdout.write("Its API token, which is not shown again:")
            self.stdout.write(issue_token(user, "From the command line"))
