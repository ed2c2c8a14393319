"""The GM's verdict on dice that have been rolled."""

import pytest

from campaigns.access.viewers import viewer_of
from characters.rolls.judging import rolls_awaiting_verdict
from tests.characters.procedures.test_calls import ask, move, newest_roll
from tests.characters.procedures.test_challenges import SURGEON

unknown = pytest.mark.parametrize("system", ["unknown"])
challenges = pytest.mark.parametrize("system", ["challenges"])
SHEETS = {
    "storyteller": {"attributes": {"wits": 3}, "abilities": {"Alertness": 1}},
    "unknown": {"attributes": {"wits": 4}},
    "challenges": SURGEON,
}
FOUR_DICE = {"traits": ["Wits", "Alertness"], "faces": [1, 6, 7, 9]}


@pytest.fixture
def ann(table, system):
    return table.character(table.player, "Ann", SHEETS[system])


def roll(person, character, **fields):
    return person.post(f"characters/{character}/rolls/", fields)


def judge(table, rolled, status=200, by=None, **number):
    return (by or table.gm).post(f"rolls/{rolled['id']}/judge/", number, status=status)


def awaited(table, person):
    return [each.label for each in rolls_awaiting_verdict(viewer_of(person.user, table.id))]


def test_the_faces_and_the_points_stay_and_both_verdicts_are_in_the_log(table, ann):
    rolled = roll(table.player, ann, **FOUR_DICE, willpower=True, luck=1)
    judged = judge(table, rolled, difficulty=8)
    assert (rolled["successes"], judged["successes"]) == (4, 2)
    assert (judged["faces"], judged["spent"]) == (rolled["faces"], ["Willpower +1", "1 Luck"])
    assert "4 successes (difficulty 6) → 2 successes (difficulty 8)" in table.log(table.other)
    table.undo()
    assert table.other.get(f"rolls/{rolled['id']}/")["successes"] == 4


def test_luck_that_is_spent_afterwards_meets_the_new_difficulty(table, ann):
    rolled = roll(table.player, ann, **FOUR_DICE)
    assert judge(table, rolled, difficulty=10)["outcome"] == "botch"
    assert table.player.post(f"rolls/{rolled['id']}/luck/")["outcome"] == "failure"


def test_a_modifier_shifts_the_new_difficulty_too(table, ann):
    keen = {"merits": {"keen": {"name": "Keen", "difficulty": -2}}}
    table.gm.patch(f"characters/{ann}/", {"sheet": keen})
    assert judge(table, roll(table.player, ann, **FOUR_DICE), difficulty=9)["successes"] == 1


def test_the_same_number_again_logs_nothing(table, ann):
    rolled, events = roll(table.player, ann, **FOUR_DICE), len(table.events(table.gm))
    assert judge(table, rolled, difficulty=6)["successes"] == 2
    assert len(table.events(table.gm)) == events


def test_what_cannot_be_judged_says_why(table, ann):
    rolled = roll(table.player, ann, **FOUR_DICE)
    judge(table, rolled, 403, by=table.player, difficulty=2)
    for wrong in ({}, {"difficulty": 11}, {"needed": 2}):
        judge(table, rolled, 400, **wrong)
    table.undo()
    assert "undone" in judge(table, rolled, 409, difficulty=7)["detail"]
    plain = table.gm.post(f"{table.path}rolls/typed/", {"text": "2d6"})
    assert "no difficulty" in judge(table, plain, 409, difficulty=7)["detail"]


@pytest.mark.parametrize("secrecy", [{"visibility": "blind"}, {"hidden_difficulty": True}])
def test_whoever_may_not_know_the_result_hears_of_no_new_one(table, ann, secrecy):
    rolled = roll(table.gm, ann, **FOUR_DICE, **secrecy)
    before = table.events(table.player)
    judge(table, rolled, difficulty=9)
    assert table.events(table.player) == before


def test_a_released_result_changes_without_its_number(table, ann):
    rolled = roll(table.gm, ann, **FOUR_DICE, hidden_difficulty=True)
    table.gm.post(f"rolls/{rolled['id']}/reveal/")
    judge(table, rolled, difficulty=7)
    assert "2 successes → 1 success" in table.log(table.player)
    assert "ifficulty" not in table.log(table.player)
    assert "(difficulty 7)" in table.log(table.gm)


def test_a_called_roll_changes_on_its_call(table, ann):
    call = ask(table, ann)
    move(table.player, call, "roll", character=ann, faces=FOUR_DICE["faces"])
    judge(table, newest_roll(table, table.gm), difficulty=7)
    assert table.other.get(f"calls/{call['id']}/")["view"]["rows"][0]["text"] == "1 success"


