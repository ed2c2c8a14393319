"""A fight of the Unknown, through the API."""

import pytest

WREN = {
    "attributes": {"dexterity": 3, "constitution": 3, "conviction": 2},
    "skills": {"Shoot": 2, "Dodge": 1},
    "attacks": {"rifle": {"name": "Rifle", "skill": "Shoot", "damage_dice": 4}},
}
REVELLER = {"constitution": 1, "dexterity": 1, "fight": 1, "dodge": 1, "minion": True}


@pytest.fixture
def system():
    return "unknown"


class Fight:
    def __init__(self, table, **stat_block):
        foes = [{"name": "Reveller", "count": 3, "stat_block": {**REVELLER, **stat_block}}]
        body = {"party": True, "foes": foes, "hidden": False}
        started = table.gm.post(f"{table.path}encounters/", body)
        self.path = f"encounters/{started['id']}/"
        self.foes = [row["id"] for row in started["view"]["rows"] if row["side"] == "foes"]

    def move(self, person, action, status=None, **body):
        return person.post(f"{self.path}actions/{action}/", body, status=status)

    def standing(self, person):
        rows = person.get(self.path)["view"]["rows"]
        return {row["name"]: (row["tags"][0]["label"], row["acted"]) for row in rows}


@pytest.fixture
def wren(table):
    return table.character(table.player, "Wren", WREN)


def test_a_round_with_minions_is_played_and_taken_back(table, wren, server_rolls):
    fight = Fight(table)
    first, second, third = fight.foes
    opening = fight.standing(table.player)
    assert "Wren to act" in table.player.page("/")

    server_rolls("8 9 2 2 2   8 2   8 9 10 2")
    shot = fight.move(table.player, "strike", attackers=[wren], defender=second)
    assert shot["view"]["headline"] == "Round 1 · 1 of 3 have acted"
    assert "Wren to act" not in table.player.page("/")
    fight.move(table.player, "strike", 409, attackers=[wren], defender=first)
    fight.move(table.player, "strike", 403, attackers=[first], defender=wren)

    server_rolls("8 2   9 9")
    fight.move(table.gm, "strike", attackers=[first, third], defender=wren)
    assert "Wren to defend against 2 attacks" in table.player.page("/")
    assert "resist" not in table.other.get(fight.path)["actions"]
    fight.move(table.other, "resist", 403, character=wren)

    server_rolls("8 2 2 2   8 2 2 2   8 8")
    fight.move(table.player, "resist", character=wren)
    assert fight.standing(table.spectator) == {
        "Wren": ("Hurt", True),
        "Reveller 1": ("Healthy", True),
        "Reveller 2": ("Unconscious", False),
        "Reveller 3": ("Healthy", True),
    }
    assert "The GM to finish the round" in table.gm.page("/")
    assert fight.move(table.gm, "next_round")["view"]["round"] == 2

    while step := table.gm.get(fight.path).get("undo"):
        table.gm.post(f"events/{step['event']}/undo/")
    assert fight.standing(table.player) == opening


def test_wounds_stay_on_the_sheet_after_the_fight(table, wren):
    fight = Fight(table)
    fight.move(table.gm, "harm", character=wren, track="sanity", damage=3)
    assert fight.move(table.gm, "close")["over"]
    assert table.player.get(f"characters/{wren}/")["status"]["sanity"]["band"] == "going_mad"


def test_a_players_odds_are_the_same_against_any_closed_foe(table, wren):
    def odds(person, fight):
        body = {"attackers": [wren], "defender": fight.foes[0], "advantage": True}
        query = f"attackers[]={wren}&defender={fight.foes[0]}"
        return (
            person.post(f"{fight.path}odds/strike/", body),
            person.page(f"/{fight.path}odds/strike/?{query}"),
        )

    seen = []
    for rating in (1, 9):
        fight = Fight(table, dexterity=rating, dodge=rating, constitution=rating)
        seen.append((odds(table.player, fight), odds(table.gm, fight)))
        theirs = {"attackers": fight.foes[:1], "defender": wren}
        table.player.post(f"{fight.path}odds/strike/", theirs, status=403)
        fight.move(table.gm, "close")
    (weak, gms_weak), (strong, gms_strong) = seen
    assert weak == strong
    assert "before any defence" in weak[1]
    assert (gms_weak[0]["against"], gms_strong[0]["against"]) == (
        "opposed by 2 dice, Advantage",
        "opposed by 18 dice, Advantage",
    )


