"""When a name that the sheet doesn't know is plainly a skill."""

import re

from transfer.sheets.givens import Given
from transfer.sheets.vocabulary import NO_TRAIT, Vocabulary, label_key

# People keep numbers under these names, and none of them is a skill.
NO_SKILLS = frozenset(
    (
        *("age", "height", "weight", "generation", "gen", "player", "id", "no", "number", "count"),
        *("quantity", "qty", "year", "date", "born", "hp", "health", "sanity", "wounds", "size"),
        *("initiative", "init", "soak", "speed", "defence", "defense", "gold", "silver", "coins"),
        *("blood", "bloodpool", "vitae", "hunger", "humanity", "path", "conscience", "courage"),
        *("self control", "composure", "resolve", "rage", "gnosis", "glory", "honour", "renown"),
        *("arete", "quintessence", "paradox", "glamour", "banality", "essence", "mana", "rank"),
        *("corruption", "freebies", "experience", "exp", "willpower", "luck", "armour", "range"),
    )
)
NO_SKILL_WORDS = frozenset(
    (
        *("pool", "point", "points", "pts", "pt", "total", "level", "levels", "xp", "cost", "max"),
        *("spent", "bonus", "damage", "dice", "difficulty", "page", "chapter", "version"),
        *("permanent", "temporary", "penalty", "rating", "edition"),
    )
)
ODD = re.compile(r"[\d\"=(){}\[\]<>|?!●•○—–\\]|[:+] | [-+]|^[-+]")


def why_no_skill(vocabulary: Vocabulary, given: Given, numbers: tuple[int, ...]) -> str:
    """Nothing, if it is one."""
    usual = vocabulary.usual_dots
    key, among_skills = label_key(given.label), vocabulary.heads_skills(given.group)
    if given.sure:
        return ""
    if numbers[1:] and numbers[1] != usual:
        return "It looks like a track, and the sheet has none of that name."
    if key in NO_SKILLS or NO_SKILL_WORDS.intersection(key.split()) or ODD.search(given.label):
        return NO_TRAIT
    if given.text == given.label + given.value and given.value.isdigit() and given.label.isascii():
        return f"{NO_TRAIT} If it is a skill, put a space before its rating."
    if given.group and not among_skills:
        return f"It stands under “{given.group[:80]}”, so it may be no skill."
    if numbers[0] > usual and not (among_skills or vocabulary.foes):
        return f"{NO_TRAIT} It is high for a skill."
    return ""
