"""Events as a Discord message, each in an embed."""

import json
import re
from collections.abc import Mapping
from urllib.parse import urlsplit
from uuid import UUID

import httpx
from django.conf import settings
from django.urls import reverse

from campaigns.log.reading import EventView
from notify.models import Webhook
from notify.webhooks.transport import Result, WebhookRequest
from rules.values.model import Json
from web.markdown.pictures import without_pictures

# Discord's limits: on a message's embeds, on their text together, and on each one's parts.
EMBEDS, TOTAL, DESCRIPTION, NAME = 10, 6000, 4096, 256
COLOURS = {"good": 0x6FD3A0, "bad": 0xFF8A8A, "magic": 0xB7A6FF, "gold": 0xE9B44C}
# Marks that work anywhere, those that work at the start of a line, and a numbered list's dot.
MARK = r"[\\*_~`|<>\[\]]|^[ \t]*[#+-]|^[ \t]*\d+[.)]"
# Discord reads no marks inside a link, so a backslash there would become part of it.
LINK = r"""<https?://[^\s<>]+>|https?://[^\s<]+[^\s<.,:;"')\]]"""
LINK_OR_MARK = re.compile(f"(?P<link>{LINK})|{MARK}", re.MULTILINE)
HOSTS = (".discord.com", ".discordapp.com")
API_ROOT = re.compile(rb"^/api/(v\d+/)?")

# By Discord's error codes. These would refuse every message.
FINAL_ERRORS = {
    10003: "Discord knows no such channel or thread.",
    10015: "The webhook was deleted in Discord.",
    50027: "The URL's token is wrong. Copy the URL from Discord again.",
    220001: "A forum channel needs a thread. Add the webhook again, with ?thread_id=… on its URL.",
}
ERRORS = {
    **FINAL_ERRORS,
    50035: "Discord found a part of the message invalid.",
    50083: "The thread is archived.",
    160005: "The thread is locked.",
    200000: "The Discord server's AutoMod blocked it.",
    240000: "Discord blocked a link in it as harmful.",
}


def is_discords(url: httpx.URL) -> bool:
    return f".{url.host}".endswith(HOSTS)


def is_final(result: Result) -> bool:
    """Whether the webhook stops. Discord bans a host that keeps using a dead one."""
    return result.status in (401, 404, 410) or result.code in FINAL_ERRORS


def escaped(text: str) -> str:
    return LINK_OR_MARK.sub(lambda mark: mark["link"] or f"{mark[0][:-1]}\\{mark[0][-1]}", text)


def length(text: str) -> int:
    """In UTF-16 units, the longest way to count characters."""
    return len(text.encode("utf-16-le")) // 2


def cut(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def request_for(webhook: Webhook, events: Mapping[UUID, EventView]) -> WebhookRequest:
    """As many of the first events as fit in one message."""
    embeds: list[Json] = []
    room = TOTAL
    for event in list(events.values())[:EMBEDS]:
        # An author's name and a footer are shown without Markdown.
        name, footer = cut(event.actor or "Tenfold", NAME), cut(webhook.campaign.name, NAME)
        description = cut(escaped(without_pictures(event.text)), DESCRIPTION)
        room -= length(name + description + footer)
        if room < 0:
            break
        embed: Json = {
            "author": {"name": name},
            "description": description,
            "footer": {"text": footer},
            "timestamp": event.at.isoformat(),
        }
        # A link to a host without a dot makes Discord refuse the whole message.
        if "." in (urlsplit(settings.PUBLIC_URL).hostname or ""):
            table = reverse("table", args=[webhook.campaign_id])
            embed["author"]["url"] = settings.PUBLIC_URL + table
        if colour := _colour(event):
            embed["color"] = colour
        embeds.append(embed)
    message = {"embeds": embeds, "allowed_mentions": {"parse": []}}
    headers = {"User-Agent": f"DiscordBot ({settings.PUBLIC_URL or 'Tenfold'}, 1)"}
    body = json.dumps(message).encode()
    return WebhookRequest(_endpoint(webhook), headers, body, len(embeds), errors=ERRORS)


def _endpoint(webhook: Webhook) -> httpx.URL:
    url = httpx.URL(webhook.url)
    if is_discords(url):
        # A copied URL names no version and so gets v6, whose `Retry-After` is in milliseconds.
        url = url.copy_with(raw_path=API_ROOT.sub(b"/api/v10/", url.raw_path))
    # Without `wait`, Discord reports success even for a message that it doesn't keep.
    return url.copy_set_param("wait", "true")


def _colour(event: EventView) -> int | None:
    tones = (getattr(line.attached, "tone", line.tone) for line in reversed(event.lines))
    return next((COLOURS[tone] for tone in tones if tone in COLOURS), None)
