"""A page that is kept open, as `live.js` and `panels.js` keep it."""

import json
import re
from difflib import unified_diff
from unittest.mock import patch

from selectolax.lexbor import LexborHTMLParser

from campaigns import snapshots
from campaigns.live.updates import updates_for
from tests.campaigns.live.listening import listening
from web import panels

AFRESH = re.compile(r'name="(?:csrfmiddlewaretoken|_key)" value="[^"]*"')


def live_pages(table, character):
    found = {"table": table.url, "sheet": f"/characters/{character}/", "tab": f"{table.url}fight/"}
    for kind in ("encounters", "calls", "scenes"):
        listed = table.gm.get(f"{table.path}{kind}/")["results"]
        for each in [each for each in listed if not each.get("ambush")][:1]:
            found[kind] = f"/{kind}/{each['id']}/"
    return found


def live_part(html):
    return LexborHTMLParser(AFRESH.sub("", html)).css_first("#live").html


class OpenPage:
    def __init__(self, person, url):
        self.browser, self.url = person.browser, url
        self.html = self.fresh()
        live = self.find("live").attributes
        self.character = live["data-character"]
        self.listener = listening(self.browser, live["data-stream"])
        self.received = []

    def fresh(self, **headers):
        """None once the page is gone."""
        answer = self.browser.get(self.url, headers=headers)
        return live_part(answer.text) if answer.status_code == 200 else None

    def differences(self, *, uncached=True):
        """From a load that shares no rows with an earlier request, nor panels if `uncached`."""
        cache = {} if uncached else panels._cache
        with patch.object(snapshots, "_snapshots", {}), patch.object(panels, "_cache", cache):
            # With this header, a scene keeps the marks of what was new when it was opened.
            fresh = self.fresh(HX_Request="true")
        pages = [(html or "").splitlines() for html in (self.html, fresh)]
        return list(unified_diff(*pages, n=0))[:20]

    def find(self, name):
        (node,) = LexborHTMLParser(self.html).css(f'[id="{name}"]')
        return node

    @property
    def headers(self):
        versions = " ".join(re.findall(r'data-panel="(\w+)"', self.html))
        return {"Panels": versions, "HX-Request": "true", "HX-Current-URL": self.url}

    def follow(self):
        """Catch up, but only if the stream says so."""
        if text := updates_for([self.listener])[self.listener].text:
            about = json.loads(text.removeprefix("data: ")).get("about")
            banner = self.find("live").css("main > .notice, main > .call")
            if banner or not self.character or about is None or self.character in about:
                self.catch_up()

    def catch_up(self):
        return self.take(self.browser.get(self.url, headers=self.headers))

    def submit(self, url, form):
        return self.take(self.browser.post(url, form, headers=self.headers))

    def take(self, answer):
        """Give the ids of the panels that came."""
        self.received = []
        if answer.status_code != 200:
            self.html = None
            return []
        for panel in LexborHTMLParser(AFRESH.sub("", answer.text)).body.iter():
            html = panel.html
            for stub in panel.css("[data-kept]"):
                html = html.replace(stub.html, self.find(stub.id).html)
            self.html = self.html.replace(self.find(panel.id).html, html)
            self.received += [each.id for each in panel.css("[data-panel]")]
        return self.received
