import pytest

from tests.campaigns.log.reading import at, rows, say


def headings(table, person):
    return [text for sort, text in rows(person, table.url) if sort == "evening"]


def evenings(table, person, query=""):
    return person.get(f"{table.path}evenings/?{query}")


def test_a_long_silence_begins_a_new_evening_and_midnight_does_not(table):
    first = say(table, "We set out", 0)
    say(table, "Still walking", 5.5)
    table.gm.post(f"{table.path}rolls/", {"dice": 1})
    at(table, 6)
    second = say(table, "A week on", 7 * 24 + 6)
    assert headings(table, table.player) == ["Wednesday 12 March 2025", "Tuesday 4 March 2025"]
    listed = evenings(table, table.player)["results"]
    assert [(each["id"], each["dice"]) for each in listed] == [(second, False), (first, True)]
    assert (listed[1]["began"], listed[1]["until"]) == (
        "2025-03-04T19:00:00Z",
        "2025-03-05T01:00:00Z",
    )
    assert [len(table.events(table.player, f"evening={each}")) for each in (first, second)] == [
        3,
        1,
    ]
    assert f"?evening={first}" in table.player.page(f"{table.url}evenings/")


def test_a_secret_neither_joins_nor_begins_an_evening_for_those_who_cannot_read_it(table):
    say(table, "Morning", -10)
    secret = say(table, "Psst", -5, whisper_to=table.other.id)
    say(table, "Evening", 0)
    say(table, "Psst again", 48, whisper_to=table.other.id)
    assert headings(table, table.other) == ["Thursday 6 March 2025", "Tuesday 4 March 2025"]
    seen = headings(table, table.player), evenings(table, table.player)
    assert seen[0] == ["Later on Tuesday 4 March 2025", "Tuesday 4 March 2025"]
    refused = table.player.get(f"{table.path}events/?evening={secret}", status=400)
    assert refused["field"] == "evening"
    table.campaign.events.filter(kind="whisper").delete()
    assert (headings(table, table.player), evenings(table, table.player)) == seen


def test_evenings_come_in_pages_and_bookkeeping_alone_makes_none(table):
    said = [say(table, "Hello", 24 * day) for day in range(3)]
    table.character(table.player, "Milya")
    page = evenings(table, table.gm, "limit=2")
    rest = table.gm.get(page["next"])
    assert [each["id"] for each in page["results"] + rest["results"]] == said[::-1]
    assert rest["next"] is None
    assert table.gm.get(f"{table.path}evenings/?cursor=x", status=400)["field"] == "cursor"


def test_bookkeeping_folds_to_one_line_once_it_is_no_longer_the_newest(table):
    say(table, "Rain")
    milya = table.character(table.player, "Milya")
    table.player.patch(f"characters/{milya}/", {"name": "Mila"})
    assert [sort for sort, _ in rows(table.gm, table.url)] == ["evening", "card", "fold", "card"]
    say(table, "Thunder")
    _, thunder, fold, rain = rows(table.gm, table.url)
    assert ("Thunder" in thunder[1], "Rain" in rain[1]) == (True, True)
    assert fold[0] == "fold"
    assert fold[1].startswith("2 changes")


def test_much_bookkeeping_does_not_push_the_story_off_the_page(table):
    say(table, "Rain")
    for number in range(32):
        table.gm.patch(table.path, {"name": f"Road {number}"})
    assert "Rain" in rows(table.player, table.url)[-1][1]


def test_initiative_folds_but_not_for_someone_who_can_still_spend_luck_on_it(table, server_rolls):
    milya = table.character(table.player, "Milya", {"luck": {"permanent": 2}})
    table.character(table.other, "Tom")
    fight = table.gm.post(f"{table.path}encounters/", {"party": True})["id"]
    server_rolls("9")
    table.gm.post(f"encounters/{fight}/actions/initiative/", {"faces": {milya: [1]}})
    say(table, "Roll on")
    for url in (table.url, f"/encounters/{fight}/"):
        assert ("fold", "Turn 1: initiative Milya: Botch · Tom: Tick 1") in rows(table.other, url)
        assert [s for s, text in rows(table.player, url) if "initiative" in text] == ["card"]


@pytest.mark.parametrize(
    ("show", "kinds"),
    [("story", ["chat"]), ("dice", ["luck", "roll"]), ("bookkeeping", ["character"])],
)
def test_the_log_filters_by_sort_on_the_page_as_in_the_api(table, show, kinds):
    milya = table.character(table.player, "Milya", {"luck": {"permanent": 2}})
    say(table, "Rain")
    roll = table.player.post(f"characters/{milya}/rolls/", {"traits": ["Wits"], "faces": [1]})
    table.player.post(f"rolls/{roll['id']}/luck/")
    assert [each["kind"] for each in table.events(table.other, f"show={show}")] == kinds
    assert [sort for sort, _ in rows(table.other, f"{table.url}?show={show}")] == [
        "evening",
        "card",
    ]
    assert f'<option value="{show}" selected>' in table.other.page(f"{table.url}?show={show}")


def test_the_filter_offers_only_characters_in_sight_and_opens_with_its_choice(table):
    milya = table.character(table.player, "Milya")
    table.character(table.gm, "Spy", npc=True, hidden=True)
    say(table, "Rain")
    page = table.other.page(f"{table.url}?character={milya}&show=")
    assert f'<option value="{milya}" selected>' in page
    assert ("Spy" in page, "Rain" in page) == (False, False)


def test_a_folded_line_says_when_only_gms_read_it(table):
    table.character(table.player, "Milya")
    say(table, "Hello")
    table.character(table.gm, "Spy", npc=True, hidden=True)
    say(table, "Welcome")
    folds = [text for sort, text in rows(table.gm, table.url) if sort == "fold"]
    assert [("Spy" in each, "GM only" in each) for each in folds] == [(1, 1), (0, 0)]


def test_an_evening_that_begins_after_midnight_has_the_date_of_its_cards(table):
    say(table, "Who is still up?", 5.5)
    assert headings(table, table.player) == ["Wednesday 5 March 2025"]
    assert "Wednesday 5 March 2025" in table.player.page(f"{table.url}evenings/")
