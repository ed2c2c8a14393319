import pytest

from tests.campaigns.log.reading import at, say
from tests.standing.random_campaigns import OWN_WAYS
from tests.standing.world import World


def draft(table, query=""):
    return table.gm.get(f"{table.path}evenings/draft/?{query}")


def section(table, heading):
    parts = draft(table)["text"].split("\n\n")
    return next((each.splitlines()[1:] for each in parts if each.startswith(f"## {heading}")), [])


def roll(person, character, faces, **fields):
    body = {"traits": ["Wits"], "faces": faces, **fields}
    return person.post(f"characters/{character}/rolls/", body)


@pytest.fixture
def milya(table):
    return table.character(table.player, "Milya", {"luck": {"permanent": 2}})


@pytest.mark.parametrize("system", OWN_WAYS)
def test_no_secret_of_any_kind_reaches_the_draft_even_if_it_is_pinned(table):
    world = World(table)
    for event in table.events(table.gm):
        if event["kind"] != "pin":
            table.gm.post(f"events/{event['id']}/pin/")
    ending = "end" if world.system.encounter.kind == "ladder" else "close"
    table.gm.post(f"encounters/{world.ids['encounter_id']}/actions/{ending}/")
    text = draft(table)["text"]
    assert {"## Moments", "## Fights", "## Who played"} <= set(text.splitlines())
    assert [secret for secret in world.secrets if secret in text] == []


def test_it_says_who_played_and_not_who_only_rolled_in_secret(table, milya):
    tom = table.character(table.other, "Tom")
    say(table, "Rain")
    roll(table.player, milya, [7])
    roll(table.other, tom, [7], visibility="gm")
    assert section(table, "Who played") == ["- **Greta** as the GM", "- **Pia** as [[Milya]]"]


def test_only_open_dice_count_against_the_odds_and_as_they_fell(table, milya):
    roll(table.player, milya, [10], difficulty=10, label="The leap")
    lucky = roll(table.player, milya, [1, 8], modifier=1)
    table.player.post(f"rolls/{lucky['id']}/luck/")
    told = [
        "- **Pia**: 1 of 2 rolls succeeded, with an average chance of 38%. Made The leap at 10%."
    ]
    assert section(table, "The dice") == told
    roll(table.player, milya, [7], visibility="gm")
    hidden = roll(table.gm, milya, [7], hidden_difficulty=True)
    table.gm.post(f"rolls/{hidden['id']}/reveal/")
    for taken_back in ("undo", "redact"):
        table.gm.post(f"events/{roll(table.player, milya, [7])['event']}/{taken_back}/")
    table.player.post(f"{table.path}rolls/typed/", {"text": "2d6"})
    assert section(table, "The dice") == told


@pytest.mark.parametrize(
    ("system", "asked", "told"),
    [
        (
            "unknown",
            {"dice": 2, "faces": [8, 2]},
            "Their one counted roll had a chance of 51%, and succeeded.",
        ),
        (
            "challenges",
            {"skill": 5, "difficulty": 5, "boost_dice": 1, "faces": [1, 3]},
            "Their one counted roll had a chance of 83%, and failed.",
        ),
    ],
)
def test_each_system_knows_the_odds_of_its_rolls(table, asked, told):
    who = table.character(table.player, "Ann")
    path = f"characters/{who}/" if "skill" in asked else table.path
    table.player.post(f"{path}rolls/", asked)
    assert section(table, "The dice") == [f"- **Pia**: {told}"]


def test_a_fight_is_told_as_it_ended_without_its_hidden_foes(table, milya):
    orc = table.character(table.gm, "Orc", npc=True, hidden=False)
    lurker = table.character(table.gm, "Lurker", npc=True, hidden=True)
    lineup = {"name": "The ford", "party": True, "characters": [orc, lurker]}
    fight = table.gm.post(f"{table.path}encounters/", lineup)["id"]
    assert section(table, "Fights") == ["- **The ford**: Not over yet."]
    for who, wounds in ((orc, 7), (milya, 5)):
        table.gm.patch(f"characters/{who}/", {"sheet": {"wounds": wounds}})
    table.gm.post(f"encounters/{fight}/actions/end/")
    for who in (orc, milya, lurker):
        table.gm.patch(f"characters/{who}/", {"sheet": {"wounds": 0}, "hidden": False})
    ending = "The party won. Out of the fight: Orc. Still standing: Milya (badly hurt)."
    assert section(table, "Fights") == [f"- **The ford**: {ending}"]


