"""A refused value is explained in the game's words, with its character's name."""

import pytest
from django.urls import reverse


@pytest.fixture
def milya(table):
    return table.character(table.player, "Milya")


def fight_of(table, *characters):
    body = {"characters": characters, "hidden": False}
    return table.gm.post(f"{table.path}encounters/", body)["id"]


def test_a_sheets_refusal_names_its_character_and_keeps_its_field(table, milya):
    patch = {"sheet": {"abilities": {"Melee": 11}}}
    refusal = table.player.patch(f"characters/{milya}/", patch, status=400)
    assert refusal["field"] == "sheet.abilities.Melee"
    assert refusal["detail"].startswith("Milya: Melee (Abilities) should be")


def test_a_move_without_its_target_names_who_made_it(table, milya):
    url = reverse("encounter-move", args=[fight_of(table, milya), "attack"])
    refusal = table.gm.submit(url, {"character": milya}, status=400).json()
    assert (refusal["field"], refusal["detail"]) == ("target", "Milya: Target can't be left blank.")


def test_among_several_characters_it_names_the_one_whose_value_is_wrong(table, milya):
    tom = table.character(table.other, "Tom")
    url = reverse("encounter-move", args=[fight_of(table, milya, tom), "initiative"])
    form = {f"faces.{milya}": "7 7", f"faces.{tom}": "7 x"}
    detail = table.gm.submit(url, form, status=400).json()["detail"]
    assert (detail[:5], "“x”" in detail, tom in detail) == ("Tom: ", True, False)


def test_it_never_names_a_character_that_the_asker_cannot_see(table, milya):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    path = f"encounters/{fight_of(table, milya, spy)}/actions/attack/"
    hidden, absent = (
        table.player.post(path, {"character": who}, status=400) for who in (spy, table.id)
    )
    assert hidden == absent
