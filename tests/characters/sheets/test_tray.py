"""What the sheet puts in the tray, and what the tray says of it."""

import html
import json
import re

import pytest

from characters.models import Character


def sheet_of(table, sheet):
    return f"/characters/{table.character(table.player, 'Milya', sheet)}/"


def shortcuts(page):
    fills = (json.loads(html.unescape(each)) for each in re.findall('data-fills="(.*?)"', page))
    return {each["label"]: each["traits"] for each in fills}


def save_roll(table, milya, traits, **options):
    form = {"_path": '["saved_rolls", "a"]', "name": "Lunge", "traits[,]": traits}
    return table.player.submit(f"{milya}entry/", form, **options)


def test_a_saved_roll_finds_its_traits_in_any_letter_case(table):
    milya = sheet_of(table, {})
    save_roll(table, milya, "Dexterity, melee")
    assert shortcuts(table.player.page(milya))["Lunge"] == ["Dexterity", "Melee"]


def test_a_saved_roll_with_a_misspelt_trait_is_refused(table):
    milya = sheet_of(table, {})
    assert "Melee" in save_roll(table, milya, "Dexterity, Mele", status=400).json()["detail"]
    assert "Lunge" not in table.player.page(milya)


def test_one_that_is_already_stored_so_names_its_fault_and_holds_up_no_edit(table):
    milya = sheet_of(table, {})
    stored = Character.objects.get()
    stored.sheet["saved_rolls"] = {"a": {"name": "Lunge", "traits": ["Dexterity", "Mele"]}}
    stored.save()
    table.player.patch(milya[1:], {"sheet": {"wounds": 1}})
    page = table.player.page(milya)
    assert "“Mele”" in page
    assert "Lunge" not in shortcuts(page)


@pytest.mark.parametrize(
    ("system", "place"),
    [("storyteller", "abilities"), ("unknown", "skills"), ("challenges", "skills")],
)
def test_adding_a_skill_that_the_sheet_has_leaves_its_rating(table, place):
    milya = sheet_of(table, {place: {"Melee": 4}})
    form = {"_path": json.dumps([place]), "name": " melee"}
    refusal = table.player.submit(f"{milya}skill/", form, status=400).json()
    assert "already have" in refusal["detail"]
    assert table.player.get(milya[1:])["sheet"][place] == {"Melee": 4}


@pytest.mark.parametrize("system", ["challenges"])
@pytest.mark.parametrize(
    ("typed", "skills"),
    [
        ("Glaciology 7", {"Glaciology": 7}),
        ("Medicine: 4, Stealth", {"Medicine": 4, "Stealth": 1}),
        ("Lore (ghosts, fae) 2", {"Lore (ghosts, fae)": 2}),
        ("Area 51 lore", {"Area 51 lore": 1}),
    ],
)
def test_a_new_skill_takes_the_rating_that_is_typed_after_it(table, typed, skills):
    milya = sheet_of(table, {})
    table.player.submit(f"{milya}skill/", {"_path": '["skills"]', "name": typed})
    assert table.player.get(milya[1:])["sheet"]["skills"] == skills


@pytest.mark.parametrize("system", ["unknown"])
@pytest.mark.parametrize("traits", ["traits[]=Swords", "traits[]=Strength&traits[]=Wits"])
def test_an_unfinished_pool_says_what_it_lacks(table, traits):
    milya = sheet_of(table, {"skills": {"Swords": 2}})
    assert re.search(r"picked[^<]*attribute", table.player.page(f"{milya}preview/?{traits}"))
