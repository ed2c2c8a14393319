"""Do it: an answered plan is rolled as the GM noted it."""

import re
from urllib.parse import urlencode

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser


def answered(week, roll="dex + stealth 8", post=None, **answer):
    post = post or week.post(week.pia, plans=["Climb the wheel"])
    plan = post["plans"][0]["id"]
    week.gm.post(f"plans/{plan}/answer/", {"roll": {"typed": roll}, **answer})
    return f"plans/{plan}/do/"


def plan_of(week, person):
    return next(post["plans"][0] for post in week.posts(person) if post["plans"])


@pytest.mark.parametrize(
    ("system", "roll", "added", "outcome"),
    [
        ("storyteller", "dex + stealth 8", {"faces": [7, 7, 7]}, "failure"),
        ("storyteller", "dex + stealth 8", {"faces": [8, 7, 7]}, "success"),
        ("unknown", "dex + stealth needs 3", {"faces": [8, 9, 2]}, "failure"),
        ("challenges", "stealth vs 7", {}, "failure"),
        ("challenges", "stealth vs 7", {"boost_dice": 1, "faces": [4]}, "success"),
    ],
)
def test_it_is_the_next_rounds_post_with_the_gms_pool_and_need(week, roll, added, outcome):
    do = answered(week, roll)
    week.post(week.gm, "Dusk.", outcome=True)
    post = week.pia.post(do, {"roll": added})
    assert (post["text"], post["round"], post["roll"]["outcome"]) == ("Climb the wheel", 2, outcome)
    assert week.otto.get(week.path)["posted"] == 1


def test_one_that_was_begun_before_the_outcome_is_late_and_the_new_round_still_waits(week):
    do = answered(week)
    week.post(week.gm, "Dusk.", outcome=True)
    post = week.pia.post(do, {"round": 1})
    assert (post["round"], post["written_for"], week.otto.get(week.path)["posted"]) == (2, 1, 0)


@pytest.mark.parametrize("system", ["challenges"])
def test_words_are_not_passed_off_as_holding_for_other_boost_dice(week):
    do = answered(week, "stealth vs 6 boost2", odds="words")
    told = {
        n: "was said of a roll with 2 Boost dice" in weighed(week, do, boost_dice=n)
        for n in range(4)
    }
    assert told == {0: True, 1: True, 2: False, 3: True}


def test_it_is_done_once_until_that_is_undone(week, table):
    do = answered(week)
    assert [plan_of(week, each)["doable"] for each in (week.pia, week.otto)] == [True, False]
    week.otto.post(do, status=403)
    week.pia.post(do, {"text": "Up I go."})
    assert (plan_of(week, week.otto)["done"], plan_of(week, week.pia)["doable"]) == (True, False)
    assert "already" in week.pia.post(do, status=409)["detail"]
    table.undo()
    week.gm.patch(week.path, {"closed": True})
    week.pia.post(do, status=409)
    week.gm.patch(week.path, {"closed": False})
    week.pia.post(do)


def test_a_plan_with_no_roll_noted_cannot_be_done(week):
    plan = week.post(week.pia, plans=["Fly"])["plans"][0]["id"]
    week.gm.post(f"plans/{plan}/answer/", {"note": "You can't."})
    assert not plan_of(week, week.pia)["doable"]
    assert "no roll" in week.pia.post(f"plans/{plan}/do/", status=409)["detail"]


@pytest.mark.parametrize("added", [{"difficulty": 8}, {"modifier": 3}, {"typed": "str"}])
def test_the_player_cannot_change_the_terms_or_guess_at_them(week, added):
    refusal = week.pia.post(answered(week, odds="words"), {"roll": added}, status=400)
    assert refusal["field"] == f"roll.{next(iter(added))}"
    assert len(week.posts(week.gm)) == 2


def test_a_point_is_spent_only_if_the_player_says_so(week):
    assert week.pia.post(answered(week, "dex 8 wp"))["roll"]["spent"] == []
    assert week.pia.post(answered(week), {"roll": {"willpower": True}})["roll"]["spent"]


def test_an_answer_in_words_gives_a_verdict_and_keeps_its_number(week):
    roll = week.pia.post(answered(week, odds="words"), {"roll": {"faces": [9, 2, 3]}})["roll"]
    assert (roll["outcome"], "against" in roll) == ("success", False)
    assert week.posts(week.gm)[-1]["roll"]["against"] == "difficulty 8"
    assert "difficulty 8" not in week.pia.page(week.url) + week.table.log(week.pia)
    week.pia.post(f"characters/{week.ids['Milya']}/rolls/again/", status=409)


