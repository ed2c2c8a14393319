"""Forecasts over the API and on pages, played by a real child process."""

import pytest
from django.apps import apps
from selectolax.lexbor import LexborHTMLParser

from combat.forecast import services, views
from combat.forecast.services import ForecastOptions
from config.hosting.intake.pools import pool_for

TOM = {
    "attributes": {"strength": 3, "dexterity": 3, "stamina": 2},
    "abilities": {"Melee": 2},
    "weapons": {"sword": {"name": "Sword", "damage": 4}},
}
GOBLINS = {"party": True, "foes": [{"name": "Goblin", "count": 2}]}


@pytest.fixture
def tom(table):
    return table.character(table.player, "Tom", TOM)


def forecast(table, status=None, **body):
    body = GOBLINS | {"runs": 30, "seed": 1} | body
    return table.gm.post(f"{table.path}forecast/", body, status=status)


def rows():
    return {model: model.objects.count() for model in apps.get_models()}


def test_a_forecast_has_its_figures_and_stores_nothing(table, tom):
    forecast(table, runs=1)
    before = rows()
    made = forecast(table, name="Ford", foes=[{"name": "Imp", "count": 3, "stat_block": {}}])
    assert rows() == before
    assert (made["runs"], made["seed"], made["chart"]) == (30, 1, None)
    assert 0 < made["party_wins"] < 1 < made["turns"]
    assert 0.1 < made["margin"] < 0.2
    assert made["characters"] == [
        {"id": tom, "name": "Tom", "down": pytest.approx(1 - made["party_wins"])}
    ]


def test_a_seed_repeats_it_and_one_that_was_drawn_is_told(table, tom):
    drawn = forecast(table, seed=None)
    assert forecast(table, seed=drawn["seed"]) == drawn
    assert forecast(table, seed=1)["turns"] != forecast(table, seed=2)["turns"]


def test_it_follows_wounds_house_rules_surprise_and_allies(table, tom):
    usual = forecast(table)
    ally = {"name": "Knight", "side": "party"}
    helped = forecast(table, foes=[*GOBLINS["foes"], ally])
    assert [each["name"] for each in helped["characters"]] == ["Tom", "Knight"]
    assert helped["party_wins"] > usual["party_wins"]
    assert forecast(table, ambush=True, surprised="foes")["party_wins"] > usual["party_wins"]
    table.gm.patch(table.path, {"house_rules": {"wound_penalties": "classic"}})
    assert forecast(table)["turns"] != usual["turns"]
    table.gm.patch(f"characters/{tom}/", {"sheet": {"wounds": 7}})
    assert [forecast(table)[name] for name in ("party_wins", "turns")] == [0, 0]


def test_a_fight_just_begun_has_the_forecast_of_its_lineup_and_then_follows_play(table, tom):
    fight = table.gm.post(f"{table.path}encounters/", GOBLINS | {"ambush": True})
    path, asked = f"encounters/{fight['id']}/", {"runs": 30, "seed": 1}
    assert table.gm.post(f"{path}forecast/", asked) == forecast(table)
    table.player.post(f"{path}forecast/", asked, status=404)
    table.gm.post(f"{path}actions/spring/")
    table.player.post(f"{path}forecast/", asked, status=403)
    for foe in fight["hidden"]:
        table.gm.post(f"{path}actions/set_wounds/", {"character": foe, "wounds": 3})
    assert table.gm.post(f"{path}forecast/", asked | {"chart": True})["party_wins"] == 1
    table.gm.post(f"{path}actions/end/")
    assert "over" in table.gm.post(f"{path}forecast/", asked, status=409)["detail"]


def test_the_chart_varies_the_commonest_foe(table, tom):
    foes = [{"name": "Giant rat"}, {"name": "Goblin", "count": 2}]
    made = forecast(table, foes=foes, chart=True, runs=40)
    chart = made["chart"]
    assert (chart["foe"], chart["count"]) == ("Goblin", 2)
    assert [(x["count"], x["runs"]) for x in chart["chances"][:3]] == [(1, 10), (2, 40), (3, 10)]
    assert chart["chances"][1]["party_wins"] == made["party_wins"]
    assert chart["chances"][0]["party_wins"] > chart["chances"][-1]["party_wins"]


