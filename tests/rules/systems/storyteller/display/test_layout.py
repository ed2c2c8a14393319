import pytest

from rules.display.layout import Collection, Dots, Note
from rules.systems.storyteller.gear import SPELLS, WEAPONS
from rules.systems.storyteller.system import SYSTEM
from tests.rules.systems.storyteller.cast import BOOK, CLASSIC, PLATE, preview, sheet

MILYA = sheet(
    attributes={"strength": 2, "dexterity": 4, "stamina": 2},
    abilities={"Melee": 2, "Juggling": 1},
    faith=3,
    willpower={"permanent": 5},
    armour=PLATE,
    weapons={"a": WEAPONS["rapier"].stored()},
    spells={"a": SPELLS["cure-disease"].stored()},
    saved_rolls={"a": {"name": "Pick a lock", "traits": ["Wits"], "modifier": 2, "difficulty": 8}},
)


def rows(who, kind, house=BOOK):
    sections = SYSTEM.layout(who, house)
    return [row for section in sections for row in section.rows if isinstance(row, kind)]


def entries(who):
    return [entry for row in rows(who, Collection) for entry in row.entries]


def guide(**fields):
    return " ".join(note.text for note in rows(sheet(**fields), Note) if note.editing_only)


def test_every_trait_can_be_tapped():
    assert {row.trait for row in rows(MILYA, Dots) if row.trait} == set(SYSTEM.traits(MILYA))


@pytest.mark.parametrize(
    ("title", "dice", "against"),
    [
        ("Rapier", 3, "difficulty 5"),
        ("Rapier damage", 5, "difficulty 6, tens again"),
        ("Plate", 6, "difficulty 6, tens again"),
        ("Soak without armour", 2, "difficulty 6, tens again"),
        ("Cure Disease", 3, "difficulty 6"),
        ("Resist a spell", 5, "difficulty 7"),
        ("Pick a lock", 3, "difficulty 8"),
    ],
)
def test_a_tap_on_an_entry_builds_its_whole_roll(title, dice, against):
    (entry,) = (entry for entry in entries(MILYA) if entry.title == title)
    shown = preview(MILYA, **entry.fills)
    assert (shown.dice, shown.against) == (dice, against)


def test_the_usual_rolls_work_on_a_blank_sheet():
    labels = {preview(sheet(), **entry.fills).label for entry in entries(sheet())}
    assert {"Pick a lock", "Spot a lie", "Dodge", "Parry"} <= labels


def test_the_wound_track_shows_the_penalty_that_rolls_take():
    assert SYSTEM.layout(sheet(wounds=4), CLASSIC)[0].rows[0].tag == "Wounded: −2"


def test_the_guide_gives_the_largest_allowance_to_the_group_with_most_dots():
    text = guide(attributes={"wits": 5, "perception": 2, "charisma": 3})
    assert "Mental 5 of 6, Social 2 of 4, Physical 0 of 3; 6 dots left." in text


def test_the_guide_prices_what_goes_beyond_the_allowances():
    text = guide(attributes={"wits": 5, "perception": 4}, willpower={"permanent": 3}, faith=1)
    assert "Free points: 16 of 15, 1 over." in text


def test_a_players_own_abilities_use_spare_dots_before_free_points():
    assert "Free points: 0 of 15" in guide(abilities={"Juggling": 10, "Cooking": 10, "Chess": 2})
    assert "Free points: 2 of 15" in guide(abilities={"Juggling": 10, "Cooking": 10, "Chess": 3})
