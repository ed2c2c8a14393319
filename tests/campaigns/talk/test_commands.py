import pytest
from django.urls import reverse

from tests.campaigns.pictures.files import added, embedded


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
        ("\\gr wits", "gm", "Wits"),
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
        ("\\w gm Psst", "Greta"),
        ("/w old tom Psst", "Otto"),
        ("/w bart Psst", "Bart Quill"),
        ("/w ysolde Psst", "Otto"),
    ],
)
def test_a_whisper_goes_to_the_longest_name_that_fits(table, text, reader):
    table.seat("Otto Berg", "player")
    table.seat("Bart Quill", "player")
    table.character(table.other, "Old Tom")
    table.character(table.other, "Ysolde, Third of her Name")
    type_in(table, table.player, text)
    assert table.events(table.gm)[0]["text"] == f"To {reader}: Psst"
    assert "Psst" not in table.log(table.spectator)


@pytest.mark.parametrize(
    "text",
    [
        "/gmrol 5d10",
        "/r5d10",
        "/gmroll",
        "/r 5d10 t6 f1 q7",
        "/w Nobody Psst",
        "/w Otto",
        "/w",
        "/w Otto /r 2d6",
    ],
)
def test_a_command_that_cannot_be_carried_out_is_never_said(table, text):
    assert type_in(table, table.player, text, 400).json()["field"] == "text"
    assert table.log(table.gm) == ""


@pytest.mark.parametrize("name", ["Twin", "Spy"])
def test_a_whisper_is_refused_for_a_name_that_means_no_one_player(table, name):
    table.character(table.player, "Twin")
    table.character(table.other, "Twin")
    table.character(table.gm, "Spy", npc=True, hidden=True)
    type_in(table, table.player, f"/w {name} Psst", 400)
    assert "Psst" not in table.log(table.gm)


@pytest.mark.parametrize(
    ("text", "said"), [("/me bows", "_bows_"), ("/EM waves", "_waves_"), ("/ooc brb", "brb")]
)
def test_an_emote_or_an_aside_is_said_to_whoever_the_box_is_set_to(table, text, said):
    type_in(table, table.player, text, whisper_to=table.other.id)
    assert table.log(table.other) == f"To Otto: {said}"
    assert table.log(table.spectator) == ""


@pytest.mark.parametrize("text", ["/me", "/ooc /w gm Psst", "/me nods\n/w gm Psst"])
def test_an_emote_holds_words_and_no_command(table, text):
    type_in(table, table.player, text, 400)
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


def test_a_gm_block_is_refused_wherever_it_would_hide_nothing(table):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    milya, text = table.character(table.player, "Milya"), "Fog.\n:::GM\nThe mule spies\n:::"
    for url, form in (
        (reverse("say", args=[table.id]), {"text": text}),
        (reverse("post", args=[scene]), {"text": text}),
        (reverse("talk", args=[scene]), {"text": text}),
        (f"/characters/{milya}/set/", {"_path": '["notes"]', "value": text}),
    ):
        assert "only in a journal page" in table.gm.submit(url, form, status=400).json()["detail"]
    table.gm.submit(reverse("edit-character", args=[milya]), {"gm_notes": text})
    assert "spies" not in table.log(table.player) + table.player.page(f"/characters/{milya}/")


@pytest.mark.parametrize("box", ["talk", "post"])
@pytest.mark.parametrize("text", ["/gmroll 2d6", "I wait.\n/w gm I lie."])
def test_a_scenes_boxes_refuse_commands(table, box, text):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    url = reverse(box, args=[scene])
    assert table.player.submit(url, {"text": text}, status=400).json()["field"] == "text"


def rolls_seen(table, person):
    return [roll for event in table.events(person) for roll in event["data"]["rolls"]]


def test_inline_rolls_are_made_with_the_talk_and_links_and_code_are_not(table, server_rolls):
    table.character(table.player, "Milya")
    server_rolls("3 4  7")
    type_in(table, table.player, "For [[2d6+1]], with [[/r wits]], at [[The inn]]: `[[d6]]`")
    (event, *_) = table.events(table.other)
    assert event["text"].splitlines()[0] == "For **8**, with `Wits`, at [[The inn]]: `[[d6]]`"
    assert [roll["faces"] for roll in event["data"]["rolls"]] == [[3, 4], [7]]
    assert event["data"]["rolls"][0]["rating_terms"][-1]["label"] == "Modifier"
    table.gm.post(f"events/{event['id']}/undo/")
    assert all(roll["undone"] for roll in rolls_seen(table, table.gm))


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("I try [[/gmroll 1d100+500]]", {}),
        ("I try [[1d100+500]]", {"roll.visibility": "blind"}),
        ("/w gm I try [[1d100+500]]", {}),
    ],
)
def test_a_secret_inline_roll_leaves_nothing_in_the_talk(table, server_rolls, text, fields):
    server_rolls("77")
    type_in(table, table.player, text, **fields)
    assert "577" in table.log(table.gm)
    assert not any(each in table.log(table.other) for each in ("577", "500"))
    assert rolls_seen(table, table.other) == []


def test_a_hidden_npcs_inline_roll_tells_the_table_nothing(table, server_rolls):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    server_rolls("77")
    type_in(table, table.gm, "Rain. [[1d100+500]]", **{"roll.character": spy})
    assert table.log(table.player) == "Rain. …"


@pytest.mark.parametrize(
    ("text", "cause"), [("[[2d6]] and [[2d6+]]", "In [[2d6+]]"), ("[[d6]]" * 11, "at most 10")]
)
def test_a_faulty_inline_roll_sends_nothing(table, text, cause):
    assert cause in type_in(table, table.player, text, 400).json()["detail"]
    assert table.log(table.gm) == ""


def test_the_api_rolls_inline_only_when_asked(table):
    say = f"{table.path}chat/"
    assert table.player.post(say, {"text": "[[2d6]]"})["data"]["rolls"] == []
    assert table.player.post(say, {"text": "[[2d6]]", "inline_rolls": True})["data"]["rolls"]


def test_a_player_talks_and_whispers_as_their_own_character_and_as_no_other(table):
    milya = table.character(table.player, "Milya")
    table.character(table.other, "Tom")
    type_in(table, table.player, "Halt!", character=milya)
    type_in(table, table.player, "/w otto Psst", character=milya)
    type_in(table, table.player, "/ooc Back soon", character=milya)
    type_in(table, table.player, "/as milya: Who goes there?", character="")
    type_in(table, table.player, "/as Tom: I yield.", status=403)
    assert [event["text"] for event in table.events(table.other)[3::-1]] == [
        "Milya: Halt!",
        "Milya: To Otto: Psst",
        "Back soon",
        "Milya: Who goes there?",
    ]


def test_a_picture_that_was_picked_before_a_whisper_goes_with_it(table):
    picture = embedded(added(table, table.player))
    type_in(table, table.player, f"{picture}\n{picture} /w gm Psst")
    assert table.events(table.gm)[0]["text"] == f"To Greta: Psst\n{picture}\n{picture}"
    assert table.events(table.other) == []
    type_in(table, table.player, f"{picture}\n/gmroll 2d6", status=400)


@pytest.mark.parametrize("system", ["challenges"])
def test_the_reading_warns_that_a_boost_needs_a_character(table):
    url = reverse("typed-reading", args=[table.campaign.id])
    assert "belong to a character" in table.gm.page(f"{url}?text=5+vs+7+boost")
    assert "belong to a character" not in table.gm.page(f"{url}?text=5+vs+7")
