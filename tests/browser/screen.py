from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP = (1440, 900)
PHONE = (390, 844)
SMALL_PHONE = (360, 640)
AXE_RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
# A page drops a tap that follows close on one that sent something, unless its user has scrolled.
DELIBERATE = "addEventListener('pointerdown', () => dispatchEvent(new Event('wheel')), true)"
# Playwright stops at the window a press that would miss, and presses again. That is one click.
COUNTED = "document.addEventListener('pointerdown', () => countClick(), true)"


class Screen:
    """One person's browser. It counts every click, and collects script and console errors.

    Each of its taps is meant, however quick, unless it is `hasty`.
    """

    def __init__(self, chromium, base_url, person, size, *, hasty=False, **options):
        viewport = {"width": size[0], "height": size[1]}
        options = {"reduced_motion": "reduce", **options}
        self.context = chromium.new_context(base_url=base_url, viewport=viewport, **options)
        if person:
            session = person.browser.cookies["sessionid"].value
            self.context.add_cookies([{"name": "sessionid", "value": session, "url": base_url}])
        self.context.set_default_timeout(20_000)
        self.clicks = 0
        self.errors = []
        self.context.expose_function("countClick", self._count)
        self.context.add_init_script(COUNTED)
        if not hasty:
            self.context.add_init_script(DELIBERATE)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._console)
        self.page.on("response", self._response)

    def _count(self):
        self.clicks += 1

    def _console(self, message):
        # Chromium and htmx both log a refused or dropped request, which tests cause on purpose.
        expected = ("Failed to load resource", "Failed to fetch")
        if message.type == "error" and not any(each in message.text for each in expected):
            self.errors.append(message.text)

    def _response(self, response):
        """What a page fetches by itself is never refused, unless it is gone or forbidden."""
        fetched = response.request.method == "GET" and "hx-request" in response.request.headers
        if fetched and response.status in (400, 409):
            self.errors.append(f"{response.status} for {response.url}")

    def go(self, url):
        self.page.goto(url)

    def tap(self, name, role="button", within=None, exact=False):
        (within or self.page).get_by_role(role, name=name, exact=exact).first.click()

    def sees(self, text):
        shown = self.page.locator("main, #problem").get_by_text(text).filter(visible=True)
        expect(shown.first).to_be_visible()
        # Until then its scripts may not listen, and going to its anchor may take the focus.
        self.page.wait_for_load_state()

    def settled(self):
        """Wait until no request is under way."""
        expect(self.page.locator(".htmx-request, [data-refreshing]")).to_have_count(0)

    @contextmanager
    def budget(self, clicks):
        before = self.clicks
        yield
        self.page.evaluate("0")
        assert 0 < self.clicks - before <= clicks, f"{self.clicks - before} clicks"

    def check_access(self):
        """No axe violation in either theme, and no sideways scroll."""
        self.settled()
        axe = Axe(axe_script="0") if self.page.evaluate("'axe' in window") else Axe()
        # Or axe takes whatever has scrolled half under a sticky bar for too small a target.
        scrolled = self.page.evaluate("() => { const y = scrollY; scrollTo(0, 0); return y; }")
        for theme in ("dark", "light"):
            self.page.emulate_media(color_scheme=theme)
            options = {"runOnly": AXE_RULES, "resultTypes": ["violations"]}
            results = axe.run(self.page, options=options)
            assert not results.violations_count, results.generate_report()
        self.page.evaluate("(y) => scrollTo(0, y)", scrolled)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
