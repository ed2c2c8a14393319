from tests.rules.systems.storyteller.fight.skirmish import (
    Skirmish,
    bill,
    goblin,
    milya,
    player,
    tom,
)


def first_turn():
    fight = Skirmish(milya(), tom(), bill(), goblin("Goblin 1"), goblin("Goblin 2"))
    fight.initiative(
        {
            "Milya": "7 9 6",
            "Tom": "1 3 5 8 6",
            "Bill": "4 5 2",
            "Goblin 1": "1 2 3",
            "Goblin 2": "2 3 3",
        }
    )
    return fight


def test_initiative_sets_the_ladder():
    ladder = [(rung.tick, [row.name for row in rung.rows]) for rung in first_turn().view().rungs]
    assert ladder == [(3, ["Milya"]), (2, ["Tom", "Bill"]), (0, ["Goblin 2"]), (-1, ["Goblin 1"])]


def test_the_goblin_fight_plays_out_with_real_dice():
    fight = first_turn()
    fight.attack("Milya", "Goblin 2", faces="3 7 5 8", perms=player("Milya"))
    fight.defend("Goblin 2", "dodge", faces="6 7 9 2")
    assert (fight.roll("Attack").successes, fight.roll("Dodge").successes) == (2, 3)
    assert (fight.wounds("Goblin 2"), fight.row("Goblin 2").actions_left) == (0, 0)

    fight.play("cast", "Tom", spell="Magic Missile")
    fight.play("cast", "Bill", spell="Cure Disease")
    assert fight.said[-3:-1] == [
        "Magic Missile, Tom, 1",
        "Bill, Cure Disease, 0",
    ]
    assert (fight.asked, fight.view().tick) == (("Tom", "dice"), 1)
    fight.play("roll", "Tom", faces="6 2 9")
    assert (fight.asked, fight.view().tick) == (("Bill", "dice"), 0)
    fight.play("roll", "Bill", faces="7 3 4")
    assert (fight.roll("Spellcasting").successes, fight.roll("Faith").successes) == (2, 1)

    assert fight.up == ("Goblin 1", -1)
    fight.attack("Goblin 1", "Milya", faces="2 4 5")
    assert (fight.said[-1], fight.view().headline) == ("miss", "Turn 2 · declaring")

    (declaring,) = fight.view(player("Milya")).declarations
    assert declaring.choices[1].dice == (2, 1)
    fight.play("declare", actions=2, perms=player("Milya"))
    slow = {"Tom": "2 3 2 3 2", "Bill": "2 3 2", "Goblin 1": "2 3 3", "Goblin 2": "3 2 2"}
    fight.initiative({"Milya": "7 9 6", **slow})

    fight.attack("Milya", "Goblin 1", faces="7 8")
    fight.defend("Goblin 1", "take")
    fight.play("roll", "Milya", faces="10 4 1 7 8 6 4")
    fight.play("roll", "Goblin 1", faces="4")
    assert fight.said[-1] == "Goblin 1, down, wound, 3"

    fight.attack("Milya", "Goblin 2", faces="1")
    assert (fight.roll("Attack").outcome, fight.asked) == ("botch", ("Milya", "luck"))
    fight.play("luck", "Milya")
    assert (fight.roll("Attack").outcome, fight.sheet("Milya").luck.temporary) == ("failure", 1)
    assert fight.up == ("Tom", 0)
