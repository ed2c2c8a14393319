"""Which dice a character rolls for what, and on what terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pydantic import Field

from rules.dice.rolls import QUICK, DiceChange, Term, extra_dice, rolls_again, total
from rules.dice.throwing import check_pool
from rules.sheets.pools import standing_terms, ticked_terms
from rules.systems.unknown.attributes import ATTRIBUTES
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls.dice import BEST_TARGET, USUAL_TARGET, Again, Scoring, Target
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS
from rules.values import limits
from rules.values.model import Model, Name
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
    modifier: DiceChange = Field(0, title="Extra dice", description="Negative takes dice away.")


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

    @cached_property
    def dice(self) -> int:
        return total(self.pool)

    @cached_property
    def scoring(self) -> Scoring:
        return self.asked.on(self.dice)

    def scored_with(self, **changes: Any) -> "PreparedRoll":
        return PreparedRoll(self.label, self.pool, self.asked.but(**changes))

    def adding(self, *terms: Term) -> "PreparedRoll":
        return replace(self, pool=(*self.pool, *terms))


def prepare_roll(
    label: str,
    pool: tuple[Term, ...],
    sheet: UnknownSheet,
    bonuses: Bonuses,
    house: UnknownHouseRules,
) -> PreparedRoll:
    """A pool with its bonuses, needing one success. Its difficulty is the success number."""
    terms = list(ticked_terms(sheet, pool, bonuses.using, house.specialities))
    if bonuses.circumstance or bonuses.circumstance_dice:
        terms.append(circumstance(bonuses.circumstance_dice or 1))
    terms += extra_dice(bonuses.modifier)
    shift = sum(term.difficulty for term in (*pool, *terms))
    agains = (bonuses.again, 10 if bonuses.advantage else None, rolls_again((*pool, *terms)))
    scoring = Scoring(
        target=min(10, max(BEST_TARGET, bonuses.target + shift)),
        again=min(filter(None, agains), default=None),
    )
    check_pool(total((*pool, *terms)))
    return PreparedRoll(label, (*pool, *terms), scoring)


def circumstance(dice: int = 1) -> Term:
    return Term(label="Circumstance", dice=dice, rule="circumstance")


def trait_pool(
    sheet: UnknownSheet, traits: Sequence[str], house: UnknownHouseRules, *, exempt: bool = False
) -> tuple[Term, ...]:
    """One attribute and at most one skill, with all that stands for or against them."""
    terms = sheet.terms(traits)
    attributes = [term for term in terms if sheet.group_of(term.trait)]
    skills = [term for term in terms if term not in attributes]
    if len(attributes) > 1 or len(skills) > 1:
        raise BadInput("A pool takes one attribute and at most one skill.", field="traits")
    pool = [*attributes, *skills]
    if attributes:
        pool[:1], more = _attribute_terms(sheet, attributes[0], house, exempt=exempt)
        pool += more
    elif not _stands_alone(sheet, skills):
        raise BadInput("Add an attribute: every pool starts from one.", field="traits")
    pool += standing_terms(sheet, terms)
    # A fight rolls and forecasts these pools unasked, so there is nobody to refuse.
    if total(pool) > limits.POOL:
        pool.append(Term(label="Over the limit", dice=limits.POOL - total(pool), rule="pool"))
    return tuple(pool)


def _attribute_terms(
    sheet: UnknownSheet, attribute: Term, house: UnknownHouseRules, *, exempt: bool
) -> tuple[list[Term], list[Term]]:
    """Its permanent rating, and what has changed that."""
    name, changes = attribute.trait, []
    base = sheet.base(name) if name in ATTRIBUTES else attribute.dice
    if shift := attribute.dice - base:
        changes.append(Term(label=f"Temporary {attribute.label}", dice=shift, rule="attributes"))
    bands = () if exempt else (track.band(sheet, house) for track in TRACKS.values())
    for band in bands:
        if penalty := band.penalty(sheet.group_of(name) or "Physical"):
            changes.append(Term(label=band.name, dice=penalty, rule="bands"))
    return [attribute.but(dice=base)], changes


def _stands_alone(sheet: UnknownSheet, skills: Sequence[Term]) -> bool:
    """A trait in a group of the template's own, such as a Background, needs no attribute."""
    apart = {each.name for each in sheet.template.traits.values() if each.group != "Skills"}
    return any(term.trait in apart for term in skills)


def with_lacking_skill(pool: tuple[Term, ...], sheet: UnknownSheet, skill: str) -> tuple[Term, ...]:
    """A skill that a roll should use and the sheet lacks shows at 0, after the attribute."""
    if not skill or sheet.skill_named(skill):
        return pool
    return (*pool[:1], Term(label=skill, dice=0), *pool[1:])
