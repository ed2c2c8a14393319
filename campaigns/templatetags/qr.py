from functools import lru_cache

import segno
from django.template import Library
from django.utils.safestring import mark_safe

register = Library()


@register.filter
@lru_cache(64)
def qr_code(text: str) -> str:
    """Black on white in either theme, as not every camera reads the reverse."""
    code = segno.make_qr(text, error="m")
    return mark_safe(code.svg_inline(light="#fff", omitsize=True, svgclass=None, lineclass=None))
