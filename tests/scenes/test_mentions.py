import pytest


def called(week, person):
    return [text for text in week.inbox(person) if "mentions" in text]


@pytest.mark.parametrize("name", ["@Otto", "@tom", "(@TOM's)"])
def test_a_member_is_called_by_their_name_or_their_characters_until_they_look(week, name):
    post = week.post(week.pia, f"Over here, {name} and @Nobody and @Milya.")
    assert post["html"].count('class="mention"') == 2
    assert called(week, week.otto) == ["Milya mentions you in The old mill"]
    assert called(week, week.pia) == called(week, week.gm) == []
    week.otto.browser.get(week.url, headers={"HX-Request": "true"})
    assert called(week, week.otto)
    week.otto.page(week.url)
    assert called(week, week.otto) == []


def test_the_gm_is_called_out_of_character_after_the_scene_has_closed(week):
    week.gm.patch(week.path, {"closed": True})
    post = week.pia.post(f"{week.path}talk/", {"text": "@GM, a question."})
    assert week.inbox(week.gm) == ["Pia mentions you in The old mill, out of character"]
    week.gm.post(f"posts/{post['id']}/read/")
    assert week.inbox(week.gm) == []


def test_a_first_name_serves_if_only_one_person_has_it(week, table):
    table.character(week.otto, "Old Tom")
    assert "mention" in week.post(week.pia, "@Old")["html"]
    table.character(week.bea, "Old Bill")
    assert "mention" not in week.post(week.pia, "@Old")["html"]
    week.post(week.pia, "@OldBill")
    assert len(called(week, week.bea)) == 1


def test_a_name_may_be_typed_with_its_spaces(week, table):
    table.character(week.otto, "Old Tom")
    table.character(week.bea, "Old Bill")
    assert "mention" not in week.post(week.pia, "@Be a friend, @Old Nick.")["html"]
    html = week.post(week.pia, "@Old Bill come here & wait")["html"]
    assert '<b class="mention">@Old Bill</b> come here &amp; wait' in html
    assert (len(called(week, week.bea)), called(week, week.otto)) == (1, [])


def test_nobody_is_told_of_what_they_cannot_read(week, table):
    spy = table.character(week.gm, "Spy", npc=True, hidden=True)
    before = week.inbox(week.otto), week.otto.page("/").count("waiting-")
    week.post(week.pia, "", asides=[{"text": "I rob @Tom, @Bea.", "to": week.bea.id}])
    week.post(week.gm, "@Tom is watched.", character=spy)
    week.gm.post(f"{table.path}scene-drafts/", {"title": "Later", "text": "@Tom"})
    assert (week.inbox(week.otto), week.otto.page("/").count("waiting-")) == before
    assert len(called(week, week.bea)) == 1


def test_a_hidden_characters_name_means_nothing_to_another_player(week, table):
    week.gm.patch(f"characters/{week.ids['Tom']}/", {"hidden": True})
    assert "mention" not in week.post(week.pia, "@Tom")["html"]
    assert called(week, week.otto) == []


@pytest.mark.parametrize("how", ["undo", "redact", "edit", "answer"])
def test_it_goes_with_its_post_or_once_it_is_answered(week, how):
    post = week.post(week.pia, "@Tom!")
    if how == "edit":
        week.pia.patch(f"posts/{post['id']}/", {"text": "Never mind."})
    elif how == "answer":
        week.post(week.otto, "Yes?")
    else:
        week.gm.post(f"events/{post['event']}/{how}/")
    assert called(week, week.otto) == []


def test_an_edit_calls_only_those_whom_it_adds_and_a_quote_calls_nobody(week):
    post = week.post(week.pia, "@Tom")
    week.otto.page(week.url)
    week.pia.patch(f"posts/{post['id']}/", {"text": "@Tom @Bill\n\n> @Ann"})
    assert [len(called(week, each)) for each in (week.otto, week.bea, week.abe)] == [0, 1, 0]


def test_a_spoiler_is_in_no_excerpt(week, table):
    week.post(week.pia, "It was ||the miller||.")
    assert "miller" not in table.log(week.otto) + str(week.search(week.otto, "was"))
