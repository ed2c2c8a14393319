import re
import signal
import socket

import pytest

from tests.accounts.visitors import PASSWORD
from tests.config.hosting.host import Host

pytestmark = pytest.mark.slow

CAMPAIGN = {"name": "Tale", "system": "storyteller"}


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


@pytest.mark.parametrize("arguments", [(), ("--help",)])
def test_help_lists_only_our_commands(host, arguments):
    commands = set(re.findall(r"^  (\w+)", host.run(*arguments), re.MULTILINE))
    assert {"serve", "adduser", "resetlink"} <= commands
    assert not commands & {"runserver", "migrate", "shell"}


def test_a_first_run_makes_an_admin_who_is_still_signed_in_after_a_restart(host):
    with host.serving() as server:
        assert server.client.get("/healthz").status_code == 200
        (link,) = server.links("first-run")
        assert "Hello, Greta" in server.fill_in(link, name="Greta", password=PASSWORD).text
        cookies = server.client.cookies
    with host.serving() as server:
        assert server.links("first-run") == []
        server.client.cookies = cookies
        assert server.client.get("/accounts/").status_code == 200
    assert (host.folder / "data" / "secret-key").stat().st_mode & 0o077 == 0


def test_accounts_are_made_on_a_new_folder_and_beside_a_running_server(host):
    together = [host.start("adduser", name, "--admin", "--token") for name in ("李明", "Greta")]
    tokens = [process.communicate()[0].splitlines()[-1] for process in together]
    with host.serving() as server:
        for name, token in zip(("李明", "Greta"), tokens, strict=True):
            me = server.client.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"})
            assert (me.json()["name"], me.json()["is_admin"]) == (name, True)
        for command in (("adduser", "Pia"), ("resetlink", "PIA")):
            link = host.run(*command).splitlines()[-1]
            assert link.startswith(server.url)
            assert "Hello, Pia" in server.fill_in(link, password=PASSWORD).text
    assert "is taken" in host.run("adduser", "greta", code=1)
    assert "Did you mean “Greta”?" in host.run("resetlink", "Gretta", code=1)


def test_the_demo_is_built_once_and_its_links_are_printed_each_time(host):
    seen = []
    for _ in range(2):
        with host.serving("--demo") as server:
            for link in server.links("demo"):
                home = server.client.get(link, follow_redirects=True).text
                seen.append(re.findall(r'Hello, \w+|id="campaign-[\w-]+"', home))
    gm, player, *again = seen
    assert (gm[0], player[0]) == ("Hello, Morgan", "Hello, Ann")
    assert again == [gm, player]


@pytest.mark.parametrize(
    ("sign", "workers"), [(signal.SIGINT, "1"), (signal.SIGTERM, "1"), (signal.SIGTERM, "2")]
)
def test_stopping_ends_open_streams_cleanly(host, sign, workers):
    with host.serving("--workers", workers) as server:
        client = server.client
        client.headers.update(host.token("Greta"))
        campaign = (
            f"/api/v1/campaigns/{client.post('/api/v1/campaigns/', json=CAMPAIGN).json()['id']}"
        )
        with client.stream("GET", f"{campaign}/stream/") as stream:
            lines = stream.iter_lines()
            client.post(f"{campaign}/chat/", json={"text": "Good night"})
            assert "Good night" in next(line for line in lines if line.startswith("data:"))
            # Had the stream held the server up, uvicorn would have cut it off and said so.
            assert server.stop(sign) == (0, "")
            assert not any(line.startswith("data:") for line in lines)


def test_a_port_in_use_is_named(host):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is in use" in host.run("serve", "--port", port, code=1)


@pytest.mark.parametrize(
    ("settings", "arguments", "complaint"),
    [
        ({}, ("--workers", "0"), "--workers is at least 1"),
        ({}, ("--port", "70000"), "--port is a number from 0 to 65535"),
        ({"TENFOLD_URL": "table.example"}, (), "TENFOLD_URL is like https://"),
        ({"TENFOLD_RATE_LIMITS": "maybe"}, (), "TENFOLD_RATE_LIMITS is"),
        ({"DATABASE_URL": "mysql://localhost/tenfold"}, (), "DATABASE_URL is like postgres://"),
        ({"TENFOLD_DATA_DIR": f"{__file__}/data"}, (), "Can't use the data folder"),
    ],
)
def test_a_bad_option_or_setting_gets_a_plain_line(tmp_path, settings, arguments, complaint):
    assert complaint in Host(tmp_path, **settings).run("serve", *arguments, code=1)


@pytest.mark.parametrize(("limits", "status"), [("on", 429), ("off", 404)])
def test_rate_limits_can_be_turned_off(tmp_path, limits, status):
    with Host(tmp_path, TENFOLD_RATE_LIMITS=limits).serving() as server:
        guesses = [server.client.get(f"/join/guess{n}/") for n in range(12)]
        assert guesses[-1].status_code == status
