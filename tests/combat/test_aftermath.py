"""The summary of a fight, and what becomes of its foes."""

from uuid import uuid4

from tests.combat.ambush import INITIATIVE
from tests.transfer.files import download, imported


def fates(summary):
    return {each["name"]: (each["fate"], each["condition"]) for each in summary["combatants"]}


def test_the_summary_stays_as_the_fight_ended_and_tells_players_nothing_hidden(table, fight):
    fight.initiative(INITIATIVE)
    milya = fight.id_of("Milya")
    for name, wounds in (("Goblin 1", 3), ("Goblin 2", 1), ("Milya", 5)):
        fight.play("set_wounds", character=name, wounds=wounds)
    fight.play("leave", character="Goblin 2")
    fight.add("Spy", hidden=True)
    fight.play("end")
    table.gm.patch(f"characters/{milya}/", {"sheet": {"wounds": 0}})

    seen = fight.seen(table.player)["summary"]
    assert seen["text"] == "The party won after 1 turn."
    assert fates(seen) == {
        "Milya": ("standing", "Badly hurt"),
        "Tom": ("standing", "Unhurt"),
        "Bill": ("standing", "Unhurt"),
        "Goblin 1": ("down", "Down"),
        "Goblin 2": ("left", "Hurt"),
    }
    assert "experience" not in seen
    assert "Award experience" not in table.player.page(fight.url)
    assert fight.seen()["summary"]["winner"] is None
    assert "read: “The party won after 1 turn.”" in table.gm.page(fight.url)

    table.gm.post(f"{table.path}awards/", {"points": 2, "reason": "Ambush at the ford"})
    assert "6 awarded so far" in table.gm.page(fight.url)


def test_a_foe_who_left_is_brought_back_or_kept_as_an_npc(table, fight):
    goblin = fight.id_of("Goblin 2")
    (absent,) = fight.play("leave", character="Goblin 2")["absent"]
    assert (absent["id"], absent["in_cast"]) == (goblin, False)
    assert "absent" not in fight.seen(table.player)
    assert table.gm.post(f"{fight.path}combatants/", {"characters": [goblin]})["absent"] == []
    fight.play("leave", character="Goblin 2")
    fight.play("end")
    assert f'value="{goblin}" checked' in table.gm.page(f"{table.url}fights/?back={fight.id}")

    def cast(path=table.path, by=table.player):
        return {each["name"] for each in by.get(f"{path}characters/")["results"]}

    table.gm.post(f"{fight.path}keep/", {"characters": [goblin]})
    assert "Goblin 2" in cast() & cast(imported(table.gm, download(table.gm, table.path)), table.gm)
    table.gm.post(f"{fight.path}keep/", {"characters": [goblin]}, status=409)
    assert fight.seen()["undo"]["title"] == "End fight"
    table.undo()
    assert "Goblin 2" not in cast()


def test_the_gm_changes_declared_actions_after_initiative_from_the_page(table, fight):
    fight.initiative(INITIATIVE)
    milya = fight.id_of("Milya")
    assert "Set actions" in table.gm.page(f"{fight.url}?unfold={milya}")
    form = {"character": milya, "force": "true", "_was_actions": "1", "actions": "2"}
    table.gm.submit(f"{fight.url}moves/declare/", form)
    assert fight.seen()["view"]["move"]["action"] == "first of two actions"


def test_the_summary_rests_the_party_with_its_allies_and_no_foe(table, fight):
    fight.add("Guard")
    fight.play("set_side", character="Guard", side="party")
    names = ("Milya", "Guard", "Goblin 1")
    for name in names:
        fight.play("set_wounds", character=name, wounds=2)
    fight.play("end")
    rest = f"party/rest/?allies_in={fight.id}"
    assert rest in table.gm.page(fight.url)
    assert rest not in table.player.page(fight.url)

    def wounds():
        return [fight.sheet(name)["wounds"] for name in names]

    assert table.gm.submit(f"{table.url}{rest}", {"levels": "7"})["HX-Redirect"] == table.url
    assert wounds() == [0, 0, 2]
    table.undo()
    table.gm.post(f"{table.path}party/actions/rest/?allies_in={fight.id}", {"levels": 1})
    assert wounds() == [1, 1, 2]
    table.gm.post(f"{table.path}party/actions/rest/?allies_in={uuid4()}", {}, status=404)


def test_a_player_reads_their_own_award_in_the_summary(table, fight):
    fight.play("end")
    table.gm.post(f"{table.path}awards/", {"points": 2, "reason": "Ambush at the ford"})
    seen = fight.seen(table.player)["summary"]["combatants"]
    assert {each["name"]: each["experience"] for each in seen if "experience" in each} == {
        "Milya": 2
    }
    assert table.gm.page(fight.url).count("+2 experience") == 3


def test_a_foe_who_stayed_hidden_is_not_in_the_old_fight_once_it_is_revealed(table, fight):
    spies = [table.character(table.gm, f"Spy {n}", npc=True, hidden=True) for n in "AB"]
    table.gm.post(f"{fight.path}combatants/", {"characters": spies})
    fight.play("leave", character="Spy B")
    fight.play("end")
    before = fight.seen(table.player)
    for spy in spies:
        table.gm.patch(f"characters/{spy}/", {"hidden": False})
    assert fight.seen(table.player) == before
    assert {"Spy A", "Spy B"} < fates(fight.seen()["summary"]).keys()


def test_a_named_villain_comes_back_with_the_foes(table, fight):
    villain, bystander = (table.character(table.gm, name, npc=True) for name in ("Vex", "Inn"))
    table.gm.post(f"{fight.path}combatants/", {"characters": [villain]})
    fight.play("end")
    form = table.gm.page(f"{table.url}fights/?back={fight.id}")
    assert f'value="{villain}" checked' in form
    assert f'value="{bystander}" checked' not in form
