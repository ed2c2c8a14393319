import pytest

from rules.display.layout import Button, Note
from rules.sheets.pools import ticks
from rules.systems.challenges.actions import ChallengesRest, ResistStrain, TakeStrain
from rules.systems.challenges.bestiary import ChallengesStatBlock
from rules.systems.challenges.sheet import Strain
from rules.systems.challenges.system import SYSTEM
from rules.values.model import parse
from rules.values.refusals import BadInput, NotNow
from tests.rules.dice.scripted import scripted
from tests.rules.systems.challenges.cast import HOUSE, RIBS, ann, surgeon
from tests.rules.wording import Said

WEARY = {"weary": Strain(label="Weary")}


def test_a_skill_has_any_name_and_may_be_stored_above_10():
    skills = {"Скрытность": 12, "剣術": 3, "🧰Repair": 0}
    assert SYSTEM.traits(SYSTEM.revise(SYSTEM.sheet(), {"skills": skills})) == skills


@pytest.mark.parametrize(
    "patch", [{"willpower": 21}, {"willpower": -1}, {"skills": {str(n): 1 for n in range(201)}}]
)
def test_a_sheet_keeps_to_its_limits(patch):
    with pytest.raises(BadInput):
        SYSTEM.revise(surgeon(), patch)


def test_only_a_strain_marked_as_an_impairment_impairs():
    statuses = [SYSTEM.status(surgeon(strains=each), HOUSE) for each in ({}, WEARY, WEARY | RIBS)]
    assert [status.impaired for status in statuses] == [False, False, True]
    assert [status.condition for status in statuses] == ["Well", "Strained", "Impaired"]


@pytest.mark.parametrize(
    ("before", "strains", "hours", "after"),
    [(0, {}, 1, 0), (0, {}, 5, 2), (3, {}, 24, 6), (1, WEARY, 24, 4), (9, {}, 8, 9)],
)
def test_rest_gives_1_willpower_per_two_hours_up_to_6_or_4_with_any_strain(
    before, strains, hours, after
):
    who = ann(willpower=before, strains=strains)
    assert ChallengesRest(hours=hours).apply(who, HOUSE, scripted()).sheet.willpower == after


def resist(who, server="", strain="ribs", **fields):
    return ResistStrain(strain=strain, **fields).apply(who, HOUSE, scripted(server))


def test_resisting_costs_1_willpower_at_3_plus_severity_and_success_clears_the_impairment():
    done = resist(ann(strains=RIBS), skill="biology")
    assert done.lines[0].roll.against == "Difficulty 5"
    assert (done.sheet.willpower, done.sheet.impaired) == (5, False)
    assert done.sheet.strains["ribs"].severity == 2


def test_a_failed_resistance_is_paid_for_and_its_boost_costs_double():
    done = resist(ann(strains=RIBS), "2 4", boost_dice=2)
    assert (done.sheet.willpower, done.sheet.impaired) == (1, True)
    assert done.lines[0].roll.spent == ("5 Willpower",)


def test_resisting_needs_an_impairment_and_all_of_its_willpower():
    with pytest.raises(NotNow, match="takes 3 Willpower"):
        resist(ann(strains=RIBS, willpower=2), boost_dice=1)
    with pytest.raises(NotNow, match="no Impairment"):
        resist(ann(strains=WEARY), strain="weary")
    with pytest.raises(BadInput, match="no such Strain"):
        resist(ann())


def test_the_sheet_offers_to_resist_each_impairment_and_calls_the_table_a_stand_in():
    layout = SYSTEM.layout(surgeon(strains=WEARY | RIBS), HOUSE)
    rows = [row for section in layout for row in section.rows]
    assert [row.label for row in rows if isinstance(row, Button)] == ["Rest", "Resist Broken ribs"]
    assert any("stand-in" in row.text for row in rows if isinstance(row, Note))


def test_a_stat_block_is_a_line_of_skills():
    block = ChallengesStatBlock(skills="Sleight of Hand 6,  剣術 4;")
    assert block.to_sheet().skills == {"Sleight of Hand": 6, "剣術": 4}


@pytest.mark.parametrize(("skills", "reason"), [("Fencing", "a name and a"), ("Lore 101", "100")])
def test_an_unreadable_stat_block_says_why(skills, reason):
    with pytest.raises(BadInput, match=reason):
        parse(ChallengesStatBlock, {"skills": skills})


def test_a_new_strain_joins_those_already_there():
    first = TakeStrain(label="Weary").apply(ann(), HOUSE, scripted("")).sheet
    ribs = TakeStrain(label="Broken ribs", severity=2, impairment=True)
    done = ribs.apply(ann(strains=first.strains), HOUSE, scripted(""))
    assert list(done.sheet.strains.values()) == [WEARY["weary"], RIBS["ribs"]]
    assert done.lines[0] == Said("ann", "Ann", exact=["Impairment", "Broken ribs", "2"], tone="bad")


def test_a_full_sheet_takes_no_more_strains():
    full = ann(strains={str(n): Strain(label="Weary") for n in range(200)})
    with pytest.raises(NotNow, match="at most 200"):
        TakeStrain(label="Cold").apply(full, HOUSE, scripted(""))


def test_no_speciality_is_offered_but_a_stored_one_still_shows():
    def rows(sheet):
        return [each.rows for each in SYSTEM.sections(sheet, HOUSE) if each.title == "Specialities"]

    stored = SYSTEM.revise(
        surgeon(), {"specialities": {"a": {"name": "Frogs", "trait": "Biology"}}}
    )
    ((collection,),) = rows(stored)
    assert (rows(surgeon()), len(collection.entries), collection.closed) == ([], 1, True)
    assert (collection.entries[0].ticks, ticks(stored)) == (None, {})
