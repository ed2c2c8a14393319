"""The server as a TLS proxy on port 8443 calls it."""

import re

import pytest

from tests.accounts.visitors import PASSWORD
from tests.config.hosting.host import Host

PUBLIC = "https://table.example:8443"
PROXIES = {
    "as documented": {"Host": "table.example:8443", "X-Forwarded-Proto": "https"},
    "dropping the port": {"Host": "table.example", "X-Forwarded-Proto": "https"},
    "passing nothing on": {},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("proxy"), TENFOLD_URL=f"{PUBLIC}/").serving() as server:
        (link,) = server.links("first-run")
        assert link.startswith(f"{PUBLIC}/first-run/")
        Browser(server, {}).post(link.removeprefix(PUBLIC), name="Greta", password=PASSWORD)
        yield server


class Browser:
    """It keeps the secure cookies itself, as this last hop is plain HTTP."""

    def __init__(self, server, proxy):
        self.client, self.proxy, self.cookies = server.client, proxy, {}
        self.send("GET", "/sign-in/")

    def send(self, method, path, form=None, **headers):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {**self.proxy, "Cookie": cookie, **headers}
        response = self.client.request(method, path, data=form, headers=headers)
        self.cookies.update(response.cookies)
        return response

    def post(self, path, origin=PUBLIC, page="/", **form):
        form["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.send("POST", path, form, Origin=origin, Referer=f"{origin}{page}")


@pytest.mark.parametrize("proxy", PROXIES.values(), ids=PROXIES)
def test_signing_in_and_posting_work_and_a_foreign_origin_is_refused(server, proxy):
    browser = Browser(server, proxy)
    signed_in = browser.post("/sign-in/", username="Greta", password=PASSWORD)
    assert re.search(r"sessionid=[^,]*,[^,]*; Secure", signed_in.headers["Set-Cookie"])
    table = browser.post("/campaigns/", name="Tale", system="storyteller").headers["Location"]
    said = browser.post(f"{table}say/", page=table, text="From home")
    assert said.headers["Location"] == f"{PUBLIC}{table}"
    for foreign in ("https://elsewhere.example", "https://table.example:9443"):
        assert browser.post(f"{table}say/", foreign, text="From abroad").status_code == 403
    page = browser.send("GET", table).text
    assert "From home" in page
    assert "From abroad" not in page


def test_a_request_for_another_host_is_refused(server):
    assert server.client.get("/sign-in/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_https_is_insisted_on_without_a_redirect_loop(server):
    plain = server.client.get("/sign-in/", headers={"X-Forwarded-Proto": "http"})
    assert plain.headers["Location"] == f"{PUBLIC}/sign-in/"
    assert "max-age" in server.client.get("/healthz").headers["Strict-Transport-Security"]


def test_djangos_deployment_checks_pass(tmp_path):
    report = Host(tmp_path, TENFOLD_URL=PUBLIC).run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in report
