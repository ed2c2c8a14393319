"""A connection that fails on the way back."""

from contextlib import contextmanager, suppress

from playwright.sync_api import Error


@contextmanager
def losing_an_answer(screen):
    """The next form reaches the server, and nothing about its fate comes back until the end."""
    lost = []

    def carry(route):
        if route.request.method == "POST" and not lost:
            lost.append(route.fetch(max_redirects=0))
            assert lost[0].status < 400, lost[0].text()
            route.abort()
        elif "/answers/" in route.request.url:
            route.abort()
        else:
            route.fallback()

    screen.page.route("**/*", carry)
    yield
    screen.page.unroute("**/*", carry)
    assert lost


def reconnect(screen):
    """Spares the wait until the page asks again, unless it has asked already and is leaving."""
    with suppress(Error):
        screen.page.evaluate("dispatchEvent(new Event('online'))")
