"""The sheet from top to bottom. What changes in play comes first, for a phone."""

from collections.abc import Iterator
from dataclasses import replace

from rules.display.layout import (
    NOTES,
    Boxes,
    Button,
    Collection,
    Dots,
    Input,
    NewSkill,
    Note,
    Row,
    Section,
    conditions_section,
)
from rules.display.sections import GUIDE
from rules.systems.storyteller.actions import DivineIntervention, ResistSpell
from rules.systems.storyteller.display import creation, shortcuts
from rules.systems.storyteller.gear import Armour, Spell, Weapon
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.pools import PINNED
from rules.systems.storyteller.sheet import (
    ABILITIES,
    ATTRIBUTES,
    LISTED_ABILITIES,
    Points,
    SavedRoll,
    StorytellerSheet,
)
from rules.systems.storyteller.status import points_shown, status
from rules.values.folding import sort_key
from rules.values.words import counted, dice_count, listed, signed

POWERS = "Will, Luck and magic"


def layout(sheet: StorytellerSheet, house: StorytellerHouseRules) -> tuple[Section, ...]:
    saved = tuple(shortcuts.saved_rolls(sheet))
    return (
        Section(
            listed(["Wounds", *(each[1] for each in points_shown(sheet))]),
            tuple(_tracks(sheet, house)),
        ),
        Section(GUIDE, tuple(_guide(sheet)), editing_only=True),
        *_attributes(sheet),
        *_abilities(sheet),
        Section(_powers_title(sheet), tuple(_powers(sheet))),
        Section("Weapons and armour", tuple(_gear(sheet))),
        Section(
            "Spells",
            (Collection("spell", ("spells",), Spell, tuple(shortcuts.spells(sheet)), "spells"),),
            collapsed=not sheet.spells,
            editing_only=sheet.without_magic,
        ),
        Section(
            "Saved rolls",
            (Collection("saved roll", ("saved_rolls",), SavedRoll, saved),),
            collapsed=not sheet.saved_rolls,
        ),
        Section("Standing orders", tuple(_orders(sheet)), collapsed=True, for_fights=True),
        conditions_section(sheet),
        NOTES,
    )


def _tracks(sheet: StorytellerSheet, house: StorytellerHouseRules) -> Iterator[Row]:
    now = status(sheet, house)
    penalised = now.wound_penalty and not sheet.down
    yield Boxes(
        "Wounds",
        ("wounds",),
        sheet.wounds,
        sheet.wound_levels,
        tone="bad",
        tag=f"{now.condition}: {signed(now.wound_penalty)}" if penalised else now.condition,
        tag_tone=now.tone,
    )
    for field, label, points, tone in points_shown(sheet):
        yield Boxes(label, (field, "temporary"), points.temporary, points.permanent, tone=tone)
    if sheet.pinned:
        yield Note(PINNED, "bad", rule="armour")


def _guide(sheet: StorytellerSheet) -> Iterator[Row]:
    def tally(budgets: tuple[creation.Budget, ...]) -> str:
        groups = ", ".join(f"{each.group} {each.spent} of {each.allowed}" for each in budgets)
        return f"{groups}; {counted(sum(each.left for each in budgets), 'dot')} left."

    def note(text: str) -> Note:
        return Note(text, rule="creation", editing_only=True)

    yield note(f"Attributes, after a free dot in each: {tally(creation.attribute_budgets(sheet))}")
    yield note(f"Abilities: {tally(creation.ability_budgets(sheet))}")
    free = creation.free_points(sheet)
    balance = f"{free.over} over" if free.over else f"{free.left} left"
    prices = ", ".join(f"{kind} {price}" for kind, price in creation.prices(sheet).items())
    yield note(f"Free points: {free.spent} of {free.allowed}, {balance}. A dot costs: {prices}.")


def _tallies(budgets: tuple[creation.Budget, ...]) -> dict[str, str]:
    """The guide's counts, to show where the dots are tapped."""
    return {each.group: f"{each.spent} of {each.allowed} starting dots" for each in budgets}


