"""The templates that come with Tenfold, for settings beyond the book's."""

from rules.sheets.template import (
    CreationBudget,
    GroupBudget,
    SheetTemplate,
    TemplateField,
    TemplateTrack,
    TemplateTrait,
    id_for,
)
from rules.systems.protocol import SuppliedTemplate


def _traits(group: str, names: str, **terms: int) -> dict[str, TemplateTrait]:
    return {id_for(name): TemplateTrait(name=name, group=group, **terms) for name in names.split()}


def _fields(names: str) -> dict[str, TemplateField]:
    return {id_for(name): TemplateField(name=name) for name in names.split()}


_MODERN = SheetTemplate(
    traits=_traits("Backgrounds", "Allies Contacts Fame Influence Mentor Resources")
    | _traits("Knowledges", "Computers Investigation Politics Science"),
    labels={
        "Missile Weapon": "Firearms",
        "Ride": "Drive",
        "Citywise": "Streetwise",
        "Culture": "Academics",
    },
    hidden=(
        *("Cosmology", "Faith", "Hearth Wisdom", "Magic Lore"),
        *("Primal Urge", "Spellcasting", "Theology"),
    ),
)
_BACKGROUNDS = {"Backgrounds": GroupBudget(dots=5, price=1)}
_DISCIPLINES = "Animalism Auspex Celerity Dominate Fortitude Obfuscate Potence Presence Protean"

TEMPLATES = {
    "mortals": SuppliedTemplate(
        "Modern-day mortals",
        "Firearms, Drive, Computers and Backgrounds, with the magic left out.",
        _MODERN.but(
            fields=_fields("Age Occupation Nature Demeanour"),
            budget=CreationBudget(free_points=21, groups=_BACKGROUNDS),
        ),
    ),
    "vampires": SuppliedTemplate(
        "Vampires",
        "The modern sheet with a Blood Pool, Humanity, Disciplines, Virtues and a Clan. No Luck.",
        _MODERN.but(
            traits=_MODERN.traits
            | _traits("Backgrounds", "Herd Retainers Status")
            | _traits("Disciplines", f"{_DISCIPLINES} Thaumaturgy", price=5, first_price=10)
            | _traits("Virtues", "Conscience Courage Self-Control", start=1)
            | _traits("Morality", "Humanity", max=10, start=7),
            tracks={"blood-pool": TemplateTrack(name="Blood Pool")},
            fields=_fields("Clan Generation Sire Nature Demeanour"),
            hidden=(*_MODERN.hidden, "Luck"),
            budget=CreationBudget(
                attributes=(7, 5, 3),
                abilities=(13, 9, 5),
                groups=_BACKGROUNDS
                | {
                    "Disciplines": GroupBudget(dots=3, price=7),
                    "Virtues": GroupBudget(dots=10, price=2),
                    "Morality": GroupBudget(dots=7, price=2),
                },
            ),
        ),
    ),
}
