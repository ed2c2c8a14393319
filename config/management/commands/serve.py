from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from accounts import links
from accounts.models import User
from config import demo
from config.hosting import install, server
from config.management.base import TenfoldCommand


class Command(TenfoldCommand):
    help = "Set up the data folder if need be, and serve the table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the network in")
        parser.add_argument("--port", type=int, default=8000, help="8000 unless given")
        parser.add_argument("--workers", type=int, default=1, help="processes; 1 unless given")
        parser.add_argument("--demo", action="store_true", help="add demo campaigns, once")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError("--port is a number from 0 to 65535.")
        if workers < 1:
            raise CommandError("--workers is at least 1.")
        with server.listen(host, port) as listener, install.serving():
            install.migrate()
            install.sweep()
            guests = demo.install() if options["demo"] else None
            address = server.address_of(listener)
            install.remember_address(address)
            self.stdout.write("\n".join(_welcome(address, guests)))
            self.stdout.flush()
            install.disconnect()
            server.run(listener, workers)


def _welcome(address: str, guests: tuple[User, User] | None) -> list[str]:
    lines = [f"Tenfold is at {install.link_to('/')}"]
    if settings.PUBLIC_URL not in ("", address):
        lines += [f"It listens on {address}/"]
    lines += [f"Its data is in {settings.DATA_DIR}"]
    if guests:
        gm, player = guests
        lines += [
            "",
            "Try the demo. To be both at once, open one link in a private window.",
            f"  GM:     {install.link_to(links.DEMO.path(gm))}",
            f"  Player: {install.link_to(links.DEMO.path(player))}",
        ]
    if path := links.first_run_path():
        lines += ["", "Make your own admin account. This link works once:"]
        lines += [f"  {install.link_to(path)}"]
    return [*lines, "", "Ctrl-C stops the server."]
