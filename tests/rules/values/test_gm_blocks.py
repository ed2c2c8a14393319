import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.values.gm_blocks import merge_keeping_secrets, with_blocks_of, without_blocks
from rules.values.merging import Origin


@pytest.mark.parametrize(
    "block",
    [
        ":::gm\nSECRET\n:::",
        ":::GM\r\nSECRET\r\n:::",
        ":::gm\rSECRET\r:::",
        "  ::: Gm  \nSECRET\n  :::  ",
        "::::gm SECRET\n::::",
        "\ufeff:::gm\u200b\nSECRET\n:::",
        "：：：gm\nSECRET\n:::",
        "> :::gm\n> SECRET\n> :::",
        "- :::gm\n  SECRET\n  :::",
        ":::gm\n:::gm\nSECRET\n:::\nSECRET\n:::",
        ":::gm\n:::note\nSECRET\n:::\nSECRET\n:::",
        ":::gm\n```\n:::\n```\nSECRET\n:::",
        ":::gm\n> :::\nSECRET\n:::",
    ],
)
def test_a_block_is_left_out_however_it_is_typed(block):
    assert without_blocks(f"Before\n{block}\nAfter") == "Before\nAfter"


def test_a_block_in_code_is_left_out_and_an_unclosed_one_hides_the_rest():
    assert without_blocks("```\n:::gm\nSECRET\n:::\n```") == "```\n```"
    assert without_blocks("Before\n\n:::gm\nSECRET\n\nSECRET") == "Before"
    assert without_blocks("A ratio of 3:::gm\n:::gmail\n:::") == "A ratio of 3:::gm\n:::gmail\n:::"


@pytest.mark.parametrize(
    "text",
    ["A\n\n{0}\n\nB", "{0}\n\nA\n\nB", "A\n\nB\n\n{0}", "A\n{0}\n\nB", "A\n\n{0}\n\n{0}\n\nB"],
)
def test_no_gap_shows_where_a_block_was(text):
    assert without_blocks(text.format(":::gm\nSECRET\n:::")) == "A\n\nB"


def test_a_block_goes_back_after_the_line_that_it_followed():
    stored = "Door\n\n:::gm\nTrapped\n:::\n\nChest\n\n:::gm\nEmpty"
    edited = "Hall\n\nA red door\n\nChest\n\nBed"
    saved = with_blocks_of(stored, edited)
    assert without_blocks(saved) == edited
    assert saved.endswith("Chest\n\nBed\n\n:::gm\nEmpty")
    assert saved.index("red door") < saved.index("Trapped") < saved.index("Chest")


OPEN_LINES = ("", "", "a", "b", "c d", ":::", "```", "> q")
BLOCKS = (":::gm\nSECRET\n:::", ":::gm\n\nSECRET\n\n:::")


@given(st.lists(st.sampled_from(OPEN_LINES + BLOCKS)), st.lists(st.sampled_from(OPEN_LINES)))
def test_no_edit_loses_a_block_or_opens_one(stored, edited):
    stored, edited = "\n".join(stored), "\n".join(edited)
    saved = with_blocks_of(stored, edited)
    assert saved.count("SECRET") == stored.count("SECRET")
    assert without_blocks(saved).split() == edited.split()
    assert stored.count("SECRET") > 1 or without_blocks(saved) == edited or not edited.strip()


@pytest.mark.parametrize("other", ["Inn\n\nYard", "Inn\n\nOld news\n\nYard"])
def test_a_secret_stays_one_though_another_gm_takes_its_block_away(other):
    base = "Inn\n\n:::gm\nOld news\n:::\n\nYard"
    added = base.replace("news\n", "news\nSECRET\n")
    for typed, stored in ((added, other), (other, added)):
        merged = merge_keeping_secrets(Origin(base), typed, stored)
        assert "SECRET" in merged
        assert without_blocks(merged).split() == other.split()
