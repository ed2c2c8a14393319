"""A GM tunes an ambush by its forecast, and follows it into the fight."""

from playwright.sync_api import expect

from combat.forecast import views
from combat.forecast.services import ForecastOptions
from tests.browser.screen import PHONE

TOM = {
    "attributes": {"strength": 4, "dexterity": 4, "stamina": 3},
    "abilities": {"Melee": 4},
    "weapons": {"sword": {"name": "Sword", "damage": 4}},
}


def test_a_forecast_follows_the_lineup_and_then_the_fight(table, screen, monkeypatch):
    monkeypatch.setattr(views, "ON_A_PAGE", ForecastOptions(runs=20, seed=0, chart=True))
    tom = table.character(table.player, "Tom", TOM)
    gm = screen(table.gm, f"{table.url}fights/", PHONE)
    forecast, chosen = gm.page.locator("#forecast"), gm.page.locator("[aria-current] .count")
    gm.sees("Pick foes, and see")
    gm.tap("Goblin", "checkbox", exact=True)
    expect(chosen).to_have_text("Against 1:")
    gm.page.get_by_label("How many: Goblin", exact=True).fill("3")
    gm.tap("An ambush", "checkbox")
    lineup = {"party": True, "foes": [{"name": "Goblin", "count": 3}], "surprised": "party"}
    wins = table.gm.post(f"{table.path}forecast/", lineup | {"runs": 20, "seed": 0})["party_wins"]
    for stage in ("picking", "laid"):
        expect(chosen).to_have_text("Against 3:")
        gm.sees("From 20 fights, on simple tactics")
        expect(forecast).to_contain_text(f"The party wins {wins:.0%}")
        if stage == "picking":
            gm.check_access()
            gm.tap("Lay the ambush")
            gm.sees("Not yet sprung")

    fight = table.gm.get(f"{table.path}encounters/")["results"][0]["id"]
    table.gm.post(f"encounters/{fight}/actions/spring/")
    expect(forecast).not_to_have_attribute("open", "")
    forecast.get_by_text("Forecast", exact=True).click()
    table.gm.patch(f"characters/{tom}/", {"sheet": {"wounds": 7}})
    gm.sees("The party wins 0%")
    gm.sees("Tom goes down in 100%")
    gm.page.reload()
    gm.sees("The party wins 0%")
