"""Loads page templates without the white space that only lays out their source.

It is a fifth of a page's HTML, and each run of it is a node to render, to hash and to cache.
"""

import re

from django.template import Origin
from django.template.loaders import filesystem

INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
# These write nothing themselves, and the line before has left a line break to part words.
SILENT_LINE = re.compile(
    r"^(\{% (?:(?:end)?(?:if|for|with)|elif|else|empty|load)\b[^%\n]*%\}|\{#[^#\n]*#\})\n",
    re.MULTILINE,
)


class CompactLoader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        if not origin.name.endswith(".html"):
            return source
        return SILENT_LINE.sub(r"\1", INDENT.sub("", source))
