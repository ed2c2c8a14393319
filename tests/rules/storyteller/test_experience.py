import pytest

from rules.storyteller.experience import StorytellerPrices
from rules.storyteller.sheet import StorytellerSheet

SHEET = StorytellerSheet.model_validate(
    {
        "attributes": {"strength": 3, "wits": 0, "stamina": 10},
        "abilities": {"Melee": 2, "Juggling": 4},
        "willpower": {"permanent": 5},
        "luck": {"permanent": 3},
        "faith": 2,
    }
)
COSTS = {advance.trait: advance.cost for advance in StorytellerPrices().advances(SHEET)}


@pytest.mark.parametrize(
    ("trait", "cost"),
    [
        ("Strength", 12),
        ("Wits", 4),
        ("Melee", 4),
        ("Juggling", 8),
        ("Dodge", 3),
        ("Willpower", 5),
        ("Luck", 6),
        ("Faith", 14),
        ("Spellcasting", 10),
    ],
)
def test_a_dot_costs_its_price_times_the_current_rating(trait, cost):
    assert COSTS[trait] == cost


def test_a_rating_of_ten_rises_no_further():
    assert "Stamina" not in COSTS
