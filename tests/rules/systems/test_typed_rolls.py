from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice.notation.plain import roll_plain
from rules.dice.notation.syntax import Misread
from rules.systems.registry import system_named
from rules.systems.typed_rolls import PlainReading, understand
from rules.values.model import parse
from rules.values.refusals import BadInput, Refusal
from tests.rules.dice.scripted import SeededDice, faces, scripted
from tests.rules.wording import refusal

SHEETS = {
    "storyteller": {
        "attributes": {"dexterity": 3},
        "abilities": {"Melee": 2, "Lock-picking": 1, "Man at Arms": 1, "剣術": 2, "Top 10": 1}
        | {"Thieves' Cant": 1, "Épée": 1},
    },
    "unknown": {"skills": {"Arcana:Curses": 2}},
    "challenges": {"skills": {"Biology": 6}},
}
SWING = {"traits": ["Dexterity", "Melee"]}
STORYTELLER_POOL = {"dice": 5, "difficulty": 6, "reroll_tens": False}
ADVANTAGE = {"dice": 5, "target": 8, "again": 10, "open_ended": True}


def read(text, key="storyteller"):
    system = system_named(key)
    return understand(text, system, parse(system.sheet, SHEETS[key]), system.house_rules())


def fields(text, key="storyteller"):
    return read(text, key).request.model_dump(mode="json", exclude_unset=True)


def rolled(text, shown, key="storyteller"):
    reading = read(text, key)
    return roll_plain(reading.plain, reading.label, scripted(), faces(shown))


@pytest.mark.parametrize("text", ["5D10", " 5 d10 ", "dex + Melee", "5", "3+2", "/r 5d10"])
def test_five_dice_can_be_typed_in_many_ways(text):
    assert read(text).preview.dice == 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dex + melee 7", {**SWING, "difficulty": 7}),
        ("DEX MELEE vs 7", {**SWING, "difficulty": 7}),
        ("dex+melee-1@8", {**SWING, "modifier": -1, "difficulty": 8}),
        ("dex + melee wp 7", {**SWING, "difficulty": 7, "willpower": True}),
        ("dex + melee 7 wp", {**SWING, "difficulty": 7, "willpower": True}),
        ("dex + melee # at 9 + luck", {**SWING, "label": "at 9 + luck"}),
        ("mis wea + lock-p + 剣", {"traits": ["Missile Weapon", "Lock-picking", "剣術"]}),
        ("man at arms at 4", {"traits": ["Man at Arms"], "difficulty": 4}),
        ('"top 10" 5', {"traits": ["Top 10"], "difficulty": 5}),
        ("wits + thieves’ cant", {"traits": ["Wits", "Thieves' Cant"]}),
        ("dex + epe", {"traits": ["Dexterity", "Épée"]}),
        ("dex + melee + -1 7", {**SWING, "modifier": -1, "difficulty": 7}),
        ("5d10 8", {"dice": 5, "difficulty": 8}),
        ("5d10>6f1", STORYTELLER_POOL),
        ("5d10cs>=6df=1", STORYTELLER_POOL),
        ("5d10cs>5df<2", STORYTELLER_POOL),
        ("5d10 t6 f1", STORYTELLER_POOL),
        ("{5d10!}>6f1", {**STORYTELLER_POOL, "reroll_tens": True}),
    ],
)
def test_text_becomes_a_storyteller_roll(text, expected):
    assert fields(text) == expected


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("unknown", "{5d10!}>8", ADVANTAGE),
        ("unknown", "5d10x10cs>=8", ADVANTAGE),
        ("unknown", "5d10 t8 ie10", ADVANTAGE),
        ("unknown", "5d10x>8cs>=8", {**ADVANTAGE, "again": 9}),
        ("unknown", "int + arc:cur 3", {"traits": ["Intelligence", "Arcana:Curses"], "needed": 3}),
        ("challenges", "bio vs 7", {"traits": ["Biology"], "difficulty": 7}),
        ("challenges", "5 vs 7 boost", {"skill": 5, "difficulty": 7, "boost_dice": 1}),
        ("challenges", "bio boost3", {"traits": ["Biology"], "boost_dice": 3}),
    ],
)
def test_each_system_says_what_its_own_rolls_look_like(key, text, expected):
    assert fields(text, key) == expected


