"""What no database can store, or no number can be, is a 400 wherever it is sent."""

import pytest

TEXTS = [r'"a\u0000b"', r'"\ud800"', r'"\udfff\ud800"']
NUMBERS = ["NaN", "Infinity", "-Infinity", "1e999", "1.5", str(2**63), str(-(2**63)), "9" * 5000]


@pytest.fixture
def send(table):
    hero = table.character(table.player, "Milya", {"attributes": {"dexterity": 3}})
    log = table.events(table.gm)

    def send(method, path, body):
        url = f"/api/v1/{path}".replace("HERE/", table.path).replace("HERO", hero)
        answer = table.gm.api.generic(method, url, body, "application/json")
        assert answer.status_code == 400, (path, body[:80])
        assert answer.json()["detail"]

    yield send
    assert table.events(table.gm) == log


@pytest.mark.parametrize("text", TEXTS)
def test_a_nul_or_a_lone_surrogate_in_json(send, text):
    send("POST", "campaigns/", f'{{"name": {text}, "system": "storyteller"}}')
    send("POST", "HERE/chat/", f'{{"text": {text}}}')
    send("POST", "HERE/chat/", f'{{{text}: "Hello"}}')
    send("PATCH", "me/", f'{{"name": {text}}}')
    send("PATCH", "characters/HERO/", f'{{"sheet": {{"abilities": {{{text}: 1}}}}}}')
    send("POST", "characters/HERO/rolls/", f'{{"traits": [{text}]}}')


@pytest.mark.parametrize("number", NUMBERS, ids=lambda number: number[:20])
def test_a_number_that_is_none_or_is_huge(send, number):
    send("POST", "systems/storyteller/odds/", f'{{"dice": 3, "difficulty": {number}}}')
    send("POST", "systems/challenges/odds/", f'{{"skill": {number}, "difficulty": 7}}')
    send("POST", "HERE/invites/", f'{{"days": {number}}}')
    send("PATCH", "characters/HERO/", f'{{"sheet": {{"faith": {number}}}}}')
    send("POST", "characters/HERO/rolls/", f'{{"traits": ["Dexterity"], "modifier": {number}}}')
    send("POST", "HERE/encounters/", f'{{"foes": [{{"name": "Goblin", "count": {number}}}]}}')
    send("GET", f"HERE/events/?limit={number}", "")


def test_bytes_that_are_no_text_and_a_nul_in_the_address(send):
    send("POST", "HERE/chat/", b'{"text": "\xff\xfe"}')
    send("POST", "HERE/chat/", b'{"text": "\xed\xa0\x80"}')
    send("GET", "HERE/events/?cursor=%00", "")
    send("GET", "systems/a%00b/", "")


def test_a_nul_in_a_form(table, client):
    table.player.submit(f"{table.url}say/", {"text": "a\0b"}, status=400)
    for form in ({"username": "a\0b", "password": "x"}, {"username": "Pia", "password": "\0"}):
        assert "Null characters are not allowed" in client.post("/sign-in/", form).text


def test_a_wrong_password_is_counted_whatever_its_request_holds(table, client):
    form = {"username": "Pia", "password": "wrong", "extra": "a\0b"}
    assert "don&#x27;t match" in client.post("/sign-in/", form).text


def test_a_form_with_too_many_fields_gets_a_page(table):
    answer = table.player.browser.post(f"{table.url}say/", {str(n): "" for n in range(2001)})
    assert answer.status_code == 400
    assert "To your campaigns" in answer.text


def test_a_whole_number_may_be_written_with_a_point_or_an_exponent(table):
    url, body = "/api/v1/systems/storyteller/score/", '{"dice": 2.0, "faces": [1e1, 7.00]}'
    assert table.gm.api.post(url, body, "application/json").json()["successes"] == 2
