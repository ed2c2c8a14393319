"""Posting without JavaScript."""

import pytest
from django.urls import reverse

from tests.scenes.week import OPENING

pytestmark = pytest.mark.slow

SPEECH = {"text": "A long speech", "_plans_text": "Then run", "_aside_text": "I am bluffing"}


def test_a_plain_form_posts_text_a_roll_and_plans_and_goes_to_the_post(week):
    form = {**SPEECH, "roll.typed": "dex 8", "roll.modifier": "0", "roll.faces": "8 7"}
    response = week.pia.browser.post(f"{week.url}post/", form)
    _, post, aside = week.posts(week.pia)
    assert response["Location"].endswith(f"#post-{post['id']}")
    assert (post["roll"]["successes"], post["plans"][0]["text"]) == (1, "Then run")
    assert (aside["text"], aside["private"]) == ("I am bluffing", True)


@pytest.mark.parametrize("status", [400, 401, 409])
def test_a_refused_form_hands_back_all_that_was_written(week, status):
    if status == 401:
        week.pia.browser.logout()
    if status == 409:
        week.gm.patch(week.path, {"closed": True})
    response = week.pia.browser.post(f"{week.url}post/", {**SPEECH, "roll.typed": "5d1O"})
    assert response.status_code == status
    assert all(text in response.content.decode() for text in SPEECH.values())
    assert week.texts(week.gm) == [OPENING]


def test_a_line_break_counts_once_towards_the_limit(week):
    week.pia.submit(f"{week.url}post/", {"text": "a\r\n" * 24_999 + "ab"})
    assert len(week.texts(week.pia)[-1]) == 50_000


def test_a_tool_has_a_page_of_its_own(week):
    post = f"/posts/{week.post(week.pia, 'Frist')['id']}/"
    assert "Frist</textarea>" in week.pia.page(f"{post}tool/?tool=edit")
    week.pia.page(f"{post}tool/?tool=rewrite", status=409)
    assert week.pia.browser.post(f"{post}edit/", {"text": "First"}).status_code == 303
    assert week.texts(week.otto)[-1] == "First"


def test_a_roll_is_previewed_only_for_those_who_play_the_character(week, table):
    query = f"?character={week.ids['Milya']}&roll.typed=stealth 8"
    assert "30%" in week.pia.page(f"{table.url}scenes/preview/roll/{query}")
    for route in ("preview/roll", "traits"):
        week.otto.page(f"{table.url}scenes/{route}/{query}", status=403)


@pytest.mark.parametrize(
    ("typed", "label", "against"),
    [("str 9", "Strength", "difficulty 9"), ("str", "Strength", "difficulty 8"), ("d6", "d6", "")],
)
def test_a_typed_roll_overrules_what_its_form_opened_with(week, typed, label, against):
    post = week.post(week.pia, roll={"typed": "dex 8"})
    opened = {"_opened": '{"traits": ["Dexterity"], "difficulty": 8}'}
    form = {"roll.traits[]": "Dexterity", "roll.difficulty": "8", "roll.typed": typed}
    week.gm.submit(f"/posts/{post['id']}/supersede/", form | opened)
    roll = week.posts(week.gm)[-1]["roll"]
    assert (roll["label"], roll["against"]) == (label, against)


def test_a_roll_of_no_system_is_superseded_from_its_notation(week):
    post = week.post(week.pia, roll={"typed": "2d6+1"})
    assert 'value="2d6+1"' in week.gm.page(f"/posts/{post['id']}/tool/?tool=supersede")


def test_a_new_post_makes_its_inline_rolls_and_an_edit_makes_none(table, server_rolls):
    table.character(table.player, "Milya")
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    server_rolls("3 4  7  55")
    text = "I throw [[2d6]], look [[/r wits]] and lie [[/gmroll d100]] at [[The inn]]."
    table.player.submit(reverse("post", args=[scene]), {"text": text})
    post = table.other.get(f"scenes/{scene}/posts/")["results"][-1]
    assert post["text"] == "I throw `2d6`, look `wits` and lie … at [[The inn]]."
    assert [roll["faces"] for roll in post["rolls"]] == [[3, 4], [7]]
    table.player.submit(reverse("edit-post", args=[post["id"]]), {"text": "Again: [[2d6]]"})
    assert table.campaign.rolls.count() == 3