@pytest.mark.parametrize("key", SHEETS)
def test_a_systems_own_examples_are_its_own_rolls(key):
    examples = system_named(key).dialect.examples
    assert all(read(text, key).preview.chances for text in examples)


@pytest.mark.parametrize(
    ("key", "text", "shown", "successes"),
    [
        ("storyteller", "5d10>6", "1 1 6 7 2", 2),
        ("storyteller", "{2d10!}>8", "10 1 8", 2),
        ("storyteller", "2d10 t6 f1 ie9", "9 1 7", 1),
        ("storyteller", "2d6>4f1", "1 1", -2),
        ("unknown", "3d10>8f1", "1 8 9", 1),
        ("unknown", "2d10>6", "6 7", 2),
        ("unknown", "2d10 t10 ie9", "9 2 10 3", 1),
        ("challenges", "2d10cs>6", "6 7", 1),
    ],
)
def test_a_count_that_the_system_lacks_is_rolled_as_written(key, text, shown, successes):
    assert "rolled as written" in read(text, key).sentence
    assert rolled(text, shown, key).successes == successes


@pytest.mark.parametrize(
    ("text", "shown", "total"),
    [
        ("2d6+1", "3 4", 8),
        ("d100", "0", 100),
        ("d%", "42", 42),
        ("d10", "7", 7),
        ("2d10+0", "1 7", 8),
        ("d4 - 2d6 − 1", "1 6 6", -12),
        ("2d6!", "6 2 3", 11),
    ],
)
def test_plain_dice_are_added_up(text, shown, total):
    roll = rolled(text, shown)
    assert roll.rating == sum(term.dice for term in roll.rating_terms) == total


def test_a_plain_roll_takes_exactly_its_faces():
    with pytest.raises(BadInput, match="needs 2 faces; you gave 3"):
        rolled("2d6", "1 2 3")


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("dex + mel 7 wp", "Storyteller: Dexterity 3 + Melee 2, difficulty 7, spending Willpower."),
        ("5d10", "Storyteller: 5 dice, difficulty 6. To add the dice up instead, type 5d10+0."),
        ("2d6+1", "For a total from 3 to 13, roll 2d6 and add 1."),
    ],
)
def test_a_reading_says_what_was_understood(text, sentence):
    assert read(text).sentence == sentence


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("5d1[O]", "character 4"),
        ("/roll 5d1[O]", "character 10"),
        ("[in] + law", "Intelligence, Intimidation and Intuition"),
        ("dex + [mellee]", "Did you mean “Melee”"),
        ("dex + [dex]", "twice"),
        ("dex [- melee]", "not taken away"),
        ("dex +[]", "something is missing"),
        ("dex [at]", "a number after this"),
        ("dex [11]", "less than or equal to 10"),
        ("dex 7 [8]", "doesn't belong"),
        ("dex 3 [+] melee 2", "doesn't belong"),
        ("dex 7 [quickly]", "Put # before a label"),
        ("dex + 2[d6]", "plain numbers"),
        ("[999999999]", "100"),
        ("[999999999]d10", "from 1 to 100"),
        ("60d6 + [60 d6]", "at most 100 dice"),
        ("2[d1]", "from 2"),
        ("2d6 [1]", "put \\+ before it"),
        ("4d6[k]h3", "isn't understood"),
        ("5d10[!>8]", "Roll20 would add"),
        ("5d10>6[+]1", "tools differ"),
        ("5d10>6[f2]", "only 1s"),
        ("5d10>6[>7]", "already has"),
        ("5d10[f1]", "either added up or counted"),
        ("5d10[>11]", "no face"),
        ("5d10[cs6]", "only the face 6"),
        ("5d10cs>=8[x10]", "Put this first"),
        ("5d10 t8 [ie1]", "without end"),
        ("5d10 t8 [e]10", "isn't understood"),
    ],
)
def test_a_mistake_is_pointed_at(marked, words):
    with pytest.raises(Misread, match=words) as mistake:
        read(marked.replace("[", "").replace("]", ""))
    assert (mistake.value.start, mistake.value.end) == (marked.index("["), marked.index("]") - 1)


