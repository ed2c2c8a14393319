import io
import logging

import pytest
from django.test import Client

from accounts import links
from campaigns import invites


@pytest.fixture
def log():
    """What the server's own handler writes."""
    (handler,) = (each for each in logging.root.handlers if each.name == "console")
    usual = handler.setStream(written := io.StringIO())
    yield written
    handler.setStream(usual)


def test_a_crash_is_a_friendly_page_and_a_traceback_without_the_code(table, log, monkeypatch):
    code = table.gm.post(f"{table.path}invites/")["code"]
    monkeypatch.setattr(invites, "_good", lambda: 1 / 0)
    page = Client(raise_request_exception=False).get(f"/join/{code}/")
    assert page.status_code == 500
    assert "The server failed" in page.text
    assert "ZeroDivisionError" not in page.text
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert "/join/<slug:code>/\nTraceback" in log.getvalue()
    assert code not in log.getvalue()


def test_a_stale_form_is_logged_without_its_link_or_password(table, log):
    link = links.PASSWORD.path(table.player.user)
    assert Client(enforce_csrf_checks=True).post(link, {"password": "pale dice"}).status_code == 403
    assert "Forbidden" in log.getvalue()
    assert link.split("/")[-2] not in log.getvalue()
    assert "pale dice" not in log.getvalue()
