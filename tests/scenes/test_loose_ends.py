"""Before the outcome: what the GM is told that the round would leave hanging."""

import pytest

from scenes.posts import reading


def before_the_outcome(week, person=None):
    page = (person or week.gm).page(week.url)
    return page.partition('id="verdicts"')[2].partition("</section>")[0]


def test_a_plan_is_listed_until_it_is_answered_or_its_round_ends(week):
    climb, _ = week.post(week.pia, plans=["Climb", "Swim"])["plans"]
    assert "Climb" in before_the_outcome(week)
    assert not before_the_outcome(week, week.pia)
    week.gm.post(f"plans/{climb['id']}/answer/", {"note": "Easily."})
    assert [each in before_the_outcome(week) for each in ("Climb", "Swim")] == [False, True]
    week.post(week.gm, "Dusk.", outcome=True)
    assert not before_the_outcome(week)


@pytest.mark.parametrize("page", [40, 1])
def test_a_call_is_listed_until_its_result_is_out_even_in_a_later_round(week, monkeypatch, page):
    monkeypatch.setattr(reading, "PAGE", page)
    milya, post = week.ids["Milya"], week.post(week.pia)["id"]
    asked = {"characters": [milya], "traits": ["Dexterity"], "hidden_difficulty": True}
    call = week.gm.post(f"posts/{post}/calls/", asked)["id"]
    assert "Milya to roll" in before_the_outcome(week)
    week.pia.post(f"calls/{call}/actions/roll/", {"character": milya, "faces": [8, 2]})
    week.post(week.gm, "Dusk.", outcome=True)
    assert "The GM to release Milya" in before_the_outcome(week)
    assert (f"?at={post}#asked-{call}" in before_the_outcome(week)) == (page == 1)
    week.gm.post(f"calls/{call}/actions/release_rolls/")
    assert not before_the_outcome(week)


@pytest.mark.parametrize("system", ["challenges"])
def test_a_challenge_is_listed_by_its_aim(week):
    asked = {"characters": [week.ids["Tom"]], "aim": "Slip by", "skill": "Stealth", "difficulty": 7}
    week.gm.post(f"posts/{week.post(week.pia)['id']}/calls/", asked)
    assert "Slip by" in before_the_outcome(week)
