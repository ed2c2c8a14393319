import pytest

SHEET = {"attributes": {"dexterity": 3}, "abilities": {"Melee": 2}, "willpower": {"permanent": 2}}


@pytest.fixture
def milya(table):
    return table.character(table.player, "Milya", SHEET)


def type_in(table, person, text, status=None, route="", **fields):
    return person.post(f"{table.path}rolls/typed/{route}", {"text": text, **fields}, status=status)


def willpower(table, character):
    return table.gm.get(f"characters/{character}/")["sheet"]["willpower"]["temporary"]


def test_a_typed_pool_rolls_from_the_sheet_and_can_be_undone(table, milya, server_rolls):
    before = willpower(table, milya)
    server_rolls("7 8 6 2 3")
    roll = type_in(table, table.player, "dex + melee 7 wp", 201, character=milya)
    assert (roll["dice"], roll["successes"], willpower(table, milya)) == (5, 3, before - 1)
    table.undo()
    assert willpower(table, milya) == before


def test_a_preview_says_what_was_understood_and_rolls_nothing(table, milya):
    events = table.events(table.gm)
    read = type_in(table, table.player, "dex + mel 7", route="preview/", character=milya)
    assert read["sentence"] == "Storyteller: Dexterity 3 + Melee 2, difficulty 7."
    assert read["request"] == {"traits": ["Dexterity", "Melee"], "difficulty": 7}
    assert table.events(table.gm) == events


def test_a_plain_roll_needs_no_character(table):
    roll = type_in(table, table.player, "2d6+1 # weather", faces=[3, 4])
    assert (roll["rating"], roll["typed"]) == (8, True)
    assert "Pia rolls weather" in table.log(table.spectator)


def test_dice_counted_as_written_take_no_luck_and_are_not_the_roll_to_repeat(table, milya):
    roll = type_in(table, table.player, "2d6>4f1", character=milya, faces=[1, 5])
    assert roll["amendments"] == []
    table.player.post(f"rolls/{roll['id']}/luck/", status=409)
    table.player.post(f"characters/{milya}/rolls/again/", status=409)


def test_a_blind_plain_roll_shows_only_to_the_gm(table, server_rolls):
    server_rolls("73")
    roll = type_in(table, table.player, "d100", visibility="blind")
    assert not {"faces", "rating", "verdict"} & {key for key, value in roll.items() if value}
    assert "Total 73" in table.log(table.gm)
    assert "73" not in table.log(table.player) + table.log(table.other)


def test_luck_cannot_be_ordered_ahead_on_a_blind_roll(table, milya):
    body = {"dice": 3, "luck": 1, "visibility": "blind"}
    assert table.player.post(f"characters/{milya}/rolls/", body, status=400)["field"] == "luck"


@pytest.mark.parametrize("route", ["", "preview/"])
def test_only_those_who_play_a_character_type_for_it(table, milya, route):
    assassin = table.character(table.gm, "Assassin", npc=True, hidden=True)
    type_in(table, table.other, "dex", 403, route, character=milya)
    type_in(table, table.player, "dex", 404, route, character=assassin)
    type_in(table, table.spectator, "d6", 403, route)
    type_in(table, table.outsider, "d6", 404, route)


def test_the_box_lists_only_the_viewers_own_characters(table, milya):
    table.character(table.gm, "Assassin", npc=True, hidden=True)
    assert "Roll as Milya" in table.player.page(table.url)
    assert "Roll as Milya" not in table.other.page(table.url)
    assert "Assassin" not in table.player.page(table.url)


def test_the_tables_bans_hold_for_plain_rolls(table):
    type_in(table, table.player, "5", 403, hidden_difficulty=True)
    type_in(table, table.gm, "d6", 400, hidden_difficulty=True)
    type_in(table, table.player, "d6", 400, faces=[6], visibility="blind")
    table.gm.patch(table.path, {"players_type_dice": False})
    type_in(table, table.player, "d6", 403, faces=[6])


@pytest.mark.parametrize(
    ("text", "words"), [("5d1O", "“O” (character 4)"), ("dex", "Roll as a character")]
)
def test_what_is_not_understood_rolls_nothing(table, text, words):
    problem = type_in(table, table.player, text, 400)
    assert (problem["field"], words in problem["detail"]) == ("text", True)
    assert table.events(table.gm) == []


def test_typed_text_stays_text_when_it_is_pointed_at(table):
    page = table.player.page(f"{table.url}typed-roll/reading/?text=5d10<script>")
    assert "5d10<mark>&lt;</mark>script&gt;" in page


@pytest.mark.parametrize(
    ("text", "chosen", "seen_by"),
    [("/gr dex", "public", "gm"), ("/br 2d6", "gm", "blind"), ("/r 2d6", "gm", "gm")],
)
def test_of_a_command_and_a_choice_the_more_secret_holds(table, milya, text, chosen, seen_by):
    before = table.log(table.other)
    roll = type_in(table, table.player, text, character=milya, visibility=chosen)
    assert (roll["visibility"], table.log(table.other)) == (seen_by, before)


@pytest.mark.parametrize("text", ["/gmroll dex + melee", "/gmroll 2d6"])
def test_a_command_keeps_a_posts_roll_secret_too(table, milya, text):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    post = {"text": "I wade in.", "character": milya, "roll": {"typed": text}}
    table.player.post(f"scenes/{scene}/posts/", post)
    assert table.campaign.rolls.get().visibility == "gm"
