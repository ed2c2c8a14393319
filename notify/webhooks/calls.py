"""One POST to a webhook, and what came of it."""

import asyncio
import math
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import httpx
from django.utils.http import parse_http_date_safe

from notify.webhooks import guard
from rules.values.refusals import BadInput

SECONDS = 10.0
"""For the whole call, however slowly its answer drips."""
SECONDS_TO_CONNECT = 4.0
LONGEST_PAUSE = 24 * 60 * 60


@dataclass(frozen=True)
class Parcel:
    url: httpx.URL
    headers: dict[str, str]
    body: bytes
    count: int = 1
    """How many deliveries it holds."""


@dataclass(frozen=True)
class Result:
    text: str
    status: int = 0
    pause: float = 0
    """Seconds for which the receiver wants nothing more."""


def post(parcel: Parcel) -> Result:
    # Only cancelling can cap a call as a whole, and that takes an event loop of its own.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _post(parcel)).result()


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def transport() -> httpx.AsyncBaseTransport:
    """With no client around it, nothing follows a redirect or goes through a proxy."""
    return httpx.AsyncHTTPTransport(verify=_tls())


async def _post(parcel: Parcel) -> Result:
    try:
        async with asyncio.timeout(SECONDS):
            addresses = await asyncio.to_thread(guard.checked_addresses, parcel.url)
            return await _post_to_any(addresses, parcel)
    except BadInput as refusal:
        return Result(refusal.message)
    except socket.gaierror:
        return Result("Its host name was not found.")
    except TimeoutError:
        return Result(f"No answer within {SECONDS:g} seconds.")
    except (httpx.HTTPError, OSError):
        return Result("It hung up, or its answer was not HTTP.")


async def _post_to_any(addresses: list[str], parcel: Parcel) -> Result:
    url = parcel.url
    headers = {"Host": url.netloc.decode(), "Content-Type": "application/json", **parcel.headers}
    extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": SECONDS_TO_CONNECT}}
    failure = "It could not be reached."
    async with transport() as line:
        for address in addresses:
            request = httpx.Request(
                "POST",
                url.copy_with(host=address),
                headers=headers,
                content=parcel.body,
                extensions=extensions,
            )
            try:
                response = await line.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    failure = "Its certificate is not valid."
                continue
            # The body is never read, so it can neither fill the memory nor be shown to anyone.
            await response.aclose()
            return _result(response)
    return Result(failure)


def _result(response: httpx.Response) -> Result:
    status, headers = response.status_code, response.headers
    text = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    if response.is_redirect:
        text += ". Redirects are not followed."
    pause = _seconds(headers.get("Retry-After", ""))
    if headers.get("X-RateLimit-Remaining") == "0":  # Discord's warning before a 429.
        pause = max(pause, _seconds(headers.get("X-RateLimit-Reset-After", "")))
    return Result(text, status, min(pause, LONGEST_PAUSE))


def _seconds(header: str) -> float:
    """From a number of seconds or a date."""
    try:
        seconds = float(header)
    except ValueError:
        seconds = (parse_http_date_safe(header) or 0) - time.time()
    return 0 if math.isnan(seconds) else max(0, seconds)