def test_in_a_fight_the_sheets_roll_to_wake_is_the_rounds_one_roll(table, wren):
    fight, wake = Fight(table), f"characters/{wren}/actions/wake/"
    for damage in (4, 0):
        fight.move(table.gm, "harm", character=wren, damage=damage)
    assert table.player.page("/").lower().count("roll to wake") == 1
    table.player.post(wake, {"faces": [8, 2, 2]})
    assert "roll to wake" not in table.player.page("/").lower()
    assert "already rolled" in table.player.post(wake, status=409)["detail"]
    fight.move(table.player, "rally", 409, character=wren)

    fight.move(table.gm, "next_round")
    awake = table.player.post(wake, {"circumstance": True, "faces": [8, 2, 2, 9]})
    assert awake["character"]["status"]["health"]["state"] == "conscious"
    table.undo()
    fight.move(table.gm, "close")
    assert "Wren: Roll to wake" in table.player.page("/")


@pytest.mark.parametrize("side", ["attacker", "defender"])
def test_either_side_of_a_waiting_attack_can_be_deleted(table, wren, server_rolls, side):
    fight = Fight(table)
    server_rolls("8 2")
    fight.move(table.gm, "strike", attackers=fight.foes[:1], defender=wren)
    assert table.gm.get(fight.path)["view"]["prompts"]
    table.gm.delete(f"characters/{wren if side == 'defender' else fight.foes[0]}/")
    assert table.gm.get(fight.path)["view"]["prompts"] == []
    table.undo()
    assert table.player.get(fight.path)["view"]["prompts"]


@pytest.mark.parametrize("system", ["challenges"])
def test_a_character_can_be_deleted_in_the_middle_of_a_conflicts_challenge(table):
    ann = table.character(table.player, "Ann")
    path = f"encounters/{table.gm.post(f'{table.path}encounters/', {'party': True})['id']}/"
    table.gm.post(f"{path}actions/add_opponent/", {"label": "Plague", "difficulty": 5})
    table.player.post(f"{path}actions/challenge/", {"character": ann, "opponent": "opponent-1"})
    table.gm.delete(f"characters/{ann}/")
    assert [row["name"] for row in table.gm.get(path)["view"]["rows"]] == ["Plague"]


def test_one_undo_takes_back_an_attack_with_its_defence_and_damage(table, wren):
    fight = Fight(table)
    opening = fight.standing(table.gm)
    dice = {"faces": [8, 9, 2, 2, 2], "defence_faces": [2, 2]}
    fight.move(table.gm, "strike", attackers=[wren], defender=fight.foes[0], **dice)
    fight.move(table.player, "deal_damage", character=wren, faces=[8, 9, 10, 2])
    whole = table.gm.get(fight.path)["undo"]["whole"]
    assert (whole["title"], len(whole["events"])) == ("Attack", 2)
    table.gm.post(f"{table.path}undo/", {"events": whole["events"]})
    assert fight.standing(table.gm) == opening


@pytest.mark.parametrize(("constitution", "bonus"), [(3, {}), (1, {"advantage": True})])
def test_the_rounds_roll_to_wake_is_offered_nowhere_once_it_is_used(table, constitution, bonus):
    sheet = {"attributes": {"constitution": constitution}, "health": {"down": True}}
    wren = table.character(table.player, "Wren", sheet)
    fight = Fight(table)

    def offered():
        pages = (table.player.page(f"/characters/{wren}/"), table.player.page(table.url))
        due = table.player.get(f"characters/{wren}/")["status"]["due"]
        return [*("Roll to wake" in page for page in pages), bool(due)]

    before = offered()
    assert before[0]
    table.player.post(f"characters/{wren}/actions/wake/", {"faces": [2] * constitution, **bonus})
    assert offered() == [False] * 3
    fight.move(table.gm, "next_round")
    assert offered() == before


def test_what_the_table_did_during_a_fight_stays_in_its_log_when_it_ends(table, wren):
    def say(text):
        table.player.post(f"{table.path}chat/", {"text": text})

    say("Too early")
    fight = Fight(table)
    table.player.post(f"characters/{wren}/actions/hit/", {"damage": 2})
    say("In the thick of it")
    fight.move(table.gm, "close")
    say("Too late")
    for person in (table.gm, table.player):
        page = person.page(f"/{fight.path}")
        told = ("Too early", "Wren takes 2 damage", "In the thick of it", "Too late")
        assert [each in page for each in told] == [False, True, True, False]


def test_a_players_log_does_not_tell_when_an_ambush_was_laid(table, wren):
    body = {"party": True, "foes": [{"name": "Hound", "stat_block": {}}], "ambush": True}
    path = f"encounters/{table.gm.post(f'{table.path}encounters/', body)['id']}/"
    table.player.post(f"{table.path}chat/", {"text": "All is quiet"})
    assert "All is quiet" in table.gm.page(f"/{path}")
    table.gm.post(f"{path}actions/spring/", {})
    assert "All is quiet" not in table.player.page(f"/{path}")


