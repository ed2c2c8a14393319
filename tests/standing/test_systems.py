"""Every system against the system protocol."""

import ast
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from rules.display import layout
from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember
from rules.sheets.template import SheetTemplate
from rules.systems.registry import systems
from rules.values.model import parse
from rules.values.refusals import BadInput
from rules.visibility import Permissions
from tests.rules.dice.scripted import SeededDice
from tests.standing.areas.template import PARTS
from tests.standing.sixes import Sixes

ROOT = Path(__file__).parents[2]
REAL = list(systems().values())


@pytest.fixture(params=[*REAL, Sixes()], ids=lambda each: each.key)
def system(request):
    return request.param


def sheets_of(system):
    return [system.sheet(), *(block.to_sheet() for block in system.starters.values())]


def request_for(system, trait):
    return parse(system.roll_request, {"traits": [trait], system.difficulty_field: 3})


def requests_of(system, sheet):
    return [request_for(system, trait.upper()) for trait in list(system.traits(sheet))[:4]]


def test_a_sheet_and_house_rules_need_no_field_and_survive_storage(system):
    for value in (*sheets_of(system), system.house_rules(), system.catalogue()):
        assert parse(type(value), value.stored()) == value


def test_the_fields_that_it_names_exist_and_notes_are_private(system):
    assert system.shared | system.gms_fields <= set(system.sheet.model_fields)
    assert {system.difficulty_field, *system.called_fields} <= set(system.roll_request.model_fields)
    assert "notes" not in system.shared


def test_a_sheet_holds_no_list_so_that_edits_merge(system):
    for sheet in sheets_of(system):
        assert not [name for name, value in sheet.stored().items() if isinstance(value, list)]


def test_an_empty_edit_changes_nothing_and_an_unknown_field_is_refused(system):
    for sheet in sheets_of(system):
        assert system.revise(sheet, {}) == sheet
    with pytest.raises(BadInput, match="Did you mean “notes”"):
        system.revise(system.sheet(), {"note": ""})


def test_its_layout_shows_the_sheet_and_only_its_own_traits_and_actions(system):
    house = system.house_rules()
    for sheet in sheets_of(system):
        assert isinstance(system.status(sheet, house), system.status_type)
        rows = [row for section in system.layout(sheet, house) for row in section.rows]
        for row in rows:
            if isinstance(row, layout.Button):
                assert row.action in [action.name for action in system.actions]
            if isinstance(row, layout.Dots):
                *parents, last = row.path
                assert reduce(getitem, parents, sheet.stored()).get(last, 0) == row.value
                assert not row.trait or row.trait in system.traits(sheet)


@pytest.mark.parametrize("system", REAL, ids=lambda each: each.key)
def test_every_part_of_a_sheet_has_a_place_on_its_page(system):
    sheet = system.read_sheet({}, SheetTemplate.model_validate(PARTS))
    sections = system.sections(sheet, system.house_rules())
    drawn = {row.path[0] for section in sections for row in section.rows if hasattr(row, "path")}
    unused = set() if system.sheet.uses_specialities else {"specialities"}
    assert drawn == set(system.sheet.model_fields) - unused


def test_a_roll_is_the_one_previewed_and_follows_from_its_dice(system):
    house, rolled = system.house_rules(), 0
    for sheet in sheets_of(system):
        for request in requests_of(system, sheet):
            preview = system.preview(sheet, request, house)
            after, roll = system.roll(sheet, request, house, SeededDice(rolled))
            assert (after, roll) == system.roll(sheet, request, house, SeededDice(rolled))
            assert roll.pool == preview.pool
            assert len(roll.marks) == len(roll.faces)
            assert sum(each.probability for each in preview.chances) == pytest.approx(1)
            assert roll.outcome in [each.outcome for each in preview.chances if each.probability]
            rolled += 1
    assert rolled


def test_an_unknown_trait_is_refused(system):
    request = request_for(system, "Flying Kites")
    with pytest.raises(BadInput, match="Flying Kites"):
        system.roll(system.sheet(), request, system.house_rules(), SeededDice(0))


def test_its_actions_and_moves_have_distinct_names_and_a_description(system):
    procedures = filter(None, (system.encounter, system.call))
    for actions in (system.actions, *(procedure.moves for procedure in procedures)):
        assert len({action.name for action in actions}) == len(actions)
        assert all(action.title and action.__doc__ for action in actions)
    assert system.harm in (None, *system.actions)


@pytest.mark.parametrize("system", REAL, ids=lambda each: each.key)
def test_its_encounter_starts_survives_storage_and_keeps_a_hidden_foe_from_players(system):
    procedure, house = system.encounter, system.house_rules()
    foe = next(iter(system.starters.values())).to_sheet()
    cast = {
        "hero": CastMember("hero", "Hero", system.sheet()),
        "lurker": CastMember("lurker", "Lurker", foe, npc=True, hidden=True),
    }
    gm = Permissions(gm=True)
    state = procedure.start(procedure.opening(), cast, house, gm, SeededDice(1), "t").state
    assert procedure.state.model_validate(state.stored()) == state
    assert set(procedure.members(state)) == set(cast)
    table = GameState(state, cast, house)
    assert "Lurker" in procedure.view(table, gm).model_dump_json()
    for seat in (Permissions(), Permissions(plays=frozenset({"hero"}))):
        assert "lurker" not in procedure.view(table, seat).model_dump_json().lower()
    assert not procedure.view(table, Permissions()).all_offers()


def test_no_code_outside_a_systems_package_names_a_system():
    keys = set(systems())
    sources = [
        path
        for app in [
            "rules",
            "web",
            "accounts",
            "campaigns",
            "characters",
            "combat",
            "scenes",
            "transfer",
            "notify",
        ]
        for path in (ROOT / app).rglob("*.py")
        if not keys & set(path.relative_to(ROOT).parts)
    ]
    naming = [
        f"{path.name}:{node.lineno}"
        for path in sources
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and node.value in keys
    ]
    assert sources
    assert not naming
