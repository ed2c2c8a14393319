import pytest

from rules.systems.storyteller.experience import StorytellerPrices
from rules.systems.storyteller.sheet import StorytellerSheet

SHEET = StorytellerSheet.model_validate(
    {
        "attributes": {"strength": 3, "wits": 0, "stamina": 10},
        "abilities": {"Melee": 2, "Juggling": 4},
        "willpower": {"permanent": 5},
        "luck": {"permanent": 3},
        "faith": 2,
    }
)


@pytest.fixture
def advances():
    return {advance.trait: advance for advance in StorytellerPrices().advances(SHEET)}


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
def test_a_dot_costs_its_price_times_the_current_rating(advances, trait, cost):
    assert advances[trait].cost == cost


def test_a_rating_of_ten_rises_no_further(advances):
    assert "Stamina" not in advances


def test_an_advance_says_what_it_raises_and_why_it_costs_that(advances):
    chosen = [advances[trait] for trait in ("Strength", "Luck", "Faith", "Dodge")]
    chosen.append(StorytellerPrices().new_skill("Chess"))
    assert [(each.path, each.to, each.why) for each in chosen] == [
        (("attributes", "strength"), 4, "4 points for each of the 3 dots it has"),
        (("luck", "permanent"), 4, "2 points for each of the 3 dots it has"),
        (("faith",), 3, "7 points for each of the 2 dots it has"),
        (("abilities", "Dodge"), 1, "a first dot"),
        (("abilities", "Chess"), 1, "a first dot"),
    ]
