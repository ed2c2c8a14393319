"""The table page: the log, chat, and the panels that other apps add."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.inbox import waiting_on
from campaigns.live.updates import page_stream
from campaigns.log import pins, redaction
from campaigns.log import undo as undoing
from campaigns.log.cards import Card
from campaigns.log.evenings import page_of_evenings
from campaigns.log.folds import by_evening
from campaigns.log.kinds import BOOKKEEPING
from campaigns.log.paging import page_of_cards
from campaigns.log.reading import LogQuery, read_log
from campaigns.members import at_the_table
from campaigns.talk import chat, commands
from rules.values.model import parse
from web.bodies import form_data, parse_form, read_form
from web.pages import done, submission
from web.paging import Paging

EVENTS_SHOWN = 30
LEAST_PLAY = 8
"""With fewer events of play than this among them, a page reaches further back."""
EVENINGS_SHOWN = 20


def table(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    query = read_form(request, LogQuery)
    cards, older = _log(viewer, query)
    filters = query.model_dump(mode="json", exclude_defaults=True, exclude={"limit", "cursor"})
    context = {
        "viewer": viewer,
        "query": query,
        "filters": filters,
        "characters": [(str(each.id), each.name) for each in chat.speakers_for(viewer)],
        "cards": by_evening(cards, folded=not (query.kind or query.show == "bookkeeping")),
        "older": older,
        "waiting": waiting_on([viewer]),
    }
    return render(request, "campaigns/table.html", context)


def first_steps_panel(viewer: Viewer) -> dict[str, Any]:
    return {"alone": viewer.gm and len(at_the_table(viewer)) == 1}


def _log(viewer: Viewer, query: LogQuery) -> tuple[list[Card], UUID | None]:
    asked_for = bool(query.kind or query.show)
    events, older = read_log(viewer, query.but(limit=EVENTS_SHOWN), page_edits=asked_for)
    if query.show == "pinned":
        return pins.pinned_cards(viewer, [event.id for event in events]), older
    played = sum(event.kind not in BOOKKEEPING for event in events)
    if older and played < LEAST_PLAY and not (query.show or query.kind or query.changed):
        # Or an hour of preparing would leave one folded line where the story was.
        events, older = read_log(viewer, query.but(limit=3 * EVENTS_SHOWN), page_edits=False)
    return page_of_cards(viewer, events, older)


def evenings(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    listed, older = page_of_evenings(viewer, read_form(request, Paging).but(limit=EVENINGS_SHOWN))
    context = {"viewer": viewer, "tab": "table", "evenings": listed, "older": older}
    return render(request, "campaigns/log/evenings.html", context)


def live(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    return page_stream(request, viewer_of(request.user, campaign_id))


@submission
def say(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    fields = form_data(request.POST)
    terms = terms if isinstance(terms := fields.pop("roll", {}), dict) else {}
    if request.POST.get("roll.character") == "":  # Chosen: no character.
        terms["character"] = None
    carry_out = commands.roll if "_roll" in request.POST else commands.send
    carry_out(request.user, campaign_id, parse_form(chat.Message, fields), terms)
    return done(request)


@submission
def undo_events(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    undoing.undo_together(request.user, campaign_id, read_form(request, undoing.Undoing))
    return done(request)


@submission
def undo(request: SignedIn, event_id: UUID) -> HttpResponse:
    undoing.undo(request.user, event_id)
    return done(request)


@submission
def redact(request: SignedIn, event_id: UUID) -> HttpResponse:
    redaction.redact(request.user, event_id, request.POST.get("card", ""))
    return done(request)


@submission
def pin(request: SignedIn, event_id: UUID, pinned: bool) -> HttpResponse:
    # The card of an event's loose lines has no name, and a form's blanks are left out.
    asked = parse(pins.Pinning, {"card": request.POST.get("card")})
    pins.set_pin(request.user, event_id, asked, pinned=pinned)
    return done(request)