@pytest.mark.parametrize("system", ["challenges"])
def test_an_opponent_with_no_sheet_is_in_a_fights_ending(table):
    table.character(table.player, "Ann")
    fight = f"encounters/{table.gm.post(f'{table.path}encounters/', {'party': True})['id']}/"
    added = table.gm.post(f"{fight}actions/add_opponent/", {"label": "The flood", "difficulty": 5})
    (flood,) = (row["id"] for row in added["view"]["rows"] if row["side"] == "foes")
    table.gm.post(f"{fight}actions/change_opponent/", {"opponent": flood, "defeated": True})
    table.gm.post(f"{fight}actions/close/")
    assert "The party won. Out of the fight: The flood." in section(table, "Fights")[0]


@pytest.mark.parametrize("system", ["challenges"])
def test_a_bested_foe_is_not_told_as_still_standing(table):
    ann = table.character(table.player, "Ann", {"skills": {"Fencing": 9}})
    rat = table.character(table.gm, "Rat", npc=True, hidden=False)
    started = table.gm.post(f"{table.path}encounters/", {"party": True, "characters": [rat]})
    moves, who = f"encounters/{started['id']}/actions/", {"character": ann}
    table.gm.post(f"{moves}challenge/", {**who, "opponent": rat, "skill": "Fencing"})
    table.gm.post(f"{moves}stand/", who)
    table.gm.post(f"{moves}release/", who)
    fates = table.gm.post(f"{moves}close/")["summary"]["combatants"]
    assert {each["name"]: each["condition"] for each in fates} == {"Ann": "Well", "Rat": "Bested"}
    assert "Bested: Rat. Still standing: Ann." in section(table, "Fights")[0]


def test_pinned_talk_stays_text_and_only_pages_shown_to_all_are_listed(table):
    said = say(table, "*Run*\n:::gm\n`[[Plot]]`", speaker="A voice")
    table.gm.post(f"events/{said}/pin/")
    pages = {"Map": "all", "Clue": [table.player.id], "Slip": "all"}
    for title, readers in pages.items():
        page = table.gm.post(f"{table.path}pages/", {"title": title, "shown_to": readers})
    table.gm.patch(f"pages/{page['id']}/", {"shown_to": "gm"})
    assert section(table, "Moments") == [r"- A voice: “Run :::gm \[\[Plot\]\]”"]
    assert section(table, "Shown") == ["- [[Map]]"]


def test_it_starts_from_the_last_evening_with_dice_or_from_the_one_chosen(table, milya):
    roll(table.player, milya, [7])
    at(table, 0)
    roll(table.player, milya, [7])
    at(table, 7 * 24)
    say(table, "Good morning", 7 * 24 + 14)
    usual = draft(table)
    assert (usual["title"], "one counted roll" in usual["text"]) == (
        "Recap of Tuesday 11 March 2025",
        1,
    )
    assert "2 of 2 rolls" in draft(table, f"since={usual['evenings'][2]['id']}")["text"]
    table.gm.get(f"{table.path}evenings/draft/?since={milya}", status=400)


def test_a_scene_is_told_by_its_last_outcome_that_all_read(table, milya):
    opening = {"title": "The mill", "text": "Dust."}
    posts = f"scenes/{table.gm.post(f'{table.path}scenes/', opening)['id']}/posts/"
    assert section(table, "Scenes") == ["- **The mill**: Round 1. “Dust.”"]
    table.gm.post(posts, {"text": "The wheel *turns*.", "outcome": True})
    slip = table.gm.post(posts, {"text": "The miller did it.", "outcome": True})
    table.gm.post(f"events/{slip['event']}/redact/")
    table.gm.post(posts, {"asides": [{"text": "You smell smoke.", "to": table.player.id}]})
    assert section(table, "Scenes") == ["- **The mill**: Round 1. “The wheel turns.”"]


def test_contests_and_tasks_are_told_but_no_plain_call_and_no_held_result(table, milya):
    tom = table.character(table.other, "Tom")

    def call(label, faces, **terms):
        asked = {"characters": [milya], "traits": ["Wits"], "label": label, **terms}
        path = f"calls/{table.gm.post(f'{table.path}calls/', asked)['id']}/actions/roll/"
        table.player.post(path, {"character": milya, "faces": faces})
        return path

    call("Listen", [8])
    contest = call("Riddles", [8], against={"character": tom, "traits": ["Wits"]})
    table.other.post(contest, {"character": tom, "faces": [2]})
    call("The lock", [8], goal=3, tries=4)
    call("The cipher", [8], goal=1, tries=2, hidden_difficulty=True)
    assert section(table, "Contests and tasks") == [
        "- **Riddles**: Milya and Tom: Milya wins by 1.",
        "- **The lock**: Milya: 1 of 3 successes · try 2 of 4. Not over yet.",
        "- **The cipher**: Milya: Try 2 of 2. Not over yet.",
    ]
    (counted,) = section(table, "The dice")
    assert counted.startswith("- **Pia**: Their one counted roll")


