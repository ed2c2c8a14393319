"""Showing pictures, and the controls that add them."""

import re
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from uuid import UUID

from django.template import Library
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaigns.log.reading import ShownLine
from web.markdown.pictures import picture_address, without_pictures

register = Library()
register.filter(picture_address)
register.filter(without_pictures)

COLOURS = 10
"""`pictures.css` has a class for each."""
WORD = re.compile(r"[^\W_][\w'\u2019]*")


def initials(name: str) -> str:
    """Of its first and last word, so that “Goblin 12” is “G12”."""
    words: list[str] = WORD.findall(name.partition("(")[0])
    first, *others = words or [name.strip() or "?"]
    last = others[-1] if others else ""
    return first[0].upper() + (last if last.isdecimal() and len(last) < 3 else last[:1].upper())


@lru_cache(2_000)
def _portrait(name: str, picture: object, size: str) -> SafeString:
    # Foes of one kind share a colour.
    colour = zlib.crc32(name.rstrip("0123456789 ").encode()) % COLOURS
    image = picture and format_html('<img src="{}" alt="">', picture_address(picture, "thumb"))
    return format_html(
        '<span class="portrait c{}{}" data-initials="{}" aria-hidden="true">{}</span>',
        colour,
        size and f" {size}",
        initials(name),
        image or "",
    )


@register.simple_tag
def portrait(name: str, picture: object = None, size: str = "") -> SafeString:
    """Beside a name: the picture with this id, or else initials. `size` is `small` or `large`."""
    return _portrait(str(name), picture, size)


@register.filter
def first_face(lines: Iterable[ShownLine]) -> object:
    """Whose card it is: the face of its first roll. One on which many roll is nobody's."""
    faces = [getattr(line.attached, "face", None) for line in lines if line.attached]
    return faces[0] if 0 < len(set(faces)) < 3 else None


@register.filter
def picture_of(portraits: Mapping[str, UUID], character_id: str) -> UUID | None:
    return portraits.get(character_id)


@register.simple_tag
def picture_button(field: str, label: str = "Picture") -> SafeString:
    """It adds a picture to the field with this id, which is marked `data-pictures`."""
    return format_html(
        '<button type="button" class="quiet add-picture" data-picture-for="{}" '
        'title="Add a picture. You can also drop or paste one."><span>{}</span></button>',
        field,
        label,
    )
