"""The production settings, with the floor's views and its measuring of queries and memory."""

from config.settings import *  # noqa: F403
from config.settings import INSTALLED_APPS, MIDDLEWARE

INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.speed"]
MIDDLEWARE = ["benchmarks.speed.floor.measure", *MIDDLEWARE]
ROOT_URLCONF = "benchmarks.speed.floor"
