import pytest
from django.urls import reverse


def type_in(table, person, text, status=None, **fields):
    return person.submit(reverse("say", args=[table.id]), {"text": text, **fields}, status=status)


@pytest.mark.parametrize(
    ("text", "visibility", "label"),
    [
        ("/gmroll 5d10>6f1 pick a pocket", "gm", "pick a pocket"),
        (" /GR dex + melee 7", "gm", "Dexterity + Melee"),
        ("/blindroll 2d6 # luck", "blind", "luck"),
        ("/r 1d20+5 to hit", "public", "to hit"),
        ("/roll wits", "public", "Wits"),
    ],
)
def test_a_roll_in_the_talk_box_is_rolled_for_its_audience(table, text, visibility, label):
    milya = table.character(table.player, "Milya")
    type_in(table, table.player, text)
    (roll,) = table.events(table.gm)[0]["data"]["rolls"]
    assert (roll["visibility"], roll["label"], roll["character"]) == (visibility, label, milya)
    assert (label in table.log(table.other)) == (visibility == "public")


@pytest.mark.parametrize(
    ("text", "reader"),
    [
        ("/w otto Psst", "Otto"),
        ("/w Otto Berg Psst", "Otto Berg"),
        ('/w "Otto Berg" Psst', "Otto Berg"),
        ("/whisper gm Psst", "Greta"),
    ],
)
def test_a_whisper_goes_to_the_longest_name_that_fits(table, text, reader):
    table.seat("Otto Berg", "player")
    type_in(table, table.player, text)
    assert table.log(table.gm) == f"To {reader}: Psst"
    assert table.log(table.spectator) == ""


@pytest.mark.parametrize(
    "text",
    ["/gmrol 5d10", "/r5d10", "/gmroll", "/r 5d10 t6 f1 q7", "/w Nobody Psst", "/w Otto", "/w"],
)
def test_a_command_that_cannot_be_carried_out_is_never_said(table, text):
    assert type_in(table, table.player, text, 400).json()["field"] == "text"
    assert table.log(table.gm) == ""


def test_an_open_roll_is_refused_while_the_box_is_set_to_whisper(table):
    type_in(table, table.player, "/r 2d6", 400, whisper_to=table.other.id)


@pytest.mark.parametrize("text", ["and/or", "/ 2 each", "/2 each", "!really"])
def test_other_slashes_are_talk(table, text):
    type_in(table, table.player, text)
    assert table.log(table.other) == text


def test_the_api_posts_its_text_as_given(table):
    table.player.post(f"{table.path}chat/", {"text": "/gmroll 2d6"})
    assert table.log(table.other) == "/gmroll 2d6"


@pytest.mark.parametrize("box", ["talk", "post"])
@pytest.mark.parametrize("text", ["/gmroll 2d6", "I wait.\n/w gm I lie."])
def test_a_scenes_boxes_refuse_commands(table, box, text):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    url = reverse(box, args=[scene])
    assert table.player.submit(url, {"text": text}, status=400).json()["field"] == "text"
