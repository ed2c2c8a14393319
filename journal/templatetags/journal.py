import re
from html import unescape

from django.template import Library

from campaigns.access.viewers import Viewer
from campaigns.log.links import Links
from campaigns.members import MemberView
from characters.selectors import CharacterView
from journal.links import Target, linked_from
from journal.views.reading import other_players
from web.markdown.rendering import as_html

register = Library()


@register.simple_tag
def marked_up_notes(viewer: Viewer, character: CharacterView) -> list[tuple[str, str]]:
    """Each with its heading. Plain notes read as well in their box."""
    own = (character.sheet or {}).get("notes")
    notes = {"Notes": own or "", "GM's notes": character.gm_notes or ""}
    links = Links(viewer).of(*notes.values())
    drawn = ((title, text, as_html(text, links)) for title, text in notes.items())
    return [
        (title, html)
        for title, text, html in drawn
        if "<img" in html
        or "".join(unescape(re.sub("<[^>]*>", "", html)).split()) != "".join(text.split())
    ]


@register.simple_tag
def pages_about(viewer: Viewer, character: CharacterView) -> list[Target]:
    return linked_from(viewer, character.id, character.name)


@register.simple_tag
def players_to_show(viewer: Viewer) -> list[MemberView]:
    return other_players(viewer)
