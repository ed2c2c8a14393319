"""Signed-in clients. They are as thin as can be, since their own time would flatter a ratio."""

import gzip
import json
import secrets
import time
from collections.abc import Mapping
from http.client import HTTPConnection
from typing import Any, ClassVar
from urllib.parse import urlencode

from django.test import Client

from accounts.models import User
from accounts.tokens import issue_token
from benchmarks.speed.server import HOST, Server

CSRF = "b" * 32
IDLE_SECONDS = 60


class Person:
    measuring = ""
    measured: ClassVar[list[int]] = []
    """The server's figure for each request that anyone makes while `measuring` names one."""

    def __init__(self, server: Server) -> None:
        self.user = User.objects.create(name=f"Player {secrets.token_hex(4)}")
        browser = Client()
        browser.force_login(self.user)
        self.session = browser.cookies["sessionid"].value
        self.cookies = {"Cookie": f"sessionid={self.session}; csrftoken={CSRF}"}
        self.bearer = {"Authorization": f"Bearer {issue_token(self.user, 'benchmark')}"}
        self.last_sent = time.monotonic()
        self.connection = HTTPConnection(HOST, server.port)

    def send(self, method: str, url: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        asked = {"Measure": self.measuring} if self.measuring else {}
        if time.monotonic() - self.last_sent > IDLE_SECONDS:
            self.connection.close()  # The server may have.
        self.last_sent = time.monotonic()
        self.connection.request(method, url, body, headers | asked)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            zipped = response.headers["Content-Encoding"]
            raise RuntimeError(url, response.status, gzip.decompress(answer) if zipped else answer)
        if self.measuring:
            self.measured.append(int(response.headers["Measured"]))
        return answer

    def api(self, path: str, body: object = None) -> Any:
        """POST with a body, GET without."""
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        headers = self.bearer | {"Content-Type": "application/json"}
        return json.loads(self.send(method, f"/api/v1/{path}", data, headers) or "null")

    def page(self, url: str) -> bytes:
        """Compressed, as a browser gets it."""
        return self.send("GET", url, None, self.cookies | {"Accept-Encoding": "gzip"})

    def submit(
        self, url: str, form: dict[str, Any], more: Mapping[str, str] = {}, *, keyed: bool = True
    ) -> bytes:
        headers = self.cookies | {
            **more,
            "Content-Type": "application/x-www-form-urlencoded",
            "HX-Request": "true",
            "X-CSRFToken": CSRF,
        }
        if keyed:
            headers["Idempotency-Key"] = secrets.token_hex(8)
        return self.send("POST", url, urlencode(form, doseq=True).encode(), headers)