def test_a_plan_in_an_aside_is_done_in_an_aside(week):
    aside = week.post(week.pia, "", asides=[{"text": "Psst."}], plans=["Rob Tom"])
    before = week.posts(week.otto), week.table.log(week.otto)
    post = week.pia.post(answered(week, post=aside))
    assert (post["private"], post["roll"]["visibility"]) == (True, "gm")
    assert (week.posts(week.otto), week.table.log(week.otto)) == before


def test_redacting_a_plan_takes_the_post_that_repeats_it(week):
    post = week.post(week.pia, plans=["Rob Tom"])
    week.pia.post(answered(week, post=post))
    week.gm.post(f"events/{post['event']}/redact/")
    assert "Rob Tom" not in week.otto.page(week.url)


@pytest.mark.parametrize("system", ["unknown"])
def test_a_need_that_the_gm_left_blank_is_judged_afterwards(week):
    plan = week.post(week.pia, plans=["Climb"])["plans"][0]["id"]
    form = {"roll.typed": "dex + stealth", "roll.await_verdict": "true", "roll.needed": ""}
    week.gm.submit(reverse("answer-plan", args=[plan]), form)
    week.pia.submit(reverse("do-plan", args=[plan]), {"text": "", "roll.faces": "8 9 10"})
    assert week.posts(week.pia)[-1]["roll"]["outcome"] == "pending"


def weighed(week, do, person=None, **added):
    query = urlencode({"_plan": do.split("/")[1]} | {f"roll.{k}": v for k, v in added.items()})
    url = reverse("preview-post-roll", args=[week.table.campaign.id])
    return (person or week.pia).page(f"{url}?{query}")


@pytest.mark.parametrize("system", ["challenges"])
def test_the_odds_the_cost_and_the_risk_follow_the_boost_dice(week):
    do = answered(week, "stealth vs 7")
    assert "100% failure" in weighed(week, do)
    boosted = weighed(week, do, boost_dice=3)
    assert "% success" in boosted
    assert "3 Willpower · Blunder risk" in boosted


def test_the_odds_follow_a_tick_on_willpower(week):
    do = answered(week)
    assert "botch" in weighed(week, do)
    assert "botch" not in weighed(week, do, willpower="true")


@pytest.mark.parametrize(
    ("system", "rolls", "added"),
    [
        ("challenges", ("stealth vs 7", "stealth vs 8"), {"boost_dice": 2}),
        ("storyteller", ("dex + stealth 3", "dex + stealth 4"), {"willpower": "true"}),
        ("unknown", ("dex + stealth needs 4", "dex + stealth needs 5"), {}),
    ],
)
def test_no_form_tells_apart_two_needs_that_were_answered_in_the_same_words(week, rolls, added):
    easier, harder = (weighed(week, answered(week, each, odds="words"), **added) for each in rolls)
    assert easier == harder
    assert "before anything is spent" in easier
    assert ("2 Willpower" in easier) == ("boost_dice" in added)


def test_an_answer_says_what_the_plan_would_cost(week):
    week.gm.patch(f"{week.table.path}template/", {"tracks": {"blood": {"name": "Blood", "max": 9}}})
    plan = week.post(week.pia, plans=["Leap"])["plans"][0]["id"]
    week.gm.post(f"plans/{plan}/answer/", {"roll": {"typed": "dex 8", "spend": {"blood": 2}}})
    assert "costs 2 Blood" in week.pia.page(week.url)


@pytest.mark.parametrize("system", ["challenges"])
@pytest.mark.parametrize(
    ("odds", "difficulty", "told"),
    [
        ("figure", 7, "Skill, Difficulty 7, 0%, 50% with a Boost die"),
        ("figure", 5, "Skill, Difficulty 5, 100%"),
        *(
            ("words", n, "Skill, all but hopeless, within reach with a Boost die")
            for n in (6, 7, 8)
        ),
        ("words", 9, "Skill, all but hopeless"),
    ],
)
def test_an_answer_tells_what_a_boost_die_would_do(week, odds, difficulty, told):
    plan = week.post(week.pia, plans=["Throw"])["plans"][0]["id"]
    answer = {"roll": {"skill": 5, "difficulty": difficulty}, "odds": odds}
    week.gm.post(f"plans/{plan}/answer/", answer)
    assert week.posts(week.pia)[-1]["plans"][0]["answer"]["text"] == told
    assert told.split(", ")[-1] in week.pia.page(week.url)


