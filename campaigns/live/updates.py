"""What is new for listeners, as server-sent events. `asgi` keeps the responses open."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaigns import registry
from campaigns.access.audience import may_read
from campaigns.access.viewers import Viewer
from campaigns.live.listeners import Listener, still_listening
from campaigns.log.reading import EVENT_FIELDS, EventView, projector, readable
from campaigns.models import Campaign, Event
from rules.values.model import Json
from rules.values.refusals import BadInput
from rules.visibility import LogLine

START = "start"
BATCH = 100
LISTENER = "tenfold.listener"
"""The key in the ASGI scope under which a view leaves its listener."""
CHANGED = "retry: 1000\ndata: changed\n\n"
# JSON may hold these raw, and some clients end a line at them.
LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
STILL_SHOWN = timedelta(minutes=10)
"""A screen that was asleep still opens what it was shown this long ago."""
SELF_CONTAINED = ("chat", "roll", "sheet")
"""Outside a run, these change nothing but the log and the characters that they are about.
A whisper isn't among them, as it shows on its reader's sheet."""


@dataclass(frozen=True)
class Update:
    text: str = ""
    more: bool = False


def event_stream(request: HttpRequest, viewer: Viewer, token: UUID) -> HttpResponse:
    """Each event that the viewer may see. Without `Last-Event-ID`, it starts from now."""
    last_seen = request.headers.get("Last-Event-ID", "")
    listener = Listener(viewer.user, viewer.campaign.id, _number(viewer, last_seen), token=token)
    # An id with no data is no event, but lets a client that is cut off before its first resume.
    opening = "" if last_seen else f"id: {_newest_read(viewer)}\n\n"
    return _opening(request, listener, opening + _updates({listener: viewer})[listener].text)


def _newest_read(viewer: Viewer) -> UUID | str:
    so_far = readable(viewer).filter(number__lte=viewer.campaign.events_logged)
    return so_far.values_list("id", flat=True).first() or START


def page_stream(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Only that something has changed. It says so at once, for the page to catch up."""
    user, campaign = viewer.real_user or viewer.user, viewer.campaign
    session = request.session.session_key
    listener = Listener(user, campaign.id, campaign.events_logged, session=session)
    return _opening(request, listener, CHANGED + _lately_shown(viewer))


def _lately_shown(viewer: Viewer) -> str:
    if viewer.gm:
        return ""
    lately = readable(viewer).filter(
        number__gt=viewer.campaign.events_logged - 5 * BATCH,
        kind__in=list(registry.pop_ups),
        at__gt=timezone.now() - STILL_SHOWN,
        undone=False,
    )
    shown = _shown(viewer, lately[:1])
    return f"data: {json.dumps({'events': [], **shown})}\n\n" if shown else ""


def _shown(viewer: Viewer, events: Iterable[Event]) -> Json:
    """The newest of these that opens something on this screen."""
    shown = [x for x in events if x.kind in registry.pop_ups and may_read(viewer, x)]
    if viewer.gm or not shown:
        return {}
    return {
        "shown": {"event": str(shown[-1].id), "url": registry.pop_ups[shown[-1].kind](shown[-1])}
    }


def _number(viewer: Viewer, last_seen: str) -> int:
    if last_seen in ("", START):
        return 0 if last_seen else viewer.campaign.events_logged
    try:
        return viewer.campaign.events.get(id=UUID(last_seen)).number
    except (ValueError, Event.DoesNotExist):
        raise BadInput("That is no event of this campaign.", field="Last-Event-ID") from None


def _opening(request: HttpRequest, listener: Listener, text: str) -> HttpResponse:
    request.META.get("asgi.scope", {})[LISTENER] = listener
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return HttpResponse(text, "text/event-stream", headers=headers)


def updates_for(listeners: Collection[Listener]) -> dict[Listener, Update]:
    """Whoever may no longer listen is left out."""
    return _updates(still_listening(listeners))


def _updates(viewers: Mapping[Listener, Viewer]) -> dict[Listener, Update]:
    """Those at one table share their queries. All are moved on, or none if a query fails."""
    groups: defaultdict[tuple[UUID, int], dict[Listener, Viewer]] = defaultdict(dict)
    for listener, viewer in viewers.items():
        groups[listener.campaign, listener.last_event][listener] = viewer
    updates = {each: update for group in groups.values() for each, update in _batch(group).items()}
    for listener, viewer in viewers.items():
        listener.last_event = _batch_end(listener, viewer.campaign)
    return updates


def _batch_end(listener: Listener, campaign: Campaign) -> int:
    return max(listener.last_event, min(campaign.events_logged, listener.last_event + BATCH))


def _batch(viewers: Mapping[Listener, Viewer]) -> dict[Listener, Update]:
    """For listeners who have followed the same campaign equally far."""
    first = next(iter(viewers))
    campaign = viewers[first].campaign
    last = _batch_end(first, campaign)
    if last == first.last_event:
        return dict.fromkeys(viewers, Update())
    newer = campaign.events.filter(number__range=(first.last_event + 1, last)).order_by("number")
    events = list(newer.select_related("actor", "undoes").only(*EVENT_FIELDS))
    project = projector(campaign, events if any(each.token for each in viewers) else [])
    updates = {}
    for listener, viewer in viewers.items():
        if listener.token:
            text = "".join(map(_as_sent, project(viewer)))
        else:
            text = _notice(
                viewer, [e for e in events if e.refreshes_players or may_read(viewer, e)]
            )
        updates[listener] = Update(text, more=last < campaign.events_logged)
    return updates


def _as_sent(event: EventView) -> str:
    return f"id: {event.id}\ndata: {event.model_dump_json().translate(LINE_BREAKS)}\n\n"


def _notice(viewer: Viewer, events: Sequence[Event]) -> str:
    """Where it can, it names the characters that changed, so that other sheets needn't ask."""
    notice: Json = {"events": [str(event.id) for event in events], **_shown(viewer, events)}
    if all(e.kind in SELF_CONTAINED and not e.run_id and may_read(viewer, e) for e in events):
        lines = (LogLine.model_validate(line) for event in events for line in event.lines)
        seen = (line for line in lines if line.text_for(viewer) is not None)
        notice["about"] = sorted({str(who) for line in seen for who in line.about})
    return f"data: {json.dumps(notice)}\n\n" if events else ""