@pytest.mark.parametrize("system", ["challenges"])
def test_a_challenge_is_told_once_it_is_released_and_a_secret_one_never(table):
    ann = table.character(table.player, "Ann", {"skills": {"Stealth": 5}})
    asked = {"characters": [ann], "skill": "Stealth", "difficulty": 4, "hidden_difficulty": True}
    table.gm.post(f"{table.path}calls/", asked | {"aim": "Unwatched", "secret": True})
    dropped = table.gm.post(f"{table.path}calls/", asked | {"aim": "Never mind"})["id"]
    table.gm.post(f"calls/{dropped}/actions/cancel/")
    call = f"calls/{table.gm.post(f'{table.path}calls/', asked | {'aim': 'Slip by'})['id']}/"
    table.player.post(f"{call}actions/stand/", {"character": ann})
    assert section(table, "Challenges") == ["- **Slip by**: Not over yet."]
    table.gm.post(f"{call}actions/release/", {"character": ann})
    assert section(table, "Challenges") == ["- **Slip by**: Ann: Success at rating 5."]


@pytest.mark.parametrize("system", ["challenges"])
def test_a_boost_counts_against_a_told_number_or_range_and_never_a_hidden_one(table):
    ann = table.character(table.player, "Ann", {"skills": {"Stealth": 4}})
    for terms in ({}, {"up_to": 8}, {"hidden_difficulty": True}):
        asked = {"characters": [ann], "skill": "Stealth", "difficulty": 5, **terms}
        call = table.gm.post(f"{table.path}calls/", asked)["id"]
        table.player.post(
            f"calls/{call}/actions/boost/", {"character": ann, "dice": 1, "faces": [4]}
        )
    told = "- **Pia**: 2 of 2 rolls succeeded, with an average chance of 83%."
    assert section(table, "The dice") == [told]


@pytest.mark.parametrize("sort", ["contest", "task"])
def test_revealing_an_npc_tells_nothing_of_what_it_rolled_while_hidden(table, milya, sort):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    terms = {"characters": [milya], "against": {"character": spy, "traits": ["Wits"]}}
    if sort == "task":
        terms = {"characters": [milya, spy], "goal": 1}
    call = table.gm.post(f"{table.path}calls/", {"traits": ["Wits"], "label": "Wine", **terms})
    path = f"calls/{call['id']}/"
    table.player.post(f"{path}actions/roll/", {"character": milya, "faces": [8]})
    if not table.gm.get(path)["over"]:
        table.gm.post(f"{path}actions/roll/", {"character": spy, "faces": [2]})
    before = table.player.get(path)
    table.gm.patch(f"characters/{spy}/", {"hidden": False})
    her_own = ["- **Wine**: Milya: Successes: 1."] if sort == "task" else []
    assert section(table, "Contests and tasks") == her_own
    assert table.player.get(path)["view"] == before["view"]
    if sort == "contest":
        assert "Players see a plain roll" in table.gm.get(path)["view"]["facts"]


@pytest.mark.parametrize("system", ["challenges"])
def test_a_redacted_challenge_keeps_its_words_only_for_whoever_must_answer_it(table):
    ann = table.character(table.player, "Ann", {"skills": {"Stealth": 5}})
    asked = {"characters": [ann], "skill": "Stealth", "difficulty": 4, "aim": "Spot the clone"}
    call = table.gm.post(f"{table.path}calls/", asked)
    table.gm.post(f"events/{table.events(table.gm)[0]['id']}/redact/")
    assert "adds to its card" in table.events(table.gm)[0]["text"]
    assert "clone" in table.player.page(table.url)
    assert "clone" not in table.other.page(table.url)
    table.gm.post(f"calls/{call['id']}/actions/cancel/")
    assert "clone" not in table.player.page(table.url)

    call = table.gm.post(f"{table.path}calls/", asked)
    table.gm.post(f"events/{table.events(table.gm)[0]['id']}/redact/")
    table.player.post(f"calls/{call['id']}/actions/stand/", {"character": ann})
    table.player.post(f"{table.path}chat/", {"text": "Done"})
    assert section(table, "Challenges") == []
    assert "clone" not in table.log(table.other) + table.other.page(table.url)


@pytest.mark.parametrize("system", ["unknown"])
def test_a_roll_with_no_need_is_not_counted_as_a_success(table):
    table.player.post(f"{table.path}rolls/", {"dice": 2, "faces": [8, 2], "open_ended": True})
    assert section(table, "The dice") == []
