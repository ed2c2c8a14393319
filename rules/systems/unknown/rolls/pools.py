"""Which dice a character rolls for what, and on what terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from rules.dice.rolls import QUICK, Modifier, Term, extra_dice, total, trait_terms
from rules.dice.throwing import check_pool
from rules.systems.unknown.attributes import ATTRIBUTES
from rules.systems.unknown.gear import UnknownItem
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import BEST_TARGET, USUAL_TARGET, Again, Scoring, Target
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS
from rules.values import limits
from rules.values.folding import named
from rules.values.model import Model, Name, suggestion
from rules.values.refusals import BadInput


class Bonuses(Model):
    """What may help or hinder any roll, be it a plain one, an attack or a roll to wake."""

    using: tuple[Name, ...] = Field(
        (),
        max_length=limits.ENTRIES,
        title="Using",
        description="The items and abilities that apply, by name.",
    )
    circumstance: bool = Field(False, title="Circumstance +1")
    advantage: bool = Field(False, title="Advantage")
    circumstance_dice: int | None = Field(
        None, ge=1, le=20, title="Circumstance dice", description="If the GM says more than 1."
    )
    again: Again | None = Field(
        None, title="Roll again from", description="10 is Advantage, and 9 extraordinary Advantage."
    )
    target: Target = Field(USUAL_TARGET, title="Success number")
    modifier: Modifier = Field(0, title="Extra dice", description="Negative takes dice away.")


class QuickBonuses(Bonuses):
    """For the rolls on which the common bonuses deserve a place at the top of the form."""

    using: tuple[Name, ...] = Field((), max_length=limits.ENTRIES, json_schema_extra=QUICK)
    circumstance: bool = Field(False, title="Circumstance", json_schema_extra=QUICK)
    advantage: bool = Field(False, title="Advantage", json_schema_extra=QUICK)


NO_BONUSES = Bonuses()


@dataclass(frozen=True)
class PreparedRoll:
    """A roll that is ready to be made."""

    label: str
    pool: tuple[Term, ...]
    asked: Scoring

    @property
    def dice(self) -> int:
        return total(self.pool)

    @property
    def scoring(self) -> Scoring:
        return self.asked.on(self.dice)

    def scored_with(self, **changes: Any) -> "PreparedRoll":
        return replace(self, asked=self.asked.but(**changes))

    def adding(self, *terms: Term) -> "PreparedRoll":
        return replace(self, pool=(*self.pool, *terms))


def prepare_roll(
    label: str, pool: tuple[Term, ...], sheet: UnknownSheet, bonuses: Bonuses
) -> PreparedRoll:
    """A pool with its bonuses, needing one success."""
    items = items_named(sheet, bonuses.using)
    terms = [Term(label=item.name, dice=item.dice, rule="items") for item in items if item.dice]
    if bonuses.circumstance or bonuses.circumstance_dice:
        terms.append(circumstance(bonuses.circumstance_dice or 1))
    terms += extra_dice(bonuses.modifier)
    shift = sum(item.target - USUAL_TARGET for item in items if item.target)
    agains = (bonuses.again, 10 if bonuses.advantage else None, *(item.again for item in items))
    scoring = Scoring(
        target=min(10, max(BEST_TARGET, bonuses.target + shift)),
        again=min(filter(None, agains), default=None),
    )
    check_pool(total((*pool, *terms)))
    return PreparedRoll(label, (*pool, *terms), scoring)


def circumstance(dice: int = 1) -> Term:
    return Term(label="Circumstance", dice=dice, rule="circumstance")


def items_named(sheet: UnknownSheet, names: Sequence[str]) -> list[UnknownItem]:
    keys = {item.name: key for key, item in sheet.items.items()}
    found = {}
    for name in names:
        key = name if name in sheet.items else named(name, keys)
        if key is None:
            hint = suggestion(name, (item.name for item in sheet.items.values()))
            raise BadInput(f"This sheet has no item or ability “{name}”.{hint}", field="using")
        found[key] = sheet.items[key]
    return list(found.values())


def trait_pool(
    sheet: UnknownSheet, traits: Sequence[str], house: UnknownHouseRules, *, exempt: bool = False
) -> tuple[Term, ...]:
    """One attribute and at most one skill, with all that stands for or against them."""
    terms = trait_terms(traits, sheet.ratings())
    attributes = [term.label for term in terms if term.label in ATTRIBUTES]
    skills = [term for term in terms if term.label not in ATTRIBUTES]
    if len(attributes) > 1 or len(skills) > 1:
        raise BadInput("A pool takes one attribute and at most one skill.", field="traits")
    if not attributes:
        raise BadInput("Add an attribute: every pool starts from one.", field="traits")
    name = attributes[0]
    pool = [Term(label=name, dice=sheet.base(name)), *skills]
    if shift := sheet.rating(name) - sheet.base(name):
        pool.append(Term(label=f"Temporary {name}", dice=shift, rule="attributes"))
    bands = () if exempt else (track.band(sheet, house) for track in TRACKS.values())
    for band in bands:
        if penalty := band.penalty(ATTRIBUTES[name].group):
            pool.append(Term(label=band.name, dice=penalty, rule="bands"))
    pool += sheet.condition_terms()
    # A fight rolls and forecasts these pools unasked, so there is nobody to refuse.
    if total(pool) > limits.POOL:
        pool.append(Term(label="Over the limit", dice=limits.POOL - total(pool), rule="pool"))
    return tuple(pool)


def with_lacking_skill(pool: tuple[Term, ...], sheet: UnknownSheet, skill: str) -> tuple[Term, ...]:
    """A skill that a roll should use and the sheet lacks shows at 0, after the attribute."""
    if not skill or sheet.skill_named(skill):
        return pool
    return (*pool[:1], Term(label=skill, dice=0), *pool[1:])
