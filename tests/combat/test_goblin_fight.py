"""The acceptance fight, with real dice, through the API."""

from tests.combat.ambush import INITIATIVE, SECOND_INITIATIVE


def test_the_goblin_fight_plays_out_and_undoes_to_its_start(table, fight):
    ann, ben = table.player, table.other
    at_the_start = fight.seen()["view"]
    fight.initiative(INITIATIVE)
    ticks = {name: row["tick"] for name, row in fight.rows().items()}
    assert ticks == {"Milya": 3, "Tom": 2, "Bill": 2, "Goblin 2": 0, "Goblin 1": -1}

    fight.play("attack", ann, target="Goblin 2", faces="3 7 5 8")
    assert fight.newest_rolls() == [("Attack", 2, "success")]
    fight.play("defend", defence="dodge", faces="6 7 9 2")
    assert fight.newest_rolls() == [("Dodge", 3, "success")]
    dodger = fight.rows()["Goblin 2"]
    assert (dodger["wounds"], dodger["actions_left"]) == (0, 0)

    fight.play("cast", ben, spell="Magic Missile")
    fight.play("cast", ben, spell="Cure Disease")
    assert fight.headline == "Turn 1 · tick 1 · Tom rolls for Spellcasting"
    fight.play("roll", ben, faces="6 2 9")
    assert fight.newest_rolls() == [("Spellcasting", 2, "success")]
    assert fight.headline == "Turn 1 · tick 0 · Bill rolls for Faith"
    fight.play("roll", ben, faces="7 3 4")
    assert fight.newest_rolls() == [("Faith", 1, "success")]

    assert fight.headline == "Turn 1 · the last phase · Goblin 1's move"
    fight.play("attack", target="Milya", faces="2 4 5")
    assert fight.newest_rolls() == [("Attack", 0, "failure")]
    assert "defend" not in fight.seen(ann)["actions"]

    (declaring,) = fight.seen(ann)["view"]["declarations"]
    assert [each["dice"] for each in declaring["choices"]] == [[4], [2, 1], [1, 0, 0]]
    fight.play("declare", ann, actions=2)
    fight.initiative(SECOND_INITIATIVE)
    before_the_swing = fight.seen()["view"]

    fight.play("attack", ann, target="Goblin 1", faces="7 8")
    fight.play("defend", defence="take")
    fight.play("roll", ann, faces="10 4 1 7 8 6 4")
    assert fight.newest_rolls() == [("Damage", 3, "success")]
    fight.play("roll", faces="4")
    assert (fight.sheet("Goblin 1")["wounds"], fight.rows(ann)["Goblin 1"]["down"]) == (3, True)

    fight.play("attack", ann, target="Goblin 2", faces="1")
    assert fight.newest_rolls() == [("Attack", 0, "botch")]
    fight.play("luck", ann)
    assert fight.newest_rolls() == [("Attack", 0, "failure")]
    assert fight.sheet("Milya")["luck"]["temporary"] == 1

    for _ in range(6):
        fight.undo()
    assert fight.seen()["view"] == before_the_swing
    assert (fight.sheet("Goblin 1")["wounds"], fight.sheet("Milya")["luck"]["temporary"]) == (0, 2)
    milya = fight.rows()["Milya"]
    assert (milya["actions_left"], milya["tick"], milya["up"]) == (2, 3, True)
    undone = [event for event in table.events(ann) if event["undone"]]
    kept = [roll.get("faces") for event in undone for roll in event["data"].get("rolls", ())]
    assert [7, 8] in kept
    assert [10, 4, 1, 7, 8, 6, 4] in kept

    while fight.seen().get("undo"):
        fight.undo()
    assert fight.seen()["view"] == at_the_start
