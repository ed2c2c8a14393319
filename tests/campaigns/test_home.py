from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns import registry


def test_what_waits_comes_before_the_campaigns(table, monkeypatch):
    def defend(viewers):
        return [
            registry.Waiting(
                id="1", campaign=each.campaign.id, campaign_name="Road", text="Dodge?", url="/x/"
            )
            for each in viewers
        ]

    monkeypatch.setattr(registry, "inbox", [defend])
    page = table.player.page("/")
    assert page.index("Dodge?") < page.index("The Darokin Road") < page.index("New campaign")
    assert "<title>(1) Campaigns" in page
    assert "Dodge?" not in table.spectator.page("/")


def test_an_empty_home_says_what_to_do(table):
    page = table.outsider.page("/")
    assert "Start a campaign below" in page
    assert "Darokin" not in page


def test_home_and_settings_ask_no_more_queries_as_they_fill(table):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            table.gm.page("/")
            table.gm.page(f"{table.url}settings/")
        return len(asked)

    table.gm.page("/")
    before = queries()
    for number in range(4):
        table.gm.post("campaigns/", {"name": f"Tale {number}", "system": "storyteller"})
        table.gm.post(f"{table.path}invites/")
        table.seat(f"Guest {number}", "player")
    assert queries() == before