def test_it_stops_in_time_and_its_runs_are_the_first_of_that_seed(table, tom, monkeypatch):
    forecast(table, runs=1)
    with monkeypatch.context() as hurried:
        hurried.setattr(services, "SECONDS", 0.5)
        cut = forecast(table, runs=5000)
    assert cut["runs"] < 5000
    assert cut["margin"] == 1 if not cut["runs"] else forecast(table, runs=cut["runs"]) == cut


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"runs": 5001}, "runs"),
        ({"runs": 0}, "runs"),
        ({"foes": []}, "foes"),
        ({"party": False}, "foes"),
        ({"foes": [{"name": "Gobbo"}]}, "foes"),
        ({"foes": [{"name": "Goblin", "count": 200}]}, "foes"),
        ({"foes": [{"name": "Imp", "stat_block": {"strength": 11}}]}, "stat_block.strength"),
    ],
)
def test_what_cannot_be_forecast_is_refused_by_its_field(table, tom, body, field):
    assert forecast(table, 400, **body)["field"] == field


@pytest.mark.parametrize("system", ["challenges"])
def test_challenges_has_none(table):
    assert "Challenges" in forecast(table, 400, foes=[])["detail"]
    assert 'id="forecast"' not in table.gm.page(f"{table.url}fights/")


@pytest.mark.parametrize("system", ["unknown"])
def test_the_unknown_has_one(table):
    table.character(table.player, "Wren", {"attributes": {"dexterity": 4, "strength": 3}})
    made = forecast(table, foes=[{"name": "Bog puffball"}])
    assert made["party_wins"] > 0.5
    assert "rounds" in made["tactics"]


def test_only_the_gm_has_the_panel(table, tom):
    assert 'id="forecast"' in table.gm.page(f"{table.url}fights/")
    assert "orecast" not in table.player.page(f"{table.url}fights/")
    table.gm.post(f"{table.path}encounters/", GOBLINS)
    assert 'id="forecast"' in table.gm.page(f"{table.url}fight/")
    assert 'id="forecast"' not in table.player.page(f"{table.url}fight/")


def test_a_page_sharpens_to_the_apis_figure_and_starts_afresh_on_a_change(table, tom, monkeypatch):
    monkeypatch.setattr(views, "ON_A_PAGE", ForecastOptions(runs=4, seed=1, chart=True))
    for name in ("FIRST_SECONDS", "LATER_SECONDS"):
        monkeypatch.setattr(views, name, 0)

    def asked(earlier=None, count=2):
        form = {"characters[]": tom, "_foes": "Goblin", "_count_Goblin": count}
        form["_progress"] = earlier.attributes["data-progress"] if earlier else ""
        return LexborHTMLParser(table.gm.submit(f"{table.url}forecast/", form).text).css_first(
            "div"
        )

    answers = [asked()]
    while "data-sharpening" in answers[-1].attributes:
        answers.append(asked(answers[-1]))
    assert len(answers) == 4 + 6
    assert f"The party wins {forecast(table, runs=4)['party_wins']:.0%}" in answers[-1].text()
    assert "From 4 fights," in asked(answers[-1]).text()
    assert "From 1 fight so far" in asked(answers[-1], count=3).text()
    table.gm.patch(f"characters/{tom}/", {"sheet": {"wounds": 1}})
    assert "From 1 fight so far" in asked(answers[-1]).text()
    assert "at most 200" in asked(count=200).text()


def test_forecasts_have_threads_of_their_own():
    paths = (
        f"{api}/{of}/1/forecast/" for api in ("", "/api/v1") for of in ("campaigns", "encounters")
    )
    assert {pool_for("POST", path) for path in paths} == {"forecasts", "forecasts on pages"}