def test_the_gm_is_pointed_to_their_own_prompt_and_not_to_a_players(table, wren):
    fight = Fight(table)
    fight.move(table.gm, "strike", attackers=fight.foes[:1], defender=wren, faces=[8, 8])
    assert "move-notice" not in table.gm.page(f"/{fight.path}")
    assert "move-notice" in table.player.page(f"/{fight.path}")
    fight.move(table.player, "resist", character=wren, take_it=True)
    assert "move-notice" in table.gm.page(f"/{fight.path}")


def test_a_skill_with_no_attack_on_the_sheet_is_not_called_unarmed(table):
    ann = table.character(
        table.player, "Ann", {"attributes": {"dexterity": 1}, "skills": {"Swords": 1}}
    )
    fight = Fight(table)
    assert "then Add attack" in table.player.page(f"/{fight.path}")
    swing = {"attackers": [ann], "defender": fight.foes[0], "skill": "Swords", "faces": [2, 2]}
    fight.move(table.player, "strike", **swing)
    assert "Ann attacks Reveller 1.\n" in table.events(table.player)[0]["text"]


def test_a_damage_roll_with_no_success_says_no_damage(table, wren, server_rolls):
    fight = Fight(table)
    server_rolls("8 9 2 2 2   2 2   2 2 2 2")
    fight.move(table.player, "strike", attackers=[wren], defender=fight.foes[0])
    assert table.events(table.player)[0]["data"]["rolls"][-1]["verdict"] == "No damage"


def test_taking_damage_warns_of_what_even_none_would_do(table, wren):
    odds, sanity = f"characters/{wren}/odds/hit/", {"track": "sanity", "damage": 0}
    assert table.player.post(odds, sanity)["warning"] == ""
    table.player.post(f"characters/{wren}/actions/hit/", {**sanity, "damage": 3})
    why = "At 1 Sanity or less, even 0 damage does that."
    assert f"leave Wren Insane. {why}" in table.player.page(f"/{odds}?track=sanity&damage=0")
    table.player.post(f"characters/{wren}/actions/hit/", sanity)
    told = table.events(table.player)[0]["text"]
    assert "Wren takes 0 Sanity damage" in told
    assert f"Wren is Insane. {why}" in told


def test_a_foe_who_is_held_back_stays_hidden_as_the_ambush_is_sprung(table, wren):
    foes = [{"name": name, "stat_block": {}} for name in ("Hound", "Voice")]
    body = {"party": True, "foes": foes, "ambush": True, "hidden": False}
    laid = table.gm.post(f"{table.path}encounters/", body)
    path = f"encounters/{laid['id']}/"
    voice = next(row["id"] for row in laid["view"]["rows"] if row["name"] == "Voice")
    sprung = table.gm.post(f"{path}actions/spring/", {"held_back": [voice], "surprised": [voice]})
    assert sprung["hidden"] == [voice]
    page = table.player.page(f"/{path}")
    assert ("Hound appears" in page, "Voice" in page) == (True, False)


def test_harm_that_is_undone_after_the_end_leaves_the_summary_and_the_recap(table):
    wren = table.character(table.player, "Wren", WREN)
    fight = Fight(table)
    harm = fight.move(table.gm, "harm", character=wren, damage=4)["event"]
    fight.move(table.gm, "close")

    def told():
        (fate,) = (x for x in table.player.get(fight.path)["summary"]["combatants"] if not x["npc"])
        return fate["condition"], "wounded" in table.gm.get(f"{table.path}evenings/draft/")["text"]

    assert told() == ("Wounded", True)
    undo = table.gm.post(f"events/{harm}/undo/")["id"]
    assert told() == ("Healthy", False)
    table.gm.post(f"events/{undo}/undo/")
    assert told() == ("Wounded", True)


def test_harm_that_is_undone_after_the_end_leaves_the_line_under_its_post(table, wren):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The pier", "text": "Fog."})["id"]
    post = table.gm.post(f"scenes/{scene}/posts/", {"text": "They come."})["id"]
    foes = [{"name": "Reveller", "stat_block": REVELLER}]
    harms = []
    for _ in range(2):
        body = {"party": True, "foes": foes, "hidden": False}
        fight = table.gm.post(f"posts/{post}/encounters/", body)
        (foe,) = (row["id"] for row in fight["view"]["rows"] if row["side"] == "foes")
        moves = f"encounters/{fight['id']}/actions/"
        harms.append(table.gm.post(f"{moves}harm/", {"character": foe, "damage": 9})["event"])
        table.gm.post(f"{moves}close/")
    assert table.player.page(f"/scenes/{scene}/").count("Down: Reveller") == 2
    table.gm.post(f"events/{harms[0]}/undo/")
    assert table.player.page(f"/scenes/{scene}/").count("Down: Reveller") == 1
