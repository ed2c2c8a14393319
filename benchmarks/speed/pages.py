"""An open page, which sends the requests that a browser would."""

import gzip
import re
from typing import Any

from benchmarks.speed.people import Person

PANEL = re.compile(r'id="([^"]+)" data-panel="(\w+)"')


class OpenPage:
    def __init__(self, person: Person, url: str) -> None:
        self.person, self.url = person, url
        self.versions: dict[str, str] = {}
        self.take(gzip.decompress(person.page(url)).decode())

    def take(self, html: str) -> None:
        self.versions.update(PANEL.findall(html))

    @property
    def headers(self) -> dict[str, str]:
        return {
            "Panels": " ".join(self.versions.values()),
            "HX-Request": "true",
            "HX-Current-URL": self.url,
            "Accept-Encoding": "gzip",
        }

    def submit(self, url: str, form: dict[str, Any]) -> None:
        answer = self.person.submit(url, form, self.headers)
        assert answer, "The move's answer holds no panels, so a browser would ask again."

    def catch_up(self) -> None:
        self.person.send("GET", self.url, None, self.person.cookies | self.headers)
