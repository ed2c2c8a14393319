import random

import pytest

from campaigns.log.undo import undo
from campaigns.log.writing import CampaignWrite
from campaigns.models import Campaign
from characters.models import Character, ProcedureRun
from characters.procedures.driver import run_for
from characters.sheets.services import CharacterPatch, delete_character, edit_character
from combat import services
from combat.lineups import FoeGroup, Lineup
from combat.selectors import project_encounter
from combat.undo import next_redo, next_undo
from config.demo.playing import make_move
from rules.values.refusals import Refusal
from tests.campaigns.log.reading import rows
from tests.combat.ambush import INITIATIVE, Ambush

pytestmark = pytest.mark.slow

MOVES = 30


class SeededDice(random.Random):
    def roll(self, count, sides):
        return [self.randint(1, sides) for _ in range(count)]


def everything(fight):
    living = Character.objects.filter(deleted=False).values_list("id", "sheet", "hidden")
    return ProcedureRun.objects.values_list("state", "over").get(id=fight.id), sorted(living)


def a_random_move(fight, chance):
    gm = fight.gm.user
    shown = project_encounter(*run_for(gm, services.ENCOUNTER, fight.id))
    view, row = shown.view, chance.choice(shown.view.rows)

    def play(action, **fields):
        make_move(gm, fight.id, action, fields)

    meddling = [
        lambda: play("set_wounds", character=row.id, wounds=chance.randrange(4)),
        lambda: play("set_tick", character=row.id, tick=chance.randrange(4)),
        lambda: play("arm", character=row.id, roll=chance.choice(["soak", "initiative"])),
        lambda: play("declare", character=row.id, actions=2),
        lambda: play("correct", target=row.id),
        lambda: play("override", roll="attack", difficulty=chance.randint(2, 10)),
        lambda: play("leave", character=row.id),
        lambda: services.add_combatants(gm, fight.id, Lineup(foes=(FoeGroup(name="Wolf"),))),
        lambda: services.reveal(gm, fight.id, services.Revealing()),
        lambda: delete_character(gm, row.id),
    ]
    if chance.random() < 0.3:
        chance.choice(meddling)()
    elif view.prompt:
        answer = chance.choice(view.prompt.answers)
        play(answer.action, **answer.fields)
    elif not view.move:
        play("initiative")
    elif view.move.spells:
        play("cast", spell=view.move.spells[0].key)
    elif chance.random() < 0.2:
        play(chance.choice(["hold", "pass"]))
    else:
        play("attack", target=row.id)


@pytest.mark.parametrize("seed", range(3))
def test_undoing_any_run_of_moves_restores_the_state_before_it(table, fight, seed, monkeypatch):
    chance, gm = random.Random(seed), table.gm.user
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(seed))
    for who in Character.objects.filter(npc=False):
        dazed = {"conditions": {"dazed": {"name": "Dazed", "dice": -1, "turns": 2}}}
        edit_character(gm, who.id, CharacterPatch(sheet=dazed))
    play = ProcedureRun.objects.get(id=fight.id)
    history, made = [everything(fight)], 0
    while made < MOVES:
        try:
            a_random_move(fight, chance)
        except Refusal:
            assert everything(fight) == history[-1]
            continue
        made += 1
        history.append(everything(fight))
        if chance.random() < 0.15:
            for _ in range(chance.randint(1, min(4, len(history) - 1))):
                undo(gm, next_undo(Campaign.objects.get(), play).event)
                undone = history.pop()
                assert everything(fight) == history[-1]
            if chance.random() < 0.5:
                undo(gm, next_redo(Campaign.objects.get(), play).event)
                history.append(undone)
                assert everything(fight) == undone
    while len(history) > 1:
        undo(gm, next_undo(Campaign.objects.get(), play).event)
        history.pop()
        assert everything(fight) == history[-1]
    assert next_undo(Campaign.objects.get(), play) is None


def test_redo_brings_the_same_dice_back_until_another_move_is_made(table, fight):
    fight.initiative(INITIATIVE)
    fight.play("attack", target="Goblin 2", faces="3 7 5 8")
    waiting = fight.seen()["view"]
    fight.undo()
    fight.undo()
    assert "redo" not in fight.seen(table.player)
    fight.undo("redo")
    fight.undo("redo")
    assert fight.seen()["view"] == waiting
    fight.undo()
    fight.play("hold")
    assert "redo" not in fight.seen()


def press(fight, way="undo"):
    """The page's button, and what it was called."""
    whole = fight.seen()[way]["whole"]
    assert ",".join(whole["events"]) in fight.gm.page(fight.url)
    fight.gm.submit(f"{fight.table.url}undo/", {"events[,]": ",".join(whole["events"])})
    return whole["title"]


def attack_with_typed_dice(fight):
    fight.play("attack", target="Goblin 2", faces="3 7 5 8")
    fight.play("defend", defence="take")
    fight.play("roll", faces="10 4 1 7 8 6 4")
    return fight.play("roll", faces="4")


def test_one_press_takes_back_a_whole_attack_and_one_brings_it_back(fight):
    fight.initiative(INITIATIVE)
    before = everything(fight)
    attack_with_typed_dice(fight)
    after = everything(fight)
    assert fight.sheet("Goblin 2")["wounds"] == 3
    assert (press(fight), everything(fight)) == ("Attack", before)
    assert press(fight) == "Roll initiative"
    assert (press(fight, "redo"), everything(fight)) == ("Roll initiative", before)
    assert (press(fight, "redo"), everything(fight)) == ("Attack", after)
    assert "redo" not in fight.seen()


