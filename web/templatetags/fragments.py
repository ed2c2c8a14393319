"""A live page is fetched again after every move, and most of it is as it was."""

import hashlib
import pickle
from threading import Lock
from typing import Any

from cachetools import LRUCache
from django.template import Context, Library
from django.utils import timezone

register = Library()

_drawn: LRUCache[bytes, str] = LRUCache(20_000_000, getsizeof=len)
_lock = Lock()


@register.simple_tag(takes_context=True)
def cached_fragment(context: Context, template: str, **values: Any) -> str:
    """Like `include … only`, drawn once for equal values.

    The template sees nothing but `values`, and all of them are in the key. So what is cached
    can't be stale, and can't reach a viewer who was not given the very same values.
    """
    assert context.template
    known = (template, values, timezone.get_current_timezone_name())
    key = hashlib.blake2b(pickle.dumps(known), digest_size=20).digest()
    with _lock:
        html = _drawn.get(key)
    if html is None:
        html = context.template.engine.get_template(template).render(context.new(values))
        if len(html) < _drawn.maxsize:
            with _lock:
                _drawn[key] = html
    return html