def _attributes(sheet: StorytellerSheet) -> Iterator[Section]:
    ratings, tallies = sheet.ratings(), _tallies(creation.attribute_budgets(sheet))
    worn = sheet.armour
    tags = {"Dexterity": f"armour {signed(-worn.penalty)}"} if worn and worn.penalty else {}
    for group, names in ATTRIBUTES.items():
        rows = (
            Dots(name, ("attributes", name.lower()), ratings[name], name, tag=tags.get(name, ""))
            for name in names
        )
        yield Section(group, tuple(rows), tally=tallies[group])


def _abilities(sheet: StorytellerSheet) -> Iterator[Section]:
    ratings, tallies = sheet.system_ratings(), _tallies(creation.ability_budgets(sheet))

    def dots(name: str, *, removable: bool = False) -> Dots:
        return Dots(name, ("abilities", name), ratings[name], name, removable=removable)

    for group, names in ABILITIES.items():
        yield Section(group, tuple(map(dots, names)), tally=tallies[group])
    own = sorted(sheet.abilities.keys() - LISTED_ABILITIES, key=sort_key)
    rows = [dots(name, removable=True) for name in own]
    add = NewSkill("New ability", ("abilities",))
    yield Section("Your own abilities", (*rows, add), editing_only=not own)


def _permanent(name: str, points: Points, trait: str = "") -> Dots:
    """A pool that is full stays full, so that a new character doesn't start out spent."""
    key, rating = name.lower(), points.permanent
    along = (key, "temporary") if points.temporary == rating else ()
    return Dots(f"Permanent {name}", (key, "permanent"), rating, trait, shown=10, along=along)


def _powers_title(sheet: StorytellerSheet) -> str:
    """A group of the template's may go by it, so it changes only where it would be untrue."""
    plain = {"Luck", "Spellcasting", "Faith"}.issubset(sheet.template.hidden)
    in_use = POWERS in sheet.template.groups()
    return sheet.template.label("Willpower") if plain and not in_use else POWERS


def _powers(sheet: StorytellerSheet) -> Iterator[Row]:
    luck = sheet.luck.permanent
    willpower = sheet.willpower.permanent
    yield _permanent("Willpower", sheet.willpower, trait="Willpower")
    lucky = "Luck" not in sheet.template.hidden
    if lucky:
        yield replace(
            _permanent("Luck", sheet.luck), label=f"Permanent {sheet.template.label('Luck')}"
        )
    yield Dots("Spellcasting", ("spellcasting",), sheet.spellcasting, "Spellcasting")
    yield Dots("Faith", ("faith",), sheet.faith, "Faith")
    if not sheet.without_magic:
        yield Button(ResistSpell.name, ResistSpell.title, hint=f"{dice_count(willpower)} at 7.")
    if lucky:
        hint = f"{luck}% chance of an answer. Anything else costs one permanent Luck."
        yield Button(DivineIntervention.name, DivineIntervention.title, hint=hint)


def _gear(sheet: StorytellerSheet) -> Iterator[Row]:
    yield Collection("weapon", ("weapons",), Weapon, tuple(shortcuts.weapons(sheet)), "weapons")
    worn = tuple(shortcuts.armour(sheet))
    yield Collection("armour", ("armour",), Armour, worn, "armour", single=True)
    yield Input(("wound_levels",))


def _orders(sheet: StorytellerSheet) -> Iterator[Row]:
    lucky = "Luck" not in sheet.template.hidden
    stops = "a defence, and for Luck on a botch" if lucky else "a defence"
    yield Note(
        f"A fight stops to ask for {stops}. Answer ahead, and it won't "
        "wait for you. Left blank, players are asked and NPCs always do.",
        rule="standing-orders",
    )
    yield Input(("orders", "defence"), in_play=True)
    if lucky:
        yield Input(("orders", "luck"), in_play=True)
