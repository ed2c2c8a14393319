"""One POST to a webhook, and what came of it."""

import asyncio
import json
import math
import socket
import ssl
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import httpx
from django.utils.http import parse_http_date_safe

from notify.webhooks import guard
from rules.values.refusals import BadInput

SECONDS = 20.0
"""For the whole request, however slowly it is answered. Standard Webhooks asks for 15 to 30."""
SECONDS_TO_CONNECT = 4.0
LONGEST_ERROR = 16 * 1024
LONGEST_PAUSE = 24 * 60 * 60


@dataclass(frozen=True)
class WebhookRequest:
    url: httpx.URL
    headers: dict[str, str]
    body: bytes
    count: int = 1
    """How many deliveries it holds."""
    errors: Mapping[int, str] = field(default_factory=dict)
    """What the `code` in a refusal's JSON means, for a receiver that gives one."""


@dataclass(frozen=True)
class Result:
    text: str
    status: int = 0
    pause: float = 0
    """Seconds for which the receiver wants nothing more."""
    code: int | None = None


def post(request: WebhookRequest) -> Result:
    # Only cancelling can cap a request as a whole, and that takes an event loop of its own.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _post(request)).result()


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def connection() -> httpx.AsyncBaseTransport:
    """With no client around it, nothing follows a redirect or goes through a proxy."""
    return httpx.AsyncHTTPTransport(verify=_tls())


async def _post(request: WebhookRequest) -> Result:
    try:
        async with asyncio.timeout(SECONDS):
            addresses = await asyncio.to_thread(guard.checked_addresses, request.url)
            return await _post_to_any(addresses, request)
    except BadInput as refusal:
        return Result(refusal.message)
    except socket.gaierror:
        return Result("Its host name was not found.")
    except TimeoutError:
        return Result(f"No answer within {SECONDS:g} seconds.")
    except (httpx.HTTPError, OSError):
        return Result("It hung up, or its answer was not HTTP.")


async def _post_to_any(addresses: list[str], request: WebhookRequest) -> Result:
    url = request.url
    headers = {"Host": url.netloc.decode(), "Content-Type": "application/json", **request.headers}
    extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": SECONDS_TO_CONNECT}}
    failure = "It could not be reached."
    async with connection() as opened:
        for address in addresses:
            sent = httpx.Request(
                "POST",
                url.copy_with(host=address),
                headers=headers,
                content=request.body,
                extensions=extensions,
            )
            try:
                response = await opened.handle_async_request(sent)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    failure = "Its certificate is not valid."
                continue
            explains = request.errors and response.is_client_error
            code = await _error_code(response) if explains else None
            await response.aclose()
            return _result(response, code, request.errors)
    return Result(failure)


async def _error_code(response: httpx.Response) -> int | None:
    """Only a number is taken from a body, so that a GM can't use a webhook to read a page."""
    body = b""
    with suppress(httpx.HTTPError, ValueError, RecursionError):
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > LONGEST_ERROR:
                return None
        match json.loads(body):
            case {"code": int(code)} if 0 < code < 1_000_000:
                return code
    return None


def _result(response: httpx.Response, code: int | None, errors: Mapping[int, str]) -> Result:
    status, headers = response.status_code, response.headers
    text = f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
    if response.is_redirect:
        text += ". Redirects are not followed."
    if code:
        text += f". {errors.get(code, f'Its error code is {code}.')}"
    pause = _seconds(headers.get("Retry-After", ""))
    if headers.get("X-RateLimit-Remaining") == "0":  # Discord's warning before a 429.
        pause = max(pause, _seconds(headers.get("X-RateLimit-Reset-After", "")))
    return Result(text, status, min(pause, LONGEST_PAUSE), code)


def _seconds(header: str) -> float:
    """From a number of seconds or a date."""
    try:
        seconds = float(header)
    except ValueError:
        seconds = (parse_http_date_safe(header) or 0) - time.time()
    return 0 if math.isnan(seconds) else max(0, seconds)
