"""What is new for a viewer, as server-sent events. `streaming` keeps the response open."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpResponse

from campaigns.log import project_events
from campaigns.models import Event
from campaigns.viewers import Viewer
from campaigns.visibility import readable_events
from rules.refusals import BadInput

START = "start"
BATCH = 100


def event_stream(viewer: Viewer, last_seen: str) -> HttpResponse:
    """Each event that the viewer may see. Without `last_seen`, it starts from now."""
    events = viewer.campaign.events.filter(readable_events(viewer))
    if not last_seen:
        return _answer("", _newest(events))
    newer = events.filter(number__gt=_number(viewer, last_seen)).order_by("number")
    rows = list(newer.select_related("actor", "undoes")[:BATCH])
    body = "".join(
        f"id: {event.id}\ndata: {event.model_dump_json()}\n\n"
        for event in project_events(viewer, rows)
    )
    return _answer(body, str(rows[-1].id) if rows else last_seen, more=len(rows) == BATCH)


def page_stream(viewer: Viewer, last_seen: str) -> HttpResponse:
    """Only that something has changed. The page then fetches itself again."""
    newest = page_cursor(viewer)
    news = f"id: {newest}\nretry: 1000\ndata: changed\n\n"
    return _answer("" if newest == last_seen else news, newest)


def page_cursor(viewer: Viewer) -> str:
    wakes = Q() if viewer.gm else readable_events(viewer) | Q(stirs=True)
    return _newest(viewer.campaign.events.filter(wakes))


def _newest(events: QuerySet[Event]) -> str:
    return str(events.order_by("-number").values_list("id", flat=True).first() or START)


def _number(viewer: Viewer, cursor: str) -> int:
    try:
        return 0 if cursor == START else viewer.campaign.events.get(id=UUID(cursor)).number
    except (ValueError, Event.DoesNotExist):
        raise BadInput("That is no event of this campaign.", field="Last-Event-ID") from None


def _answer(body: str, cursor: str, *, more: bool = False) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no", "Stream-Cursor": cursor}
    if more:
        headers["Stream-More"] = "yes"
    return HttpResponse(body, "text/event-stream", headers=headers)
