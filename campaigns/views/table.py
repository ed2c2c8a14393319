"""The table page: the log, chat, and the panels that other apps add."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import viewer_of
from campaigns.inbox import waiting_on
from campaigns.live.updates import page_stream
from campaigns.log import chat, commands, redaction
from campaigns.log import undo as undoing
from campaigns.log.cards import cards_of
from campaigns.log.reading import LogQuery, read_log
from campaigns.models import by_name
from web.bodies import read_form
from web.pages import done, submission

EVENTS_SHOWN = 30


def table(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    query = read_form(request, LogQuery)
    events, older = read_log(viewer, query.but(limit=EVENTS_SHOWN))
    others = viewer.campaign.current_members().exclude(user=viewer.user)
    context = {
        "viewer": viewer,
        "query": query,
        "cards": cards_of(events),
        "older": older,
        "others": by_name(others),
        "waiting": waiting_on([viewer]),
    }
    return render(request, "campaigns/table.html", context)


def live(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    return page_stream(request, viewer_of(request.user, campaign_id))


@submission
def say(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    commands.send(request.user, campaign_id, read_form(request, chat.Message))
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
    redaction.redact(request.user, event_id)
    return done(request)
