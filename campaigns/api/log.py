from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request

from accounts.models import Token, User
from campaigns.access.viewers import viewer_of, viewers_of
from campaigns.inbox import waiting_on
from campaigns.live.updates import event_stream
from campaigns.log import pins, redaction, undo
from campaigns.log.evenings import EveningView, page_of_evenings
from campaigns.log.reading import EventView, LogQuery, read_log
from campaigns.registry import Waiting
from campaigns.talk import chat
from web.api.routes import Operation, created, resource
from web.paging import Page, Paging, page_before, page_of


def list_events(
    request: Request, user: User, campaign_id: UUID, query: LogQuery
) -> Page[EventView]:
    """The log as this viewer may see it, the newest first."""
    return page_before(request, *read_log(viewer_of(user, campaign_id), query))


def stream_events(request: Request, user: User, campaign_id: UUID) -> HttpResponse:
    """Server-sent events: an `EventView` for each event that this viewer may see.

    It starts from now, or after the event named by `Last-Event-ID`.
    """
    assert isinstance(request.auth, Token)
    return event_stream(request, viewer_of(user, campaign_id), request.auth.id)


def send_message(user: User, campaign_id: UUID, body: chat.Message) -> EventView:
    """Say something at the table, or whisper it."""
    return chat.say(user, campaign_id, body)


def undo_event(user: User, event_id: UUID) -> EventView:
    """Take an event back. Answers the undo, which is an event too."""
    return undo.undo(user, event_id)


def undo_events(user: User, campaign_id: UUID, body: undo.Undoing) -> undo.Undone:
    """Take several events back, all or none, such as the whole of an attack."""
    return undo.undo_together(user, campaign_id, body)


def redact_event(user: User, event_id: UUID) -> EventView:
    """Hide an event from everyone but the GMs, with all that amended, revealed or undid it."""
    return redaction.redact(user, event_id)


def pin_event(user: User, event_id: UUID, body: pins.Pinning) -> EventView:
    """Pin an event, for all who may see it. Answers the event."""
    return pins.set_pin(user, event_id, body, pinned=True)


def unpin_event(user: User, event_id: UUID, body: pins.Pinning) -> EventView:
    """Take a pin off. Answers the event."""
    return pins.set_pin(user, event_id, body, pinned=False)


def list_evenings(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[EveningView]:
    """The evenings in this viewer's log, the newest first.

    One ends when a GM ends it, or with six hours in which nothing is played.
    """
    return page_before(request, *page_of_evenings(viewer_of(user, campaign_id), query))


def list_inbox(request: Request, user: User, query: Paging) -> Page[Waiting]:
    """Everything that waits on this user, across their campaigns."""
    return page_of(request, waiting_on(viewers_of(user)), query)


stream = Operation(
    stream_events, answer=str, media_type="text/event-stream", headers=("Last-Event-ID",)
)

urlpatterns = [
    path("inbox/", resource(get=list_inbox), name="inbox"),
    path("campaigns/<uuid:campaign_id>/events/", resource(get=list_events), name="events"),
    path("campaigns/<uuid:campaign_id>/stream/", resource(get=stream), name="stream"),
    path("campaigns/<uuid:campaign_id>/chat/", resource(post=created(send_message)), name="chat"),
    path("campaigns/<uuid:campaign_id>/undo/", resource(post=undo_events), name="undo-events"),
    path("events/<uuid:event_id>/undo/", resource(post=undo_event), name="undo"),
    path("events/<uuid:event_id>/redact/", resource(post=redact_event), name="redact"),
    path("events/<uuid:event_id>/pin/", resource(post=pin_event), name="pin"),
    path("events/<uuid:event_id>/unpin/", resource(post=unpin_event), name="unpin"),
    path("campaigns/<uuid:campaign_id>/evenings/", resource(get=list_evenings), name="evenings"),
]
