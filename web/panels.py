"""Panels: the parts of a page that are cached, versioned and updated one at a time.

A panel is a template whose single root element has an id. It sees only the values that it is
given, and all of them are in its cache key. So a cached panel can't be stale, and is shared only
by viewers who were given the very same values. Its version is a hash of its own HTML, without the
panels inside it, so a version tells a viewer nothing that they can't see.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from threading import Lock
from typing import Any

import msgspec
from cachetools import LRUCache
from django.template import Context
from django.utils import timezone
from pydantic import BaseModel

from rules.values.model import Json

INSIDE = "_inner_panels"
"""The context variable that collects the panels drawn inside another."""
PLACE = "<!--panel-->"
ROOT = re.compile(r'\s*<(\w+)\s(?:[^>]*?\s)?id="([^"]+)"')
CACHE_BYTES = 80_000_000
"""Enough for the open pages of a hundred tables. With less, each update draws its page anew."""


@dataclass(frozen=True, slots=True)
class RenderedPanel:
    version: str
    stub: str
    """Takes its place in an update, for a page that already has it."""
    pieces: tuple[str, ...]
    """Its HTML before, between and after the panels inside it."""
    inner: tuple["RenderedPanel", ...]
    size: int

    def html(self, known: Collection[str] = ()) -> str:
        inner = (each.stub if each.version in known else each.html(known) for each in self.inner)
        return self.pieces[0] + "".join(map(str.__add__, inner, self.pieces[1:]))

    def changes(self, known: Collection[str], *, sent: bool = False) -> Iterator[str]:
        """The outermost panels that a page with these versions lacks."""
        changed = self.version not in known
        if changed and not sent:
            yield self.html(known)
        for each in self.inner:
            yield from each.changes(known, sent=changed)


def collect(context: Context, render: Callable[[Context], str]) -> RenderedPanel:
    inner: list[RenderedPanel] = []
    with context.push({INSIDE: inner}):
        context.use_l10n = False  # Formatting each number for a locale takes a tenth of the time.
        html = render(context)
    root = ROOT.match(html)
    assert root, f"A panel starts with an element that has an id, not {html[:80]!r}."
    version = hashlib.blake2b(html.encode(), digest_size=6)
    # A stub stands for an id, so other panels inside make this another version.
    version.update("".join(each.stub for each in inner).encode())
    marked = f'{root[0].lstrip()} data-panel="{version.hexdigest()}"{html[root.end() :].rstrip()}'
    return RenderedPanel(
        version=version.hexdigest(),
        stub=f'<{root[1]} id="{root[2]}" data-kept></{root[1]}>',
        pieces=tuple(marked.split(PLACE)),
        inner=tuple(inner),
        size=sys.getsizeof(marked) + sum(each.size for each in inner),
    )


def _plain(value: object) -> object:
    """A model row is refused: it can reach whatever it is related to."""
    if isinstance(value, BaseModel):
        return vars(value)
    if isinstance(value, range):
        return [value.start, value.stop, value.step]
    if isinstance(value, type):
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, str):
        return [value.encode()]  # Marked safe, and so not the same as the plain text.
    raise TypeError(f"A panel takes plain values, not {type(value).__name__}.")


_encode = msgspec.json.Encoder(enc_hook=_plain).encode
_cache: LRUCache[bytes, RenderedPanel] = LRUCache(CACHE_BYTES, lambda panel: panel.size)
_lock = Lock()


def _whole(context: Context, render: Callable[[Context], str]) -> RenderedPanel:
    context.use_l10n = False
    html = render(context)
    return RenderedPanel("", "", (html,), (), len(html))


def cached_fragment(context: Context, template: str, values: Json) -> str:
    """Cached like a panel, but versioned and sent as a part of the panel around it."""
    return cached_panel(context, template, values, _whole).html()


def cached_panel(
    context: Context, template: str, values: Json, draw: Callable[..., RenderedPanel] = collect
) -> RenderedPanel:
    assert context.template
    known = _encode((draw.__name__, template, values, timezone.get_current_timezone_name()))
    key = hashlib.blake2b(known, digest_size=20).digest()
    with _lock:
        panel = _cache.get(key)
    if panel is None:
        partial: Any = context.template.engine.get_template(template)
        panel = draw(context.new(values), partial.render)
        if panel.size < CACHE_BYTES:
            with _lock:
                _cache[key] = panel
    return panel


def placed(context: Context, panel: RenderedPanel) -> str:
    """What a template writes where the panel goes."""
    if INSIDE not in context:
        return panel.html()
    context[INSIDE].append(panel)
    return PLACE
