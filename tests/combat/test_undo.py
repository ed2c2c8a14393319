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
from combat.selectors import next_redo, next_undo, project_encounter
from config.demo.playing import make_move
from rules.values.refusals import Refusal
from tests.combat.ambush import INITIATIVE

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
                undo(gm, next_redo(play).event)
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