def test_undoing_one_event_of_an_attack_leaves_the_rest_of_it(fight):
    fight.initiative(INITIATIVE)
    soak = attack_with_typed_dice(fight)
    assert soak["undo"]["event"] == soak["event"]
    fight.undo()
    assert "Soak" in fight.headline


def test_a_whole_attack_is_undone_once_and_all_or_not_at_all(table, fight):
    fight.initiative(INITIATIVE)
    events = attack_with_typed_dice(fight)["undo"]["whole"]["events"]
    after, url = everything(fight), f"{table.path}undo/"
    table.player.post(url, {"events": events[-1:]}, status=403)
    table.gm.post(url, {"events": [events[0], events[2]]}, status=409)
    assert everything(fight) == after
    assert len(table.gm.post(url, {"events": events})["events"]) == 4
    table.gm.post(url, {"events": events}, status=409)


def test_a_ruling_in_the_middle_of_an_attack_is_not_undone_with_its_end(fight):
    fight.initiative(INITIATIVE)
    fight.play("attack", target="Goblin 2", faces="3 7 5 8")
    fight.play("set_wounds", character="Bill", wounds=1)
    fight.play("defend", defence="take")
    fight.play("roll", faces="10 4 1 7 8 6 4")
    assert [press(fight) for _ in range(3)] == ["Defend", "Set wounds", "Attack"]


@pytest.mark.parametrize("since", ["another fight", "an edit"])
def test_a_finished_fight_undoes_nothing_of_what_came_after_it(table, fight, since):
    fight.play("set_wounds", character="Milya", wounds=1)
    milya = fight.id_of("Milya")
    fight.play("end")
    if since == "another fight":
        Ambush(table).play("set_wounds", character="Milya", wounds=2)
    else:
        table.gm.patch(f"characters/{milya}/", {"sheet": {"wounds": 2}})
    assert press(fight) == "End fight"
    assert "undo" not in fight.seen()
    assert fight.sheet("Milya")["wounds"] == 2


def test_a_fight_undoes_past_someone_whose_making_was_undone(table, fight):
    """That undo leaves a state which no move made, and the older differences must still fit."""
    fight.initiative(INITIATIVE)
    bill = fight.id_of("Bill")
    fight.play("hold")
    fight.play("leave", character="Bill")
    table.gm.delete(f"characters/{bill}/")
    while "undo" in fight.seen():
        fight.undo()
    assert fight.headline.startswith("Turn 1 · declaring")
    assert set(fight.rows()) == {"Milya", "Tom", "Goblin 1", "Goblin 2"}


def begin_a_spell(table, fight):
    """Milya's comes off as soon as Tom has acted."""
    spell = {"name": "Spark", "level": 1, "effect": "damage", "dice": 2, "resistible": False}
    sheet = {"spells": {"spark": spell}, "spellcasting": 2}
    table.gm.patch(f"characters/{fight.id_of('Milya')}/", {"sheet": sheet})
    fight.initiative(INITIATIVE | {"Tom": "2 3 5 8 6"})
    fight.play("cast", character="Milya", spell="spark", target="Goblin 1")


def answer_with_typed_dice(fight):
    while prompt := fight.seen()["view"]["prompt"]:
        if prompt["kind"] == "defence":
            fight.play("defend", defence="take")
        else:
            dice = sum(each["dice"] for each in prompt["answers"][0]["preview"]["pool"])
            fight.play("roll", faces=[8] + [2] * (dice - 1))


def by_hand(fight, *, real_dice):
    run = ProcedureRun.objects.get(id=fight.id)
    for fighter in run.state["fighters"]:
        fighter["real_dice"] = real_dice
    run.save()


def test_a_spell_that_waited_for_its_dice_is_undone_apart_from_the_attack_before_it(table, fight):
    begin_a_spell(table, fight)
    before = everything(fight)
    fight.play("attack", target="Goblin 2", faces="8")
    answer_with_typed_dice(fight)
    after = everything(fight)
    assert press(fight) == "Spell"
    assert "Milya rolls" in fight.headline
    assert rows(table.gm, fight.url)[0][1].count("Milya's Spark comes off") == 1
    assert (press(fight), everything(fight)) == ("Attack", before)
    spell, attack, begun = (text for _, text in rows(table.gm, fight.url)[:3])
    assert ("comes off on" in spell, "Tom attacks" in attack, "begins" in begun) == (True,) * 3
    assert [press(fight, "redo"), press(fight, "redo")] == ["Attack", "Spell"]
    assert everything(fight) == after


def test_undo_names_a_spell_that_came_off_in_the_same_move(table, fight, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(1))
    begin_a_spell(table, fight)
    by_hand(fight, real_dice=False)
    fight.play("pass")
    assert [press(fight), press(fight, "redo")] == ["Pass and a spell"] * 2


def test_a_changed_defence_is_undone_by_itself(table, fight):
    fight.initiative(INITIATIVE)
    attack_with_typed_dice(fight)
    before = everything(fight)
    fight.play("defend", defence="dodge", force=True)
    answer_with_typed_dice(fight)
    assert "The GM changes Goblin 2" in table.player.page(fight.url)
    assert (press(fight), everything(fight)) == ("Change the defence", before)
