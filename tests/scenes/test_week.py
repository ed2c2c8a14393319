import pytest

from tests.scenes.week import OPENING, Week

pytestmark = pytest.mark.slow

# A typed roll and its dice, other dice for it, the chance that it succeeds, and some damage.
PLAY = {
    "storyteller": ("dex + stealth 7", [8, 9, 2], [2, 3, 4], 0.652, {"levels": 2}),
    "unknown": ("dex + stealth", [8, 7, 2], [2, 3, 4], 1 - 0.7**3, {"damage": 2}),
    "challenges": ("stealth vs 7 boost", [4], [2], 0.5, {"label": "A sprain"}),
}


@pytest.mark.parametrize("system", PLAY)
def test_a_week_by_post(table, system):
    typed, lucky, unlucky, chance, harm = PLAY[system]
    week = Week(table)
    gm, pia, otto = week.gm, week.pia, week.otto
    week.open(asides=[{"text": "You know that smell.", "to": pia.id}])
    assert week.texts(pia) == [OPENING, "You know that smell."]
    assert [post["html"] for post in week.posts(otto)] == [
        "<p>The <strong>mill</strong> is dark.</p>\n"
    ]
    assert week.inbox(otto) == [
        "The old mill, round 1 · post as Tom · 0 of 4 have posted · 1 unread"
    ]

    toms = week.post(otto, "I try the window.")
    roll = {"typed": typed, "faces": lucky}
    milyas = week.post(pia, "I creep in.", roll=roll, plans=["Climb the wheel", "Run"])
    assert (milyas["speaker"], milyas["roll"]["outcome"]) == ("Milya", "success")
    edited = pia.patch(f"posts/{milyas['id']}/", {"text": "I creep in, barefoot."})
    assert (edited["edited"], edited["first_text"]) == (True, "I creep in.")
    assert edited["roll"] == milyas["roll"]
    assert edited["roll"]["faces"] == lucky

    gm.post(f"posts/{toms['id']}/roll/", roll)
    gm.post(f"posts/{toms['id']}/supersede/", {"typed": typed, "faces": unlucky})
    seen = pia.get(f"posts/{toms['id']}/")
    assert [each["faces"] for each in (*seen["superseded"], seen["roll"])] == [lucky, unlucky]

    for plan, odds in zip(milyas["plans"], ("figure", "words"), strict=True):
        gm.post(f"plans/{plan['id']}/answer/", {"roll": {"typed": typed}, "odds": odds})
    figure, words = (plan["answer"] for plan in pia.get(f"posts/{milyas['id']}/")["plans"])
    assert figure["chance"] == pytest.approx(chance)
    band = "likely" if chance > 0.6 else "about even"
    assert words["likelihood"] == ("within reach" if "boost" in typed else band)
    assert not {"chance", "chances", "against"} & words.keys()

    week.post(week.bea)
    assert (week.inbox(pia), week.inbox(gm)) == ([], [])
    assert "3 of 4 have posted" in pia.page("/")
    gm.post(f"{week.path}nudge/", {})
    assert "the GM nudges you · 3 of 4 have posted" in week.inbox(week.abe)[0]
    absent = week.post(gm, "Ann holds the horses.", character=week.ids["Ann"])
    assert (absent["speaker"], absent["author"]) == ("Ann", "Greta")
    assert "post the outcome · 4 of 4 have posted" in week.inbox(gm)[0]

    otto.post(f"{week.path}talk/", {"text": "Away on Friday."})
    tom = f"characters/{week.ids['Tom']}/"
    unhurt = otto.get(tom)["sheet"]
    harms = [{"character": week.ids["Tom"], **harm}]
    outcome = week.post(gm, "The sash falls.", outcome=True, harm=harms)
    assert "Tom" in outcome["harm"][0]
    assert otto.get(tom)["sheet"] != unhurt
    assert week.inbox(pia)[0].startswith("The old mill, round 2 · post as Milya · 0 of 4")
    assert "Away on Friday." not in week.texts(pia)
    assert week.texts(pia, "talk=true") == ["Away on Friday."]
    kinds = [week.search(pia, word)[0]["kind"] for word in ("friday", "wheel", "sash", "smell")]
    assert kinds == ["talk", "action", "outcome", "aside"]
    for person in (gm, pia, table.spectator):
        assert "The sash falls." in person.page(week.url)

    table.undo()
    assert (otto.get(tom)["sheet"], otto.get(week.path)["round"]) == (unhurt, 1)