def test_two_words_cannot_both_settle_one_thing():
    with pytest.raises(Misread, match="already has “3”"):
        read("6 open 3", "unknown")


def test_endless_text_is_refused():
    with pytest.raises(BadInput, match="at most 400 characters"):
        read("1+" * 10_000)


PIECES = (
    *("dex", "melee", "int", "bio", "wp", "adv", "open", "boost", "at", "vs", "剣", "İ", "ſ", "ı"),
    *("5d10", "2d6", "d", "D", "d%", "0", "1", "6", "8", "10", "101", "٣", "²"),
    *("+", "-", "−", ">", ">=", "<", "=", "!", "x", "cs", "df", "f", "t", "ie", "{", "}"),
    *(" ", " ", "\n", "\xa0", "#", "@", '"', ":", "/r ", "/gr ", "[[", "]]", "[a]", " ! "),
)


@settings(max_examples=600)
@given(
    st.sampled_from(list(SHEETS)),
    st.sampled_from(["", "5d10", "dex", "{3d10"]),
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text(max_size=8),
)
def test_any_text_is_rolled_or_refused_at_a_place_within_it(key, opening, rest):
    system, text = system_named(key), opening + rest
    try:
        reading = read(text, key)
        if isinstance(reading, PlainReading):
            roll = roll_plain(reading.plain, reading.label, SeededDice(1))
            assert len(roll.marks) == len(roll.faces) >= roll.dice > 0
        else:
            sheet = parse(system.sheet, SHEETS[key])
            _, roll = system.roll(sheet, reading.request, system.house_rules(), SeededDice(1))
            assert roll.outcome
    except Misread as mistake:
        assert 0 <= mistake.start <= mistake.end <= len(text)  # noqa: PT017
    except Refusal as refusal:
        assert refusal.field  # noqa: PT017


@settings(max_examples=150)
@given(
    key=st.sampled_from(list(SHEETS)),
    dice=st.integers(1, 12),
    target=st.integers(2, 10),
    ones=st.booleans(),
    again=st.sampled_from([None, 8, 9, 10]),
    seed=st.integers(0, 999),
)
def test_every_tools_spelling_rolls_what_it_says(key, dice, target, ones, again, seed):
    system = system_named(key)
    spellings = (
        f"{{{dice}d10{f'!>{again}' * bool(again)}}}>{target}{'f1' * ones}",
        f"{dice}d10{f'x>={again}' * bool(again)}cs>{target - 1}{'df=1' * ones}",
        f"{dice}d10 t{target}{' f1' * ones}{f' ie{again}' * bool(again)}",
    )
    for text in spellings:
        reading = read(text, key)
        plain = isinstance(reading, PlainReading)
        if plain:
            roll = roll_plain(reading.plain, "", SeededDice(seed))
        else:
            house = system.house_rules()
            _, roll = system.roll(system.sheet(), reading.request, house, SeededDice(seed))
        net = sum(face >= target for face in roll.faces) - ones * roll.faces.count(1)
        assert roll.successes == (net if plain else max(0, net))
        assert len(roll.faces) == dice + sum(face >= (again or 11) for face in roll.faces)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("50d6+50d4", "For a total from 100 to 500, roll 50d6 and add 50d4."),
        ("2d6+1+2-d4", "For a total from 1 to 14, roll 2d6, subtract 1d4 and add 3."),
        ("d%", "For a total from 1 to 100, roll 1d100."),
        ("2d6!+1d4", "For a total, roll 2d6 (with a new die for each 6) and add 1d4."),
        (
            "3d6>5",
            (
                "Roll 3d6 and count each 5 or more. That is not how Storyteller counts, so it is "
                "rolled as written."
            ),
        ),
        (
            "3d6>6",
            (
                "Roll 3d6 and count each 6. That is not how Storyteller counts, so it is rolled "
                "as written."
            ),
        ),
        (
            '"Lock-picking" + dex wp',
            "Storyteller: Lock-picking 1 + Dexterity 3, difficulty 6, spending Willpower.",
        ),
        ("dex".ljust(400), "Storyteller: Dexterity 3, difficulty 6."),
    ],
)
def test_what_was_understood_is_said_in_a_sentence(text, sentence):
    assert read(text).sentence == sentence


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "5d10f1",
            (
                "Misread(text): At “f1” (character 5): dice are either added up or counted, as in "
                "2d6+1 or 5d10>6f1."
            ),
        ),
        ("5d10>1f1", "Misread(text): At “f1” (character 7): a 1 can't both succeed and cancel."),
        (
            "4d10!>8",
            (
                "Misread(text): At “!>8” (character 5): Roll20 would add these dice up. To count "
                "them, write {4d10!}>8."
            ),
        ),
        (
            "5d10 t8 ie>9",
            "Misread(text): At “ie>9” (character 9): write the face alone, as in ie10.",
        ),
        ("2d1", "Misread(text): At “d1” (character 2): a die's sides are from 2 to 1,000."),
        ("0d6", "Misread(text): At “0” (character 1): the number of dice is from 1 to 100."),
        (
            "d6+1000001",
            "Misread(text): At “1000001” (character 4): a number is from 0 to 1,000,000.",
        ),
        (
            "2d6+",
            (
                "Misread(text): At the end: something is missing. Dice are written like 2d6+1, "
                "5d10>6f1 or 5d10 t8 ie10."
            ),
        ),
        (
            "dex +",
            (
                "Misread(text): At the end: something is missing. Join traits with +, and put any "
                "difficulty after them."
            ),
        ),
        (
            "5 frobnicate",
            (
                "Misread(text): At “frobnicate” (character 3): this isn't understood. After a pool"
                " you can put: wp, tens. Put # before a label."
            ),
        ),
        ("dex".ljust(401), "BadInput(text): A typed roll holds at most 400 characters."),
    ],
)
def test_what_was_not_understood_is_pointed_at(text, said):
    assert refusal(read, text) == said


