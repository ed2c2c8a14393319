"""Nothing here touches the network: the resolver and the transport are both fakes."""

import socket
from types import SimpleNamespace

import httpx
import pytest

from notify.webhooks import guard, transport
from rules.values.refusals import BadInput

PUBLIC, PUBLIC_6 = "93.184.215.14", "2606:2800:21f:cb07::1"
PRIVATE = [
    *("127.0.0.1", "127.9.9.9", "10.0.0.5", "172.16.0.1", "192.168.1.1", "100.64.0.1"),
    *("198.18.0.1", "240.0.0.1", "255.255.255.255", "::1", "fd00::1", "fec0::1"),
    *("::ffff:127.0.0.1", "::10.0.0.5", "64:ff9b::10.0.0.5", "2002:a00:5::1", "2001::1"),
]
NEVER = ["169.254.7.7", "::ffff:169.254.7.7", "fe80::1", "0.0.0.0", "::", "224.0.0.1", "ff0e::1"]


@pytest.fixture(autouse=True)
def net(monkeypatch):
    net = SimpleNamespace(records=[], lookups=[], requests=[], down=(), answer=httpx.Response(204))

    def resolve(host):
        net.lookups.append(host)
        if not net.records:
            raise socket.gaierror
        return net.records.pop(0)

    def handle(request):
        net.requests.append(request)
        if request.url.host in net.down:
            raise httpx.ConnectError("down")
        return net.answer

    monkeypatch.setattr(guard, "resolve", resolve)
    monkeypatch.setattr(transport, "connection", lambda: httpx.MockTransport(handle))
    return net


def post(url="https://bot.example:8443/in?key=1"):
    return transport.post(transport.WebhookRequest(httpx.URL(url), {}, b"{}"))


def test_the_call_goes_to_the_address_that_was_checked_though_the_name_has_moved(net):
    net.records = [[PUBLIC], ["10.0.0.5"]]
    assert post().status == 204
    [request] = net.requests
    assert str(request.url) == f"https://{PUBLIC}:8443/in?key=1"
    assert request.headers["Host"] == "bot.example:8443"
    assert request.extensions["sni_hostname"] == "bot.example"
    assert net.lookups == ["bot.example"]
    assert post().text == guard.NOT_PUBLIC
    assert len(net.requests) == 1


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_refused_until_the_operator_allows_it(net, settings, address):
    net.records = [[address], [PUBLIC, address], [address]]
    assert post().text == post().text == guard.NOT_PUBLIC
    with pytest.raises(BadInput, match="not a public address"):
        guard.read_url(str(httpx.URL(scheme="http", host=address)))
    assert net.requests == []
    settings.PRIVATE_WEBHOOKS = True
    assert post().status == 204


@pytest.mark.parametrize("address", NEVER)
def test_some_addresses_are_refused_whatever_the_setting(net, settings, address):
    settings.PRIVATE_WEBHOOKS, net.records = True, [[address]]
    assert "No webhook may use" in post().text
    assert net.requests == []


@pytest.mark.parametrize("host", ["localhost", "2130706433", "0x7f.1"])
def test_another_spelling_of_an_address_is_judged_by_what_it_resolves_to(net, host):
    net.records = [["127.0.0.1"]]
    assert post(guard.read_url(f"http://{host}/")).text == guard.NOT_PUBLIC
    assert net.requests == []


def test_the_next_address_is_tried_when_one_is_out_of_reach(net):
    net.records, net.down = [[PUBLIC_6, PUBLIC], [PUBLIC_6]], (PUBLIC_6,)
    assert post().status == 204
    assert [request.url.host for request in net.requests] == [PUBLIC_6, PUBLIC]
    assert post().text == "It could not be reached."
    assert post().text == "Its host name was not found."


def test_a_redirect_is_not_followed(net):
    net.records = [[PUBLIC]]
    net.answer = httpx.Response(307, headers={"Location": "http://10.0.0.5/"})
    assert post().text == "307 Temporary Redirect. Redirects are not followed."
    assert len(net.requests) == 1


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("file:///notes", "starts with https://"),
        ("bot.example/in", "starts with https://"),
        ("https:///in", "names no host"),
        ("https://a..example/", "names no host"),
        (f"https://{'a' * 64}.example/", "names no host"),
        ("https://bot.example:70000/", "A port is"),
        ("https://me:pw@bot.example/", "name and password"),
        ("https://bot.example/a\r\nHost: b", "not a URL"),
        ("https://xn--/", "not a URL"),
        ("http://10.0.0.5/", "TENFOLD_PRIVATE_WEBHOOKS"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause(table, url, cause):
    problem = table.gm.post(f"{table.path}webhooks/", {"url": url}, status=400)
    assert cause in problem["detail"]
    assert problem["field"] == "url"


def test_adding_a_webhook_tells_its_format_from_the_url_and_looks_nothing_up(table, net):
    urls = ["discord.com", "ptb.discord.com", "notdiscord.com", "bücher.example", PUBLIC]
    made = [table.gm.post(f"{table.path}webhooks/", {"url": f"https://{url}/1"}) for url in urls]
    assert [each["format"] for each in made] == ["discord", "discord", "json", "json", "json"]
    sixth = table.gm.post(f"{table.path}webhooks/", {"url": "https://bot.example/"}, status=409)
    assert "at most 5" in sixth["detail"]
    assert net.lookups == net.requests == []
