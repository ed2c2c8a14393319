import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.values.direction import numbers_in_order, without_controls
from rules.values.folding import folded, sort_key, spelling


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Zoë", "zoe"),
        ("Zoe\u0308", "ZOË"),
        ("Thieves’ Cant", "thieves'  cant"),
        ("Thieves´ Cant", "thieves' cant"),
        ("Lock‑picking", "lock-picking"),
        ("Straße", "STRASSE"),
        ("Søren Łęcki Ǽsa", "soren lecki aesa"),
        ("İzmir ılık", "izmir ilik"),
        ("Ｍｅｌｅｅ", "melee"),
        ("pad\xadlock\u200b", "padlock"),
        ("Ёж", "еж"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"),
        ("שָׁלוֹם", "שלום"),
        ("مُحَمَّد", "محمد"),
        ("⚔\ufe0f", "⚔"),
    ],
)
def test_text_folds_to_what_people_type_for_it(written, typed):
    assert folded(written) == folded(typed)


@pytest.mark.parametrize(("one", "other"), [("мой", "мои"), ("かき", "かぎ"), ("कल", "कुल")])
def test_marks_that_make_another_letter_are_kept(one, other):
    assert folded(one) != folded(other)


@given(st.text(st.characters(max_codepoint=0x52F)))
def test_folding_twice_changes_nothing_more(text):
    assert folded(folded(text)) == folded(text)


def test_names_sort_as_in_a_dictionary():
    assert sorted(["Zombie", "ash wraith", "Éel"], key=sort_key) == ["ash wraith", "Éel", "Zombie"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("resume", "Resume"), ("RÉSUMÉ", "Résumé"), ("resumé", "Resume"), ("resum", None)],
)
def test_of_two_names_that_fold_alike_the_nearer_is_meant(typed, meant):
    assert spelling(typed, ["Résumé", "Resume"]) == meant


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("\u202eBob", "Bob"),
        ("Bob\u200f", "Bob"),
        ("\u2067", "\ufffd"),
        ("می\u200cرا", "می\u200cرا"),
    ],
)
def test_a_name_loses_only_what_turns_text_round(name, kept):
    assert without_controls(name) == kept


def test_only_a_number_after_a_right_to_left_name_is_marked():
    assert numbers_in_order("דוד: כוח 2 → 3") == "דוד: כוח\u200e 2 → 3"


def test_plain_ascii_folds_as_it_does_beside_other_letters():
    for letter in map(chr, range(128)):
        text = f" A{letter}b "
        assert folded(f"{text}é") == f"{folded(text)} e", repr(letter)
