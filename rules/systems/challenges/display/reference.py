"""The rules in our own words, with our rulings marked."""

from rules.systems.challenges.house import BoostTable
from rules.systems.protocol import Rule
from rules.systems.shared_rules import fight_rules, judging, sheet_rules

REFERENCE = (
    Rule(
        "challenge",
        "A Challenge",
        "When a character attempts something that could go wrong, the GM may make it a Challenge, "
        "unprompted or because a player asks. Everyone agrees on the aim first. A Success Rating "
        "that reaches the Difficulty succeeds. No dice are rolled unless the player Boosts.",
    ),
    Rule(
        "difficulty",
        "Difficulty",
        "The GM sets it, exactly or roughly, and may keep it from the players.",
        ours="A rough Difficulty is a range or a blank. A rating at the top of the range succeeds, "
        "one below it fails, and the GM calls the rest. While it is hidden, players see their "
        "rating but no odds or verdict, until the GM releases the result, with or without the "
        "number.",
    ),
    Rule(
        "skill",
        "Skills",
        "A Skill has any name and is normally rated 0 to 10, where 3 is competent. The player "
        "proposes one, and if the GM agrees that it fits, its rating is the Success Rating. "
        "Without a fitting Skill the rating is 0.",
    ),
    Rule(
        "weak-match",
        "Weak match",
        "The GM may take something off a Skill that only partly fits: usually 1, 2 or 3.",
        ours="More is allowed. The Skill stops at 0, before any Boost is added.",
    ),
    Rule(
        "specialisation",
        "Specialisation",
        "Where a Skill is too general, the GM may demand a second that fits exactly, rated 3 or "
        "more. The higher of the two counts: Biology 6 with Neurosurgery 3 operates at 6.",
        ours="Without one at 3 or more, the rating is 0. A weak match lowers only the broad Skill.",
    ),
    Rule(
        "adjustments",
        "Adjustments",
        "The book changes a rating only by a weak match, a specialisation and a Boost.",
        ours="A table that wants more can type an adjustment. It is added after the Skill is "
        "settled and before any Boost, and can't take the rating below 0.",
    ),
    Rule(
        "conditions",
        "Conditions",
        "The book has Strain, and no other conditions.",
        ours="If the table uses one, its modifier is an adjustment to every rating. In a conflict "
        "it counts down by rounds, from the next in which its bearer has yet to act.",
    ),
    Rule(
        "cap",
        "The cap",
        "Without a Breakthrough, no Success Rating is higher than 10.",
        ours="The cap comes last, so Skill 12 with a weak match of 2 is still 10.",
    ),
    Rule(
        "breakthrough",
        "Breakthrough",
        "A Breakthrough lets a Success Rating pass 10.",
        ours="The GM grants it, or a face of the Boost table does. It adds nothing by itself.",
    ),
    Rule(
        "boost",
        "Boost",
        "A player may buy as many d6 as they like for 1 Willpower each, or 2 each while Impaired. "
        "They must then choose exactly one, and take its effect. Nothing is refunded.",
        ours="The dice are bought and rolled together. A quick Challenge from the sheet takes the "
        "die with the highest rating.",
    ),
    Rule(
        "boost-table",
        "The Boost table (a stand-in)",
        "The book's table of effects is lost. All that is known of it is the Blunder on 1 and the "
        "Flourish on 6.",
        ours=f"Until the GM edits it in the house rules, this stands in for it. {BoostTable()}.",
    ),
    Rule(
        "blunder",
        "Blunder",
        "A chosen 1 fails the Challenge whatever the rating, and one more d6, the Blunder roll, "
        "shows how badly. A 1 that isn't chosen does nothing.",
        ours="The Blunder roll is free. A 1 on it is the worst, and a 6 the mildest.",
    ),
    Rule(
        "flourish",
        "Flourish",
        "A chosen 6 may bring a small benefit in the story. It doesn't make a failure a success.",
    ),
    Rule(
        "secret",
        "A secret Challenge",
        "The GM may start a Challenge unasked, such as to see who notices something.",
        ours="The GM may also compare a Skill with a Difficulty in private. The players aren't "
        "told, so nobody can Boost. Any other Challenge allows a Boost.",
    ),
    Rule(
        "willpower",
        "Willpower and rest",
        "Willpower runs from 0 to 20. Rest restores 1 for every two hours, up to 6, or up to 4 for "
        "a character with any Strain.",
        ours="The 6 and the 4 are what rest can bring the counter to. It never lowers it.",
    ),
    Rule(
        "strain",
        "Strain and Impaired",
        "A Strain has a label and a severity. A character is Impaired while any of theirs is "
        "marked as an Impairment.",
    ),
    Rule(
        "resistance",
        "A Resistance Challenge",
        "For 1 Willpower, face a Challenge at Difficulty 3 + a Strain's severity. On a success the "
        "Strain stays, but is no longer an Impairment.",
    ),
    Rule(
        "conflict",
        "A conflict",
        "There is no initiative, and there are no hit points.",
        ours="A board shows who has acted this round. An opponent is a name and a Difficulty to "
        "face in a Challenge, and the GM says when it is defeated. An NPC on the board is an "
        "opponent too: its Difficulty is its best Skill, kept hidden, until the GM sets another. "
        "When an opponent attacks, its target meets it with a Challenge and keeps their action. "
        "A hidden one can attack unseen.",
    ),
    *fight_rules(
        "The surprised don't act in the first round.",
        "a Skill against a Difficulty, with no Boost.",
    ),
    Rule(
        "experience",
        "Experience",
        "The book has no experience.",
        ours="The GM may award it, and may change these prices. Raising a Skill by 1 costs its "
        "present rating, and a new Skill costs 1. Nothing is bought above 10, nor is Willpower.",
    ),
    Rule(
        "groups",
        "Groups",
        "The book leaves these to the table.",
        "Each faces the Challenge alone, and its card shows how many passed.",
    ),
    judging("Difficulty", ", and so does a Boost"),
    *sheet_rules(
        "Its dice are added to the rating, and it takes no Difficulty below 2 or above 10.",
        "This game has none: its specialisations are Skills. One that a sheet already holds is "
        "a note for the GM, and changes no number.",
    ),
)