def test_a_fault_is_cut_out_of_its_text_for_the_page_to_mark():
    parts = []
    for text in ("dex + zzz 7", "dex +"):
        with pytest.raises(Misread) as fault:
            read(text)
        parts.append(fault.value.within(text))
    assert parts == [("dex + ", "zzz", " 7"), ("dex +", "…", "")]


def test_a_plain_roll_keeps_its_label_its_dice_and_how_they_were_counted():
    added = rolled("2d6+d8 #Rocks", "1 2 8")
    assert (added.label, added.faces, added.sides, added.typed) == ("Rocks", (1, 2, 8), 8, True)
    count = rolled("2d6x cs>4", "6 2 5")
    assert (count.label, count.sides, count.rerolled, count.verdict) == (
        "2d6x cs>4",
        6,
        1,
        "2 successes",
    )
    assert count.against == "d6, counting each 5 or more, with a new die for each 6"


def test_without_a_sheet_a_trait_is_refused_with_the_reason():
    system = system_named("storyteller")
    assert refusal(understand, "dex", system, None, system.house_rules()) == (
        "Misread(text): At “dex” (character 1): there is no trait to look up. Roll as a "
        "character who has it."
    )


def test_two_switches_are_both_said_and_a_count_needs_its_successes():
    assert (
        read("dex wp tens").sentence
        == "Storyteller: Dexterity 3, difficulty 6, tens again, spending Willpower."
    )
    assert (
        refusal(read, "{5d10}f1")
        == "Misread(text): At “f1” (character 7): say what counts as a success, as in >6."
    )


@pytest.mark.parametrize(("text", "total"), [("1d6 + -1", 3), ("1d6 - -1", 5), ("1d6++2", 6)])
def test_a_modifier_may_bring_its_own_sign(text, total):
    assert rolled(text, "4").rating == total


def test_foundrys_count_on_a_braced_pool_counts_each_die_and_not_their_sum():
    assert rolled("{5d10}cs>=6", "6 7 8 2 1").successes == 3


