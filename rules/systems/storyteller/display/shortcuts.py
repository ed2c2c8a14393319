"""The entries of a sheet that build a whole roll at a tap."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from rules.display.layout import Entry
from rules.sheets.pools import cost_in_words, still_owed
from rules.systems.storyteller.gear import Spell, Weapon
from rules.systems.storyteller.rolls.pools import RESISTANCE_DIFFICULTY
from rules.systems.storyteller.sheet import SavedRoll, StorytellerSheet
from rules.values.folding import folded
from rules.values.model import Json
from rules.values.refusals import BadInput
from rules.values.words import dice_count, listed, signed

Named = TypeVar("Named", Weapon, Spell, SavedRoll)

RESIST = SavedRoll(name="Resist a spell", traits=("Willpower",), difficulty=RESISTANCE_DIFFICULTY)
USUAL_ROLLS = (
    SavedRoll(name="Dodge", traits=("Dexterity", "Dodge")),
    SavedRoll(name="Parry", traits=("Dexterity", "Melee")),
    SavedRoll(name="Strike with a sword", traits=("Dexterity", "Melee")),
    SavedRoll(name="Initiative", traits=("Wits", "Alertness"), difficulty=4),
    RESIST,
    SavedRoll(name="Spot a lie", traits=("Perception", "Subterfuge")),
    SavedRoll(name="Tell a lie", traits=("Manipulation", "Subterfuge")),
    SavedRoll(name="Read someone's feelings", traits=("Charisma", "Empathy")),
    SavedRoll(name="Scare someone off", traits=("Appearance", "Intimidation")),
    SavedRoll(name="Spot a pickpocket", traits=("Perception", "Citywise")),
    SavedRoll(name="Pick a lock", traits=("Dexterity", "Security")),
    SavedRoll(name="Give chase", traits=("Dexterity", "Athletics")),
    SavedRoll(name="Jump down safely", traits=("Dexterity", "Athletics")),
    SavedRoll(name="Check on a horse", traits=("Perception", "Ride")),
    SavedRoll(name="Follow a legal text", traits=("Intelligence", "Law")),
    SavedRoll(name="Translate a manuscript", traits=("Intelligence", "Linguistics")),
    SavedRoll(name="Make a work of art", traits=("Intelligence", "Expression")),
)


def weapons(sheet: StorytellerSheet) -> Iterator[Entry]:
    for key, weapon in _by_name(sheet.weapons):
        traits = ("Dexterity", sheet.rolled_with(weapon))
        yield Entry(
            weapon.name,
            _sum(sheet, traits, 0, weapon.difficulty),
            ("weapons", key),
            _fills(weapon.name, traits, difficulty=weapon.difficulty),
        )
        strength = ("Strength",) if weapon.adds_strength else ()
        kind = "" if weapon.kind == "physical" else f", {weapon.kind}"
        label = f"{weapon.name[:190]} damage"
        yield Entry(
            label,
            _sum(sheet, strength, weapon.damage) + kind,
            fills=_fills(label, strength, weapon.damage, reroll_tens=True),
        )


def armour(sheet: StorytellerSheet) -> Iterator[Entry]:
    if worn := sheet.armour:
        details = [f"Soak {signed(worn.soak)}"]
        if worn.penalty:
            details.append(f"Dexterity {signed(-worn.penalty)}")
        if worn.wards:
            details.append(f"enchanted against {listed(worn.wards)}")
        soak = _fills("Soak", ("Stamina",), worn.soak, reroll_tens=True)
        yield Entry(worn.name, ", ".join(details), ("armour",), soak)


def spells(sheet: StorytellerSheet) -> Iterator[Entry]:
    for key, spell in _by_name(sheet.spells):
        traits, cost = (sheet.rolled_with(spell),), still_owed(sheet, spell.spend)
        details = [f"Level {spell.level}", _sum(sheet, traits, 0, spell.difficulty)]
        details += cost_in_words(sheet, cost)
        details += spell.effects
        fills = _fills(spell.name, traits, difficulty=spell.difficulty)
        fills |= {f"spend.{track}": points for track, points in cost.items()}
        text = " ".join(filter(None, (spell.description, spell.source and f"({spell.source})")))
        casts = key if spell.needs_target or spell.resistible else ""
        yield Entry(spell.name, ", ".join(details), ("spells", key), fills, text=text, casts=casts)


def saved_rolls(sheet: StorytellerSheet) -> Iterator[Entry]:
    """The player's own, then the usual ones that they haven't replaced."""
    own = {folded(saved.name) for saved in sheet.saved_rolls.values()}
    for key, saved in _by_name(sheet.saved_rolls):
        try:
            traits = tuple(term.trait for term in sheet.terms(saved.traits))
        except BadInput as fault:  # Its ability is gone, or it was stored misspelt.
            yield Entry(saved.name, fault.message, ("saved_rolls", key))
        else:
            yield _saved(sheet, saved.but(traits=traits), "saved_rolls", key)
    if "soak" not in own:
        soak = _fills("Soak", ("Stamina",), reroll_tens=True)
        yield Entry("Soak without armour", "Stamina", fills=soak, stock=True)
    # A renamed skill may no longer do what these have it do: Ride as Drive checks on no horse.
    changed = {*sheet.template.hidden, *(sheet.template.labels.keys() & {"Ride"})}
    for usual in USUAL_ROLLS:
        if usual is RESIST and sheet.without_magic:
            continue
        if folded(usual.name) not in own and changed.isdisjoint(usual.traits):
            yield replace(_saved(sheet, usual), stock=True)


def _saved(sheet: StorytellerSheet, saved: SavedRoll, *path: str) -> Entry:
    return Entry(
        saved.name,
        _sum(sheet, saved.traits, saved.modifier, saved.difficulty),
        path,
        _fills(saved.name, saved.traits, saved.modifier, saved.difficulty),
    )


def _by_name(entries: Mapping[str, Named]) -> list[tuple[str, Named]]:
    return sorted(entries.items(), key=lambda entry: (folded(entry[1].name), entry[0]))


def _sum(sheet: StorytellerSheet, traits: Sequence[str], extra: int, difficulty: int = 6) -> str:
    pool = " + ".join(map(sheet.template.label, traits)) or dice_count(extra)
    if traits and extra:
        pool += f" {signed(extra)}"
    return pool if difficulty == 6 else f"{pool} at {difficulty}"


def _fills(
    label: str,
    traits: Sequence[str],
    modifier: int = 0,
    difficulty: int = 6,
    *,
    reroll_tens: bool = False,
) -> Json:
    """Every field that shapes the pool, so that nothing lingers from the tap before."""
    return {
        "label": label,
        "traits": list(traits),
        "modifier": modifier,
        "difficulty": difficulty,
        "reroll_tens": reroll_tens,
    }