@pytest.mark.parametrize("system", ["challenges"])
@pytest.mark.parametrize("odds", ["figure", "words"])
def test_an_answer_tells_the_boost_dice_that_its_odds_count_on(week, odds):
    plan = week.post(week.pia, plans=["Operate"])["plans"][0]["id"]
    roll = {"skill": 4, "difficulty": 6, "boost_dice": 2}
    week.gm.post(f"plans/{plan}/answer/", {"roll": roll, "odds": odds})
    told = "with 2 Boost dice (2 Willpower"
    assert told in week.pia.page(week.url)
    assert told in week.posts(week.pia)[-1]["plans"][0]["answer"]["text"]


@pytest.mark.parametrize("system", ["challenges"])
@pytest.mark.parametrize("dice", [1, 2, 3])
def test_words_on_boost_dice_do_not_tell_one_difficulty_from_the_next(week, dice):
    plan = week.post(week.pia, plans=["Operate"])["plans"][0]["id"]

    def told(difficulty):
        roll = {"skill": 5, "difficulty": difficulty, "boost_dice": dice}
        week.gm.post(f"plans/{plan}/answer/", {"roll": roll, "odds": "words"})
        return week.posts(week.pia)[-1]["plans"][0]["answer"]

    assert told(7) == told(8) != told(9)


def test_odds_in_words_are_not_passed_off_as_todays_once_the_sheet_has_changed(week):
    do = answered(week, odds="words")
    assert "before anything is spent" in weighed(week, do)
    week.pia.patch(f"characters/{week.ids['Milya']}/", {"sheet": {"abilities": {"Stealth": 4}}})
    assert "when the GM answered, but the sheet has changed since" in weighed(week, do)


def test_last_rounds_plan_is_offered_with_the_odds_of_todays_sheet(week):
    answered(week)
    week.post(week.gm, "Dusk falls.", outcome=True)

    def offered():
        return LexborHTMLParser(week.pia.page(week.url)).css_first("#own-plans .terms").text()

    before = offered()
    week.pia.patch(f"characters/{week.ids['Milya']}/", {"sheet": {"abilities": {"Stealth": 4}}})
    roll = {"traits": ["Dexterity", "Stealth"], "difficulty": 8}
    odds = week.pia.post(f"characters/{week.ids['Milya']}/rolls/preview/", roll)["chances"]
    now = next(each["probability"] for each in odds if each["outcome"] == "success")
    assert f"{now:.0%}" in offered()
    assert f"{now:.0%}" not in before


@pytest.mark.parametrize(
    ("system", "roll", "odds", "told"),
    [
        ("challenges", "stealth vs 7 boost2", "figure", r"[1-9]\d% with 2 Boost dice"),
        ("challenges", "stealth vs 7 boost2", "words", "within reach with 2 Boost dice"),
        ("challenges", "stealth vs 7", "figure", "0% without a Boost, 50% with a Boost die"),
        ("storyteller", "dex + stealth 9 wp", "figure", "100% with the points noted"),
        ("storyteller", "dex + stealth 9 wp", "words", "certain with the points noted"),
    ],
)
def test_last_rounds_plan_names_the_points_that_its_odds_count_on(week, roll, odds, told):
    do = answered(week, roll, odds=odds)
    week.post(week.gm, "Dusk falls.", outcome=True)
    offered = LexborHTMLParser(week.pia.page(week.url)).css_first("#own-plans .terms").text()
    assert re.search(told, offered)
    assert "before anything is spent" not in weighed(week, do)


@pytest.mark.parametrize("system", ["challenges"])
@pytest.mark.parametrize("odds", ["figure", "words"])
def test_last_rounds_plan_has_todays_price_for_its_boost(week, odds):
    answered(week, "stealth vs 7 boost", odds=odds)
    week.post(week.gm, "Dusk falls.", outcome=True)
    strain = {"ribs": {"label": "Ribs", "severity": 1, "impairment": True}}
    week.gm.patch(f"characters/{week.ids['Milya']}/", {"sheet": {"strains": strain}})
    offered = LexborHTMLParser(week.pia.page(week.url)).css_first("#own-plans .terms").text()
    assert "1 Boost die (2 Willpower" in offered


def test_the_gm_is_told_that_redacting_a_plan_takes_the_post_that_tried_it(week):
    post = week.post(week.pia, plans=["Climb the wheel"])
    do, more = answered(week, post=post), f"{reverse('post-tool', args=[post['id']])}?tool=more"
    assert "later post" not in week.gm.page(more)
    week.pia.post(do)
    assert "later post" in week.gm.page(more)
    week.gm.post(f"events/{post['event']}/redact/")
    assert "Show it again" in week.gm.page(more)


def test_the_logs_line_on_an_answer_quotes_the_post_as_its_writers(week):
    answered(week, post=week.post(week.pia, "I look up.", plans=["Climb"]))
    assert week.table.events(week.otto)[0]["text"].endswith("Milya had written: I look up.")
