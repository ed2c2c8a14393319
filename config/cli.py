"""The `tenfold` command."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class


def manage() -> None:
    """`manage.py`, which lists Django's own commands too."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    execute_from_command_line(sys.argv)


def main() -> None:
    if sys.argv[1:] == ["--version"]:
        print(version("tenfold"))
        return
    _set_up()
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_usage())
    else:
        execute_from_command_line(sys.argv)


def _set_up() -> None:
    # Whatever another project has left in the shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        django.setup()
    except OSError as error:
        sys.exit(f"Can't use the data folder: {error}. Name another in TENFOLD_DATA_DIR.")
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def _usage() -> str:
    ours = sorted(name for name, app in get_commands().items() if app == "config")
    lines = [f"  {name:<11}{load_command_class('config', name).help}" for name in ours]
    return "\n".join(
        ["Usage: tenfold COMMAND [options]", "", *lines, "", "More: tenfold COMMAND --help"]
    )