def test_foundrys_ones_cancel_on_either_side_of_the_count():
    assert fields("5d10df=1cs>=6") == STORYTELLER_POOL
    assert rolled("5d10df=1cs>=6", "6 7 8 2 1", "unknown").successes == 2


@pytest.mark.parametrize(("face", "successes"), [("19", 0), ("20", 1)])
def test_cs_counts_successes_and_never_marks_a_critical(face, successes):
    roll = rolled("1d20cs>19", face)
    assert (roll.successes, roll.rating) == (successes, None)


@pytest.mark.parametrize(
    ("text", "clean", "visibility"),
    [
        ("/gmroll 5d10>6f1", "5d10>6f1", "gm"),
        ("/GR dex + melee 7", "dex + melee 7", "gm"),
        ("/br 2d6", "2d6", "blind"),
        ("[[5d10>6f1]]", "5d10>6f1", "public"),
        ("Sword: [[/gmr 5d10>6f1]]", "5d10>6f1 # Sword", "gm"),
        ("/gr [[2d6]] fire", "2d6 # fire", "gm"),
        ("/r 1d20+5 to hit", "1d20+5 # to hit", "public"),
        ("5d10 t6 f1 ! sword 2", "5d10 t6 f1 # sword 2", "public"),
        ("2d6 ! fire", "2d6 # fire", "public"),
        ("2d6! fire", "2d6! # fire", "public"),
        ("2d6 xp for the fight", "2d6 # xp for the fight", "public"),
        ("2d6[fire]+1", "2d6+1 # fire", "public"),
        ("dex + melee 7 ! riposte", "dex + melee 7 # riposte", "public"),
    ],
)
def test_other_tools_commands_brackets_and_labels_are_read(text, clean, visibility):
    found, plain = read(text), read(clean)
    assert found.sentence.startswith(plain.sentence)
    assert ("Only the GM" in found.sentence) == (visibility != "public")
    assert found == replace(plain, sentence=found.sentence, visibility=visibility)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("/sr 2d6", "/sr"),
        ("5d10 8 wp", "wp"),
        ("4d6 kh", "kh"),
        ("1d20 advantage", "advantage"),
        ("2d6 fire + 2", "f"),
        ("[[2d6]] + 3", "3"),
        ("[[2d6]] and [[d4]]", "[["),
        ("/gr [[5d1O]]", "O"),
    ],
)
def test_what_could_change_a_roll_is_never_taken_for_a_label(text, fault):
    with pytest.raises(Misread) as mistake:
        read(text)
    assert mistake.value.within(text)[1] == fault


@pytest.mark.parametrize("label", ["read the runes", "Listen at the door", "cut him down!"])
def test_a_phrase_after_the_difficulty_is_the_label(label):
    assert fields(f"/r dex + melee 7 {label}") == {**SWING, "difficulty": 7, "label": label}
    assert label in read(f"dex + melee wp 7 {label}").sentence


@pytest.mark.parametrize(
    "words",
    [
        *("wq", "tesn", "stelth", "riposte", "wp wq", "wp read runes", "read runes wp"),
        *("spend willpwer", "use pw", "ten again", "with stelth", "and alert", "plus two"),
        *("reroll ones", "in secret", "the d6", "read runes # twice", "and the"),
    ],
)
def test_what_may_be_an_option_or_a_trait_is_no_label(words):
    with pytest.raises(Misread, match="Put # before a label"):
        read(f"dex + melee 7 {words}")


def test_the_unknowns_own_abbreviations_name_its_attributes():
    assert fields("CON", "unknown")["traits"] == ["Constitution"]
    assert fields("cnv + arc:cur", "unknown")["traits"] == ["Conviction", "Arcana:Curses"]


@pytest.mark.parametrize("key", ["storyteller", "unknown"])
@pytest.mark.parametrize("text", ["wit + int", "wit INT"])
def test_three_letters_mean_the_attribute_whatever_else_begins_with_them(key, text):
    system = system_named(key)
    sheet = parse(system.sheet, {system.sheet.skills_field: {"Interrogation": 1, "Witchcraft": 1}})
    reading = understand(text, system, sheet, system.house_rules())
    assert reading.request.traits == ("Wits", "Intelligence")
