"""Events as a Discord message, each in an embed."""

import json
import re
from collections.abc import Mapping
from uuid import UUID

import httpx
from django.conf import settings
from django.urls import reverse

from campaigns.log.reading import EventView
from notify.models import Webhook
from notify.webhooks.calls import Parcel
from rules.values.model import Json

# Discord's limits: on a message's embeds, on their text together, and on each one's parts.
EMBEDS, TOTAL, DESCRIPTION, NAME = 10, 6000, 4096, 256
COLOURS = {"good": 0x6FD3A0, "bad": 0xFF8A8A, "magic": 0xB7A6FF, "gold": 0xE9B44C}
# Marks that work anywhere, those that work at the start of a line, and a numbered list's dot.
MARKDOWN = re.compile(r"[\\*_~`|<>\[\]]|^[ \t]*[#+-]|^[ \t]*\d+[.)]", re.MULTILINE)


def escaped(text: str) -> str:
    return MARKDOWN.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", text)


def length(text: str) -> int:
    """In UTF-16 units, the longest way to count characters."""
    return len(text.encode("utf-16-le")) // 2


def cut(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def pack(webhook: Webhook, events: Mapping[UUID, EventView]) -> Parcel:
    """As many of the first events as fit in one message."""
    embeds: list[Json] = []
    room = TOTAL
    for event in list(events.values())[:EMBEDS]:
        # An author's name and a footer are shown without Markdown.
        name, footer = cut(event.actor or "Tenfold", NAME), cut(webhook.campaign.name, NAME)
        description = cut(escaped(event.text), DESCRIPTION)
        room -= length(name + description + footer)
        if room < 0:
            break
        embed: Json = {
            "author": {"name": name},
            "description": description,
            "footer": {"text": footer},
            "timestamp": event.at.isoformat(),
        }
        if settings.PUBLIC_URL:
            table = reverse("table", args=[webhook.campaign_id])
            embed["author"]["url"] = settings.PUBLIC_URL + table
        if colour := _colour(event):
            embed["color"] = colour
        embeds.append(embed)
    message = {"embeds": embeds, "allowed_mentions": {"parse": []}}
    # Without `wait`, Discord reports success even for a message that it doesn't keep.
    url = httpx.URL(webhook.url).copy_set_param("wait", "true")
    headers = {"User-Agent": f"DiscordBot ({settings.PUBLIC_URL or 'Tenfold'}, 1)"}
    return Parcel(url, headers, json.dumps(message).encode(), len(embeds))


def _colour(event: EventView) -> int | None:
    tones = (getattr(line.attached, "tone", line.tone) for line in reversed(event.lines))
    return next((COLOURS[tone] for tone in tones if tone in COLOURS), None)
