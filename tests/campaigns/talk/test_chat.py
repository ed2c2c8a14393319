def say(table, person, text, **fields):
    return person.post(f"{table.path}chat/", {"text": text, **fields})


def test_everyone_at_the_table_reads_chat(table):
    say(table, table.player, "Hello")
    assert table.log(table.spectator) == table.log(table.gm) == "Hello"


def test_a_whisper_reaches_its_two_ends_and_the_gm(table):
    say(table, table.player, "Run", whisper_to=table.other.id)
    for person in (table.gm, table.player, table.other):
        assert table.log(person) == "To Otto: Run"
    assert table.log(table.spectator) == ""


def test_a_whisper_to_someone_who_is_not_there_is_refused(table):
    body = {"text": "Run", "whisper_to": table.outsider.id}
    assert table.gm.post(f"{table.path}chat/", body, status=400)["field"] == "whisper_to"


def test_chat_stays_text_on_the_page(table):
    table.player.submit(f"{table.url}say/", {"text": "<script>alert(1)</script>"})
    page = table.gm.page(table.url)
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert" not in page


def test_a_redacted_message_leaves_the_players_log_until_that_is_undone(table):
    slip = say(table, table.gm, "The butler did it")
    table.gm.post(f"events/{slip['id']}/redact/")
    assert table.log(table.player) == ""
    assert "butler" in table.log(table.gm)
    table.undo()
    assert table.log(table.player) == "The butler did it"


def test_a_plain_form_sent_while_signed_out_hands_the_text_back(table, client):
    response = client.post(f"{table.url}say/", {"text": "A long speech"})
    assert response.status_code == 401
    assert "A long speech" in response.content.decode()


def test_a_whisper_shows_on_its_readers_sheet_and_says_that_gms_read_it(table):
    milya, tom = table.character(table.player, "Milya"), table.character(table.other, "Tom")
    say(table, table.gm, "The guide lies", whisper_to=str(table.player.user.id))
    sheet = table.player.page(f"/characters/{milya}/")
    assert "The guide lies" in sheet
    assert "which GMs read" in sheet
    for character in (milya, tom):
        assert "The guide lies" not in table.other.page(f"/characters/{character}/")