def test_a_fight_plays_its_open_card_again(table, ann, server_rolls):
    goblin = {"name": "Goblin"}
    lineup = {"characters": [ann], "foes": [goblin], "hidden": False}
    fight = f"encounters/{table.gm.post(f'{table.path}encounters/', lineup)['id']}/actions/"
    server_rolls("9 9 9 9" + " 2" * 20)
    table.gm.post(f"{fight}initiative/")
    leap = {"character": ann, **FOUR_DICE}
    table.gm.post(f"{fight}other_roll/", leap)
    rolled = next(
        each
        for event in table.events(table.gm)
        for each in event["data"]["rolls"]
        if each["faces"] == FOUR_DICE["faces"]
    )
    assert judge(table, rolled, difficulty=10)["outcome"] == "botch"
    assert table.player.post(f"rolls/{rolled['id']}/luck/")["against"] == "difficulty 10"


@unknown
@pytest.mark.parametrize(
    ("faces", "needed", "outcome"),
    [
        ([8, 9, 2, 3], 1, "overwhelming"),
        ([8, 9, 2, 3], 3, "failure"),
        ([8, 9, 2, 3], None, "success"),
        ([1, 1, 2, 3], 1, "awful"),
        ([1, 1, 2, 3], 2, "fumble"),
        ([1, 1, 2, 3], 0, "success"),
    ],
)
def test_a_roll_with_no_need_set_on_a_page_waits(table, ann, faces, needed, outcome):
    form = {"traits[]": "Wits", "needed": "", "faces": " ".join(map(str, faces))}
    table.player.submit(f"/characters/{ann}/roll/", form)
    rolled = newest_roll(table, table.player)
    assert (rolled["outcome"], awaited(table, table.gm)) == ("pending", ["Wits"])
    assert judge(table, rolled, needed=needed)["outcome"] == outcome
    assert awaited(table, table.gm) == []


@unknown
def test_every_box_on_a_page_leaves_the_need_to_the_gm_and_the_api_does_not(table, ann):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The cliff", "text": "Up."})["id"]
    assert 'name="roll.await_verdict"' in table.player.page(f"/scenes/{scene}/")
    assert 'name="needed" value=""' in table.player.page(f"/characters/{ann}/")
    for text in ("wits", "wits needs 1", "wits open", "2d6"):
        post = {"character": ann, "roll.typed": f"{text} # Post", "roll.await_verdict": "true"}
        table.player.submit(f"/scenes/{scene}/post/", post)
        table.player.submit(f"{table.url}say/", {"text": f"/r {text} # Box", "roll.character": ann})
        table.player.submit(f"{table.url}say/", {"text": f"/r {text} # Talk"})
    roll(table.player, ann, traits=["Wits"])
    table.player.post(f"{table.path}rolls/typed/", {"text": "wits", "character": ann})
    roll(table.player, ann, traits=["Wits"], label="Asked to", await_verdict=True)
    table.player.post(f"characters/{ann}/rolls/again/")
    assert awaited(table, table.gm) == ["Post", "Box", "Talk", "Asked to", "Asked to"]


@unknown
def test_a_player_is_not_told_that_a_blind_roll_waits(table, ann):
    roll(table.player, ann, traits=["Wits"], await_verdict=True, visibility="blind")
    assert (awaited(table, table.player), awaited(table, table.gm)) == ([], ["Wits"])


@unknown
def test_an_opposed_roll_and_one_without_dice_take_no_need(table, ann):
    for terms in ({"opposing_successes": 1}, {"needed": 0}):
        judge(table, roll(table.player, ann, traits=["Wits"], **terms), 409, needed=2)


@challenges
def test_a_boost_is_kept(table, ann):
    rolled = roll(table.player, ann, traits=["Biology"], boost_dice=1, faces=[4])
    assert awaited(table, table.gm) == ["Biology"]
    outcomes = [judge(table, rolled, difficulty=number) for number in (8, 9)]
    assert [(each["outcome"], each["rating"]) for each in outcomes] == [
        ("success", 8),
        ("failure", 8),
    ]
    assert outcomes[1]["spent"] == rolled["spent"]


@challenges
def test_a_challenge_that_was_the_gms_call_ends_with_a_number(table, ann):
    call = table.gm.post(f"{table.path}calls/", {"skill": "Biology"})
    move(table.player, call, "stand", character=ann)
    assert judge(table, newest_roll(table, table.gm), difficulty=7)["outcome"] == "failure"
    assert table.player.get(f"calls/{call['id']}/")["over"]


@challenges
def test_a_challenges_hidden_difficulty_stays_hidden_when_it_changes(table, ann):
    terms = {"skill": "Biology", "difficulty": 17, "hidden_difficulty": True}
    call = table.gm.post(f"{table.path}calls/", terms)
    move(table.player, call, "stand", character=ann)
    rolled, before = newest_roll(table, table.gm), table.events(table.player)
    judge(table, rolled, difficulty=5)
    assert table.events(table.player) == before
    move(table.gm, call, "release")
    assert newest_roll(table, table.player)["outcome"] == "success"
    judge(table, rolled, difficulty=19)
    assert "Success at rating 6 → Failure at rating 6" in table.log(table.player)
    assert "19" not in table.log(table.player)
    assert "Difficulty 19" in table.log(table.gm)
