from random import Random

import pytest

from rules.values.merging import Origin, merge_text


@pytest.mark.parametrize(
    ("base", "typed", "stored", "result"),
    [
        ("", "Cursed.", "Owes ten.", "Owes ten.\nCursed."),
        ("A red hat", "A red hat too", "A blue hat", "A blue hat too"),
        ("A red hat", "A green hat", "A blue hat", "A blue\ngreen hat"),
        ("Owes", "Owes ten", "Owes\nCursed", "Owes ten\nCursed"),
        ("Cur", "Cursed", "Owes\nCur", "Owes\nCursed"),
        ("Old.", "", "Old.\nNew.", "\nNew."),
        ("Old.", "Old. New.", "", " New."),
        ("Old.", "", "Old.", ""),
        ("a\nb", "a\nb c", "a\r\nb", "a\nb c"),
        ("a\nb", "a\nb", "a\r\nb", "a\r\nb"),
        ("", "Cursed.", "Owes ten.\nCursed.", "Owes ten.\nCursed."),
    ],
)
def test_both_sides_edits_are_kept(base, typed, stored, result):
    assert merge_text(Origin(base), typed, stored) == result


@pytest.mark.parametrize("stored", ["Owes ten.", "Owes ten.\nCursed by"])
def test_a_save_without_an_answer_counts_once_whether_or_not_it_was_stored(stored):
    origin = Origin("", ("Cursed by",))
    assert merge_text(origin, "Cursed by Ost.", stored) == "Owes ten.\nCursed by Ost."


@pytest.mark.parametrize("seed", range(100))
def test_each_word_that_two_people_add_is_kept_once(seed):
    chance = Random(seed)
    stored = "The duke.\nThe ford."
    pages = [stored, stored]
    for number in range(12):
        who = chance.randrange(2)
        base = pages[who]
        place = chance.choice([at for at, each in enumerate(f"{base} ") if each.isspace()])
        gap = chance.choice(" \n")
        typed = f"{base[:place]}{gap}w{number}x{base[place:]}"
        stored = merge_text(Origin(base), typed, stored)
        pages[who] = chance.choice((typed, stored))
    assert [stored.count(f"w{number}x") for number in range(12)] == [1] * 12


def test_edits_at_both_ends_of_long_notes_leave_the_middle_to_someone_else():
    base = "\n".join(f"Day {day} on the long road." for day in range(1000))
    stored = base.replace("Day 500 on", "Day 500 off")
    assert merge_text(Origin(base), f"Start {base} End", stored) == f"Start {stored} End"
