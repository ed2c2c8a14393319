"""The Table's log as a reader sees it, and a clock to play by."""

from datetime import UTC, datetime, timedelta

from selectolax.lexbor import LexborHTMLParser

TUESDAY = datetime(2025, 3, 4, 19, tzinfo=UTC)


def rows(person, url):
    """Each row of the log as its sort and its words, the newest first."""
    found = []
    for row in LexborHTMLParser(person.page(url)).css("#cards > *"):
        sort, part = {"h3": ("evening", "h3"), "details": ("fold", "summary")}.get(
            row.tag, ("card", ".lines, .empty")
        )
        found.append((sort, " ".join(row.css_first(part).text().split())))
    return found


def at(table, hours):
    """Date all that was logged since the last call, in hours from seven on Tuesday evening."""
    undated = table.campaign.events.filter(at__gt=TUESDAY + timedelta(days=200))
    undated.update(at=TUESDAY + timedelta(hours=hours))


def say(table, text, hours=None, **more):
    event = table.gm.post(f"{table.path}chat/", {"text": text, **more})["id"]
    if hours is not None:
        at(table, hours)
    return event
