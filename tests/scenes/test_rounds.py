"""Who is awaited, deadlines, passing names, damage, and an outcome that is taken back."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from campaigns.access.viewers import viewers_of
from campaigns.inbox import waiting_on
from campaigns.models import Event
from tests.transfer.files import download, imported

START = datetime(2031, 3, 27, 18, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    def set_to(hours):
        monkeypatch.setattr(timezone, "now", lambda: START + timedelta(hours=hours))

    set_to(0)
    return set_to


def due_in(week, hours, **options):
    deadline = (START + timedelta(hours=hours)).isoformat()
    return week.gm.patch(week.path, {"deadline": deadline}, **options)


def keys(person):
    """Mail and pushes go out once for each."""
    return {each.key for each in waiting_on(viewers_of(person.user))}


def test_the_home_page_and_the_list_name_who_is_awaited(week, table):
    week.post(week.pia)
    week.post(week.otto)
    for url in ("/", f"{table.url}scenes/"):
        assert "2 of 4 have posted · waiting for Bill and Ann" in week.gm.page(url)
    week.post(week.bea)
    week.post(week.abe)
    assert "waiting for the GM" in week.pia.page("/")


@pytest.mark.parametrize(("hours", "reminded_at"), [(72, 48), (10, 5)])
def test_those_who_are_awaited_get_one_reminder_and_then_the_gm_is_told(
    week, clock, hours, reminded_at
):
    week.post(week.pia)
    first = keys(week.otto)
    due_in(week, hours)
    clock(reminded_at - 0.1)
    assert keys(week.otto) == first
    clock(reminded_at)
    reminded = keys(week.otto)
    assert len(reminded - first) == 1
    assert week.inbox(week.otto)[1].startswith("Reminder: post in round 1 of The old mill, due ")
    assert week.inbox(week.pia) == week.inbox(week.gm) == []

    before = week.posts(week.gm)
    clock(hours)
    assert keys(week.otto) == reminded
    assert week.inbox(week.gm) == [
        "The deadline for round 1 of The old mill has passed. Yet to post: Tom, Bill and Ann."
    ]
    assert (week.posts(week.gm), week.gm.get(week.path)["overdue"]) == (before, True)
    assert week.post(week.otto)["written_for"] is None
    assert week.inbox(week.otto) == []
    week.post(week.gm, outcome=True)
    assert (week.inbox(week.gm), week.gm.get(week.path)["deadline"]) == ([], None)


def test_it_is_typed_and_shown_in_each_persons_own_zone(week, clock):
    week.pia.patch("me/", {"zone": "Asia/Tokyo"})
    form = {"_deadline": "2031-03-29T20:00", "_zone": "Europe/Paris"}
    week.gm.submit(f"{week.url}change/", form)
    assert week.gm.get(week.path)["deadline"] == "2031-03-29T19:00:00Z"
    assert "Sun 30 Mar, 04:00 JST" in week.pia.page(week.url)
    assert "due Sun 30 Mar, 04:00 JST" in week.inbox(week.pia)[0]
    skipped = week.gm.submit(f"{week.url}change/", form | {"_deadline": "2031-03-30T02:30"}, 400)
    assert "clocks change" in skipped.text
    week.gm.submit(f"{week.url}change/", form | {"_no_deadline": "true"})
    assert week.gm.get(week.path)["deadline"] is None


def test_a_deadline_lies_ahead_and_names_its_zone(week, clock):
    assert "has passed" in due_in(week, -1, status=400)["detail"]
    assert "366 days" in due_in(week, 9000, status=400)["detail"]
    week.gm.patch(week.path, {"deadline": "2031-04-01T10:00:00"}, status=400)
    week.pia.patch(week.path, {"deadline": None}, status=403)


def test_it_comes_back_with_its_round_in_an_imported_copy_too(week, table, clock):
    deadline = due_in(week, 30)["deadline"]
    assert week.gm.patch(week.path, {"title": "The mill"})["deadline"] == deadline
    week.post(week.gm, outcome=True)
    copy = imported(table.gm, download(table.gm, table.path))
    for path in (table.path, copy):
        week.gm.post(f"events/{week.gm.get(f'{path}events/')['results'][0]['id']}/undo/")
        assert week.gm.get(f"{path}scenes/")["results"][0]["deadline"] == deadline


def test_a_draft_that_answered_an_undone_outcome_can_still_be_posted(week, table):
    week.post(week.pia, round=2, status=400)
    week.post(week.gm, outcome=True)
    table.undo()
    post = week.post(week.pia, round=2)
    assert (post["round"], post["written_for"]) == (1, None)
    week.post(week.pia, round=3, status=400)


def test_the_gm_posts_under_a_passing_name(week, table):
    post = week.post(week.gm, "No.", speaker="A  drover", roll={"typed": "2d6"})
    assert (post["speaker"], post["author"], post["character"]) == ("A drover", "Greta", None)
    assert week.gm.get(week.path)["posted"] == 0
    week.post(week.pia, speaker="A drover", status=403)
    week.post(week.gm, speaker="A drover", outcome=True, status=400)
    week.post(week.gm, speaker="A drover", character=week.ids["Tom"], status=400)


def test_an_npc_in_sight_answers_to_its_name_and_a_hidden_one_signs_only_an_aside(week, table):
    miller = table.character(week.gm, "Miller", npc=True)
    table.character(week.gm, "Spy", npc=True, hidden=True)
    assert week.post(week.gm, speaker="miller")["character"] == miller
    assert "Spy is hidden" in week.post(week.gm, speaker="spy", status=409)["detail"]
    post = week.post(week.gm, "", speaker="spy", asides=[{"text": "Psst.", "to": week.pia.id}])
    assert (post["character"], post["speaker"], post["private"]) == (None, "spy", True)


def test_the_cast_has_tracks_for_those_who_may_see_them(week, table):
    miller = table.character(week.gm, "Miller", npc=True)
    week.post(week.gm, character=miller)

    def tracks(person, who):
        row = person.page(week.url).partition(f'id="participant-{who}"')[2].partition("</div>")[0]
        return bool(row), "Wounds" in row

    assert tracks(week.pia, week.ids["Tom"]) == tracks(week.gm, miller) == (True, True)
    assert tracks(week.pia, miller) == (True, False)


@pytest.mark.parametrize("system", ["unknown"])
def test_damage_is_offered_only_for_those_who_are_still_in_the_story(week, table):
    def offered():
        return [each.partition('"')[0] for each in week.gm.page(week.url).split("Damage to ")[1:]]

    foes = [{"name": "Rat", "stat_block": {}}]
    fight = week.gm.post(f"{table.path}encounters/", {"party": True, "foes": foes})["id"]
    assert offered() == ["Milya", "Tom", "Bill", "Ann", "Rat"]
    week.gm.post(f"encounters/{fight}/actions/close/")
    week.gm.patch(week.path, {"elsewhere": [week.ids["Ann"]]})
    week.gm.patch(f"characters/{week.ids['Tom']}/", {"sheet": {"attributes": {"constitution": 0}}})
    assert week.gm.get(f"characters/{week.ids['Tom']}/")["status"]["condition"] == "Dead"
    assert offered() == ["Milya", "Bill"]


@pytest.mark.parametrize(
    ("ends_at", "missing"),
    [
        (4, "Yet to post: Milya, Tom, Bill and Ann."),
        (9, "Yet to post: Tom, Bill and Ann. Excused by a fight: Milya."),
        (11, "Yet to post: Tom, Bill and Ann. Excused by a fight: Milya."),
        (None, "Yet to post: Tom, Bill and Ann. Excused by a fight: Milya."),
    ],
)
def test_a_fight_that_outlasts_the_reminder_excuses_those_in_it(week, clock, ends_at, missing):
    post = week.post(week.gm, "It lurches out.")
    fight = week.gm.post(f"posts/{post['id']}/encounters/", {"characters": [week.ids["Milya"]]})
    due_in(week, 10)
    assert "except from those in the fight" in week.pia.page(week.url)
    if ends_at:
        clock(ends_at)
        ended = week.gm.post(f"encounters/{fight['id']}/actions/end/")
        Event.objects.filter(id=ended["event"]).update(at=START + timedelta(hours=ends_at))
    clock(12)
    assert f"The deadline for round 1 of The old mill has passed. {missing}" in week.inbox(week.gm)
