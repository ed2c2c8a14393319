import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.log.patches import DamagedPatch, packed, patch_between, patched, unpacked

KEYS = st.sampled_from(["a", "b", "0", "1"])
LEAVES = st.none() | st.integers(0, 3) | st.sampled_from(["", "x", "y" * 300, "xy " * 100])
VALUES = st.recursive(
    LEAVES, lambda each: st.lists(each, max_size=5) | st.dictionaries(KEYS, each), max_leaves=12
)
STORY = " ".join(f"Day {day}: 李明 walks 🧭 {day * 7 % 13} miles." for day in range(1500))
EDITS = st.lists(
    st.tuples(st.integers(0, len(STORY)), st.integers(0, 30), st.text("abc -é🎲", max_size=20)),
    max_size=5,
)


def through_storage(have, want):
    return json.loads(json.dumps(packed(patch_between(have, want))))


@given(VALUES, VALUES)
def test_a_patch_leads_from_any_value_to_any_other_and_leaves_the_first_alone(have, want):
    kept = json.dumps(have)
    assert patched(have, unpacked(through_storage(have, want))) == want
    assert json.dumps(have) == kept


@given(EDITS)
def test_a_few_edits_anywhere_in_a_long_text_make_a_short_patch(edits):
    text = f"{STORY}!"
    for start, length, typed in edits:
        text = text[:start] + typed + text[start + length :]
    patch = through_storage(text, STORY)
    assert patched(text, unpacked(patch)) == STORY
    assert len(json.dumps(patch)) < 1_000


def test_changes_at_both_ends_of_a_long_list_leave_its_middle_out():
    fighters = [{"id": number, "spent": 0} for number in range(200)]
    later = [*fighters[1:-1], {"id": 199, "spent": 1}]
    assert patch_between(later, fighters) == [199, [0, 0, fighters[:1]], [198, 199, fighters[-1:]]]


@given(VALUES, VALUES)
def test_whatever_is_given_as_a_patch_either_applies_or_is_called_damaged(value, patch):
    try:
        json.dumps(patched(value, patch))
    except DamagedPatch:
        assert not (isinstance(patch, list) and len(patch) == 1)


def test_a_patch_does_not_apply_to_a_text_of_another_length():
    with pytest.raises(DamagedPatch):
        patched(f"Now {STORY}", patch_between(STORY, f"{STORY} The end."))
