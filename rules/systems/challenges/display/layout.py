"""The sheet as it is drawn."""

from rules.display.layout import (
    NOTES,
    Boxes,
    Button,
    Collection,
    Dots,
    Entry,
    NewSkill,
    Note,
    Row,
    Section,
    conditions_section,
)
from rules.systems.challenges.actions import (
    RESISTANCE_COST,
    ChallengesRest,
    ResistStrain,
    resistance_difficulty,
    rested_willpower,
)
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.sheet import MOST_SKILL, MOST_WILLPOWER, ChallengesSheet, Strain
from rules.values.folding import folded, sort_key


def layout(sheet: ChallengesSheet, house: ChallengesHouseRules) -> tuple[Section, ...]:
    boost_table = (
        Note(str(house.boost_table), rule="boost-table"),
        Note("A stand-in: the book's own table is lost. The GM can edit it in the house rules."),
    )
    return (
        Section("Skills", _skills(sheet)),
        Section("Willpower", _willpower(sheet)),
        Section("Strain", _strain(sheet)),
        Section("Boost table", boost_table, collapsed=True),
        conditions_section(sheet, bears_on="ratings", unit="round"),
        NOTES,
    )


def _skills(sheet: ChallengesSheet) -> tuple[Row, ...]:
    skills = [
        Dots(
            name,
            ("skills", name),
            rating,
            trait=name,
            most=min(MOST_SKILL, max(10, rating) + 2),
            shown=10,
            removable=True,
        )
        for name, rating in sorted(sheet.skills.items(), key=lambda skill: sort_key(skill[0]))
    ]
    advice = "Name any Skill you like. Ratings normally run from 0 to 10, and 3 is competent."
    return (
        *skills,
        NewSkill("Add a Skill", ("skills",)),
        Note(advice, rule="skill", editing_only=bool(skills)),
    )


def _willpower(sheet: ChallengesSheet) -> tuple[Row, ...]:
    return (
        Boxes(
            "Willpower",
            ("willpower",),
            sheet.willpower,
            MOST_WILLPOWER,
            counter=True,
            tag="Impaired" if sheet.impaired else "",
            tag_tone="bad",
            hint=f"A Boost die costs {sheet.die_cost}.",
        ),
        Button(
            ChallengesRest.name,
            ChallengesRest.title,
            hint=f"1 Willpower per two hours, up to {rested_willpower(sheet)}.",
        ),
    )


def _strain(sheet: ChallengesSheet) -> tuple[Row, ...]:
    strains = sorted(sheet.strains.items(), key=lambda each: (folded(each[1].label), each[0]))
    entries = tuple(
        Entry(
            strain.label,
            f"Severity {strain.severity}{', an Impairment' if strain.impairment else ''}",
            ("strains", key),
        )
        for key, strain in strains
    )
    resist = (
        Button(
            ResistStrain.name,
            f"Resist {strain.label}",
            {"strain": key},
            f"{RESISTANCE_COST} Willpower, at Difficulty {resistance_difficulty(strain.severity)}.",
        )
        for key, strain in strains
        if strain.impairment
    )
    return (Collection("Strain", ("strains",), Strain, entries), *resist)
