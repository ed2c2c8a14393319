"""Players see foes numbered without gaps, and no name that they saw is changed or reused."""

import pytest

from characters.models import Character, ProcedureRun

pytestmark = pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])


class Fight:
    def __init__(self, table, count, *, hidden, kind="Imp"):
        self.table, self.gm, self.kind = table, table.gm, kind
        table.character(table.player, "Milya")
        body = {"party": True, **self.lineup(count, hidden)}
        self.path = f"encounters/{self.gm.post(f'{table.path}encounters/', body)['id']}/"

    def lineup(self, count, hidden):
        return {"foes": [{"name": self.kind, "count": count, "stat_block": {}}], "hidden": hidden}

    def add(self, count=1, *, hidden=False):
        self.gm.post(f"{self.path}combatants/", self.lineup(count, hidden))

    def foes(self, person=None):
        """By id, in the order in which they joined."""
        view = (person or self.gm).get(self.path)["view"]
        rows = view.get("rows") or [row for rung in view["rungs"] for row in rung["rows"]]
        return {row["id"]: row["name"] for row in rows if row["name"] != "Milya"}

    def names(self):
        return list(self.foes().values())

    def seen(self):
        return sorted(self.foes(self.table.player).values())

    def id_of(self, name):
        return next(key for key, each in self.foes().items() if each == name)

    def reveal(self, *names):
        body = {"characters": [self.id_of(name) for name in names]} if names else {}
        self.gm.post(f"{self.path}reveal/", body)

    def edit(self, name, /, **patch):
        self.gm.patch(f"characters/{self.id_of(name)}/", patch)

    def take_out(self, name):
        who = self.id_of(name)
        action = "leave" if self.table.campaign.system_key == "storyteller" else "withdraw"
        self.gm.post(f"{self.path}actions/{action}/", {"character": who})
        return who


def test_a_foe_in_plain_sight_is_numbered_as_if_the_hidden_were_not_there(table):
    fight = Fight(table, 2, hidden=True)
    fight.add()
    assert (fight.seen(), fight.names()) == (["Imp"], ["Imp 3", "Imp 2", "Imp"])
    assert "Imp 1" in table.log(table.gm)
    assert "Imp " not in table.log(table.player).replace("Imp joins", "")
    fight.reveal()
    assert fight.seen() == ["Imp", "Imp 2", "Imp 3"]


@pytest.mark.parametrize("way", ["fight", "sheet"])
def test_a_foe_takes_the_next_number_however_it_is_revealed(table, way):
    fight = Fight(table, 1, hidden=False)
    fight.add(3, hidden=True)
    fight.reveal("Imp 4") if way == "fight" else fight.edit("Imp 4", hidden=False)
    assert (fight.seen(), fight.names()) == (["Imp", "Imp 2"], ["Imp", "Imp 4", "Imp 3", "Imp 2"])
    assert "Imp 4" not in table.log(table.player)


@pytest.mark.parametrize("older", [False, True], ids=["new", "saved before numbers were kept"])
def test_the_name_of_a_foe_that_left_is_kept_for_its_return(table, older):
    fight = Fight(table, 2, hidden=False)
    if older:
        ProcedureRun.objects.update(foe_numbers=None)
    second = fight.take_out("Imp 2")
    fight.add()
    fight.gm.post(f"{fight.path}combatants/", {"characters": [second]})
    assert (fight.seen(), fight.foes()[second]) == (["Imp 1", "Imp 2", "Imp 3"], "Imp 2")


def test_a_name_that_was_seen_is_not_reused_once_its_foe_is_hidden_renamed_or_deleted(table):
    fight = Fight(table, 3, hidden=False)
    fight.edit("Imp 1", hidden=True)
    fight.edit("Imp 2", name="Chief")
    fight.gm.delete(f"characters/{fight.id_of('Imp 3')}/")
    fight.add()
    fight.reveal()
    assert fight.names() == ["Imp 1", "Chief", "Imp 4"]


def test_a_foe_that_was_never_seen_gives_way_when_it_returns_to_find_its_number_taken(table):
    fight = Fight(table, 1, hidden=True)
    lurker = fight.take_out("Imp")
    fight.add()
    fight.gm.post(f"{fight.path}combatants/", {"characters": [lurker]})
    fight.reveal()
    assert fight.names() == ["Imp", "Imp 2"]


def test_a_number_that_is_part_of_a_name_is_left_alone(table):
    fight = Fight(table, 1, hidden=True, kind="Unit 7")
    fight.add(hidden=True)
    fight.edit("Unit 7 2", name="Prisoner 24")
    fight.reveal()
    assert fight.seen() == ["Prisoner 24", "Unit 7"]


def test_undo_gives_back_the_provisional_numbers_and_redo_the_final_ones(table):
    fight = Fight(table, 3, hidden=True)
    fight.reveal("Imp 3")
    revealed = fight.names()
    undo = table.undo()
    assert fight.names() == ["Imp 1", "Imp 2", "Imp 3"]
    table.gm.post(f"events/{undo['id']}/undo/")
    assert fight.names() == revealed


def test_an_undone_reveal_leaves_no_gap_and_cannot_be_redone_onto_a_name_now_in_use(table):
    fight = Fight(table, 3, hidden=True)
    fight.reveal("Imp 1")
    undo = table.undo()
    fight.reveal("Imp 3")
    table.gm.post(f"events/{undo['id']}/undo/", status=409)
    assert fight.seen() == ["Imp"]
    assert len(set(Character.objects.filter(place="foe").values_list("name"))) == 3
