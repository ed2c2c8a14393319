import pickle

from rules.sheets.derived import met_before, per_sheet
from rules.sheets.sheet import Sheet
from rules.sheets.template import SheetTemplate


@per_sheet
def words(sheet, *more):
    return [sheet.concept, sheet.template, *more]


def test_a_result_is_kept_for_that_sheet_and_those_values_alone():
    sheet, template = Sheet(concept="Thief"), SheetTemplate(labels={"Wits": "Cunning"})
    assert words(sheet) is words(sheet)
    assert words(sheet.but(concept="Monk"))[0] == "Monk"
    assert words(sheet.under(template))[1] is template
    assert [words(sheet, str(number))[2] for number in range(3000)] == list(map(str, range(3000)))


def test_what_is_kept_is_no_part_of_the_sheet():
    sheet = Sheet(concept="Thief")
    before = pickle.dumps(sheet)
    words(sheet)
    assert (pickle.dumps(sheet), sheet) == (before, Sheet(concept="Thief"))


def test_only_an_equal_sheet_stands_in_for_another():
    original = Sheet()
    first, again, other = (original.but(concept=each) for each in ("Thief", "Thief", "Monk"))
    assert met_before(original, first, "alike") is first
    assert met_before(original, again, "alike") is first
    assert met_before(original, other, "alike") is other


def test_but_makes_what_pydantics_own_copy_does():
    sheet = Sheet(notes="Old").under(SheetTemplate(labels={"Wits": "Cunning"}))
    ours, its = sheet.but(concept="Thief"), sheet.model_copy(update={"concept": "Thief"})
    assert ours.__getstate__() == its.__getstate__()
    assert ours.__pydantic_private__ is not sheet.__pydantic_private__
