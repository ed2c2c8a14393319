"""The journal's contents, a page, and its history."""

from collections import Counter
from itertools import groupby, islice
from uuid import UUID

from django.http import HttpResponse, JsonResponse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.members import MemberView, members_of
from journal import history as versions
from journal.links import Directory, Typed, linked_from
from journal.search import pages_found
from journal.selectors import (
    PageQuery,
    PageSummary,
    is_notes,
    list_pages,
    narrowed,
    page_for,
    project_page,
)
from journal.views.panes import drawn
from rules.values.folding import folded, sort_key
from rules.values.gm_blocks import passages, without_blocks
from rules.values.model import Json, Label
from rules.values.words import counted
from scenes.search.terms import SearchTerms
from web.bodies import read_form
from web.markdown.links import Link
from web.markdown.pictures import EMBED, pictures_in
from web.markdown.rendering import as_html
from web.paging import Paging, page_of

PAGES_SHOWN, REVISIONS_SHOWN, HITS_SHOWN, TAGS_SHOWN = 100, 10, 30, 30


class Browsing(PageQuery):
    q: Label = ""


def journal(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    query = read_form(request, Browsing)
    every = list_pages(viewer, PageQuery(deleted=query.deleted))
    pages, sought = narrowed(every, query), SearchTerms(query.q)
    listed = page_of(request, pages, query.but(limit=PAGES_SHOWN))
    names = _names(viewer)
    found = pages_found(viewer, sought) if sought.words else ()
    context = {
        "query": query,
        "folders": [
            (rows[0].folder, [(page, _readers(page, names)) for page in rows])
            for _, group in groupby(listed.results, lambda page: folded(page.folder))
            if (rows := list(group))
        ],
        "more": listed.next and listed.results[-1].id,
        "top_folders": _spellings([page.folder.partition("/")[0] for page in every if page.folder]),
        "tags": _spellings([tag for page in every for tag in page.tags]),
        "hits": list(islice(found, HITS_SHOWN)),
        "players": other_players(viewer),
    }
    return drawn(request, viewer, "journal", context)


def _spellings(names: list[str]) -> list[str]:
    """The commonest, each as it was first written."""
    first = {folded(name): name for name in reversed(names)}
    common = Counter(map(folded, names)).most_common(TAGS_SHOWN)
    return sorted((first[key] for key, _ in common), key=sort_key)


def _names(viewer: Viewer) -> dict[UUID, str]:
    names = {each.id: each.name for each in members_of(viewer) if each.role != "gm"}
    return names if viewer.gm else names | {viewer.user_id: "you"}


def other_players(viewer: Viewer) -> list[MemberView]:
    return [each for each in members_of(viewer) if each.role != "gm" and each.id != viewer.user_id]


def _readers(page: PageSummary, names: dict[UUID, str]) -> str:
    """From who really reads it, which takes in a player who wrote it."""
    if page.shown_to == "all":
        return "Everyone"
    if not page.editable:
        return "Shown to you"
    known = sorted((names[each] for each in page.also_read_by if each in names), key=sort_key)
    # It is theirs again if they come back, or are handed their place after an import.
    if away := len(page.also_read_by) - len(known):
        known.append(counted(away, "former player"))
    return f"GM and {', '.join(known)}" if known else "GM only"


def parts_of(text: str, links: dict[str, Link]) -> list[Json]:
    return [
        {
            "html": as_html(part.inside if part.secret else part.text, links, outline=True),
            "secret": part.secret,
            "closed": part.closed,
        }
        for part in passages(text)
        if part.text.strip()
    ]


def page(request: SignedIn, page_id: UUID) -> HttpResponse:
    viewer, row = page_for(request.user, page_id)
    view, directory = project_page(viewer, row), Directory(viewer)
    writable = view.editable and not viewer.campaign.archived
    links = directory.of_page(view.text, in_prep=not row.by_player, writable=writable)
    context = {
        "page": view,
        "notes": is_notes(row),
        "writable": writable,
        "parts": parts_of(view.text, links),
        "linked_from": linked_from(viewer, row.id, row.title),
        "readers": _readers(view, _names(viewer)),
        "players": other_players(viewer),
        "owner": row.author_id if row.by_player else None,
        "pictures": {each["id"].lower(): each["words"] for each in EMBED.finditer(view.text)},
        "open_pictures": [str(each) for each in sorted(pictures_in(without_blocks(view.text)))],
    }
    return drawn(request, viewer, "page", context)


def history(request: SignedIn, page_id: UUID) -> HttpResponse:
    viewer, row = page_for(request.user, page_id)
    paging = read_form(request, Paging).but(limit=REVISIONS_SHOWN)
    listed = page_of(request, versions.history_of(viewer, row), paging)
    context = {
        "page": project_page(viewer, row),
        "revisions": [(each, list(versions.changed_lines(each))) for each in listed.results],
        "newest": not paging.cursor,
        "older": listed.next and listed.results[-1].id,
    }
    return drawn(request, viewer, "history", context)


def link_targets(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    found = Directory(viewer_of(request.user, campaign_id)).suggest(read_form(request, Typed).q)
    return JsonResponse({"results": [each.stored() for each in found]})
