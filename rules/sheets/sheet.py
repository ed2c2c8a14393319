"""What the sheets of all systems have in common."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Self, TypeVar

from pydantic import Field, PrivateAttr
from pydantic.json_schema import SkipJsonSchema

from rules.dice.rolls import Term, trait_terms
from rules.sheets.modifiers import Condition, Merit, Modifier, Possession, Speciality
from rules.sheets.template import MOST, NO_TEMPLATE, Amount, Entries, SheetTemplate, by_name
from rules.values.folding import spelling
from rules.values.model import Json, Key, Label, Model, Path, Prose, Tone

SHARED = frozenset(
    {
        *("concept", "description", "traits", "tracks", "fields"),
        *("conditions", "specialities", "merits", "inventory", "money"),
    }
)
"""The common fields that other players read."""


class TrackLevel(Model):
    current: Amount | None = Field(None, description="Until it is set, a pool is full.")
    max: int | None = Field(
        None, ge=1, le=MOST, title="Maximum", description="Until it is set, it is the template's."
    )


class Sheet(Model):
    __slots__ = ("derived",)  # For `per_sheet`. A slot is neither copied, compared nor pickled.

    skills_field: ClassVar = "skills"
    """The field that rates skills by name, the player's own among them."""
    uses_specialities: ClassVar[bool] = True

    notes: Prose = ""
    conditions: Entries[Condition] = Field(default_factory=dict)
    concept: Label = ""
    description: Prose = ""
    specialities: Entries[Speciality] = Field(default_factory=dict)
    merits: Entries[Merit] = Field(default_factory=dict)
    inventory: Entries[Possession] = Field(default_factory=dict)
    money: Label = ""
    # By their ids in the template. What it no longer has stays here, in case it is put back.
    traits: dict[Key, Amount] = Field(default_factory=dict, json_schema_extra={"x-each": "traits"})
    tracks: dict[Key, TrackLevel] = Field(
        default_factory=dict, json_schema_extra={"x-each": "tracks"}
    )
    fields: dict[Key, Label] = Field(default_factory=dict, json_schema_extra={"x-each": "fields"})

    _template: SheetTemplate | None = PrivateAttr(None)

    @property
    def template(self) -> SheetTemplate:
        # `self._template` would go the slow way round, through `__getattr__`.
        return (self.__pydantic_private__ or {}).get("_template") or NO_TEMPLATE

    def under(self, template: SheetTemplate) -> Self:
        """As it is read in a campaign with this template."""
        if template is self.template:
            return self
        sheet = self.model_copy()
        sheet._template = template
        return sheet

    def shown(self, only: Iterable[str] | None = None) -> Json:
        """For a reader: the template's parts as they stand, and nothing that it has lost."""
        template, ratings = self.template, self._template_ratings()
        values = self.model_dump(mode="json", include=None if only is None else set(only))
        levels = {key: self.level(key) for key in template.tracks}
        resolved = {
            "traits": {key: n for key, n in ratings.items() if n or key in self.traits},
            "tracks": {key: {"current": now, "max": most} for key, (now, most) in levels.items()},
            "fields": {key: text for key, text in self.fields.items() if key in template.fields},
        }
        return values | {name: value for name, value in resolved.items() if name in values}

    def system_ratings(self) -> dict[str, int]:
        """The system's traits and the player's own skills, as if there were no template."""
        return {}

    @property
    def own_skills(self) -> dict[str, int]:
        return getattr(self, self.skills_field, {})

    def joined(self, name: str) -> str | None:
        """The player's own skill that has become the template's trait of this name."""
        return spelling(name, self.own_skills)

    def joined_by_label(self) -> dict[str, str]:
        """By a renamed built-in skill, the player's own that has its new name."""
        return {}

    def _template_ratings(self) -> dict[str, int]:
        return {
            key: max(self.traits.get(key, 0), self.own_skills.get(self.joined(trait.name) or "", 0))
            for key, trait in self.template.traits.items()
        }

    def ratings(self) -> dict[str, int]:
        """Every trait, the built-in ones by the names that the rules know."""
        ratings, template = self.system_ratings(), self.template
        for built_in, own in self.joined_by_label().items():
            ratings[built_in] = max(ratings[built_in], ratings.pop(own))
        for key, rating in self._template_ratings().items():
            name = template.traits[key].name
            ratings.pop(self.joined(name) or "", None)
            ratings[name] = rating
        return ratings

    def labelled(self, *, hidden_too: bool = False) -> dict[str, int]:
        """The traits as pages name them."""
        ratings, template = self.ratings(), self.template
        return {
            self._label(name, ratings): rating
            for name, rating in ratings.items()
            if hidden_too or name not in template.hidden
        }

    def _label(self, trait: str, ratings: Mapping[str, int]) -> str:
        """A label gives way to a player's own skill that it couldn't be joined with."""
        label = self.template.label(trait)
        return trait if label in ratings else label

    def trait_names(self) -> dict[str, str]:
        """Every name that a trait answers to, with the one that `ratings` has."""
        ratings = self.ratings()
        labels = {shown: name for name, shown in self.template.labels.items() if name in ratings}
        return labels | {name: name for name in ratings}

    def trait_named(self, name: str) -> str | None:
        names = self.trait_names()
        return names.get(spelling(name, names) or "")

    def label_of(self, name: str) -> str:
        """A trait as pages name it, however it was typed and whatever it was called then."""
        trait = self.trait_named(name)
        return self._label(trait, self.ratings()) if trait else name

    def effect_of(self, modifier: Modifier, bears_on: str) -> str:
        return modifier.but(traits=tuple(map(self.label_of, modifier.traits))).effect(bears_on)

    def terms(self, names: Sequence[str], field: str = "traits") -> tuple[Term, ...]:
        """These traits as the start of a pool, however they are typed."""
        ratings = self.ratings()
        if not self.template.labels:
            return trait_terms(names, ratings, field)
        known = self.trait_names()
        names = [known.get(spelling(name, known) or "", name) for name in names]
        terms = trait_terms(names, ratings | dict.fromkeys(known.keys() - ratings, 0), field)
        return tuple(
            term if label == term.label else term.but(label=label, built_in=term.label)
            for term, label in ((term, self._label(term.label, ratings)) for term in terms)
        )

    def level(self, track: str) -> tuple[int, int]:
        """A track's points and its maximum."""
        stored, shape = self.tracks.get(track, TrackLevel()), self.template.tracks[track]
        most = stored.max or shape.max
        if stored.current is None:
            return most if shape.kind == "pool" else 0, most
        return min(stored.current, most), most

    def at_level(self, track: str, points: int) -> Self:
        level = self.tracks.get(track, TrackLevel()).but(current=points)
        return self.but(tracks=self.tracks | {track: level})

    def track_gauges(self) -> tuple["Gauge", ...]:
        return tuple(
            Gauge(label=track.name, value=now, most=most, tone="magic", pool=track.kind == "pool")
            for key, track in by_name(self.template.tracks)
            if track.shown
            for now, most in [self.level(key)]
        )

    def modifiers(self) -> Iterator[tuple[str, str, Modifier]]:
        """Each with its collection and its key."""
        for field in ("conditions", "merits", "inventory"):
            entries: Mapping[str, Modifier] = getattr(self, field)
            yield from ((field, key, entries[key]) for key in sorted(entries))

    def trait_uses(self) -> Iterator[tuple[Path, str | tuple[str, ...]]]:
        """The places that name traits, which must name known ones and follow a renaming."""
        for field, key, modifier in self.modifiers():
            yield (field, key, "traits"), modifier.traits
        for key, speciality in self.specialities.items():
            yield ("specialities", key, "trait"), speciality.trait

    def loose_trait_uses(self) -> Iterator[tuple[Path, str]]:
        """Places that follow a renaming too, but may name a skill that the sheet lacks."""
        yield from ()

    def respelt(self, patch: Json) -> Json:
        """So that an edit changes the skill that is there, and adds no second spelling of it."""
        respelt = dict(patch)
        for field, given in patch.items():
            rated = dict(self).get(field)
            if field != self.skills_field or not (rated and isinstance(given, dict)):
                continue
            kept = [
                name
                for name, rating in rated.items()
                if isinstance(rating, int) and given.get(name, rating) is not None
            ]
            respelt[field] = {
                name if rating is None else spelling(name, kept) or name: rating
                for name, rating in given.items()
            }
        return respelt

    def a_turn_later(self) -> Self:
        return self.but(
            conditions={
                key: condition.but(turns=condition.turns and condition.turns - 1)
                for key, condition in self.conditions.items()
                if condition.turns != 1
            }
        )


def one_spelling(ratings: Mapping[str, int], listed: tuple[str, ...] = ()) -> dict[str, int]:
    """Names that differ only in case are one skill: the first spelling with the last rating.

    It runs on stored sheets, which may hold both Resume and Résumé, so it folds no further.
    """
    first = {name.casefold(): name for name in listed}
    return {first.setdefault(name.casefold(), name): value for name, value in ratings.items()}


class Gauge(Model):
    """A track in small, for the party at a glance."""

    label: str
    value: int
    most: int
    tone: Tone = "plain"
    counter: bool = Field(False, description="`most` is only a cap, and no usual value.")
    pool: SkipJsonSchema[bool] = Field(False, exclude=True)

    @property
    def unspent(self) -> bool:
        return self.pool and self.value == self.most


class Due(Model):
    """A sheet action that the rules call for now."""

    action: str
    label: str
    fields: Json = Field(default_factory=dict)
    hint: str = Field("", description="Its pool and odds, in words.")


class Status(Model):
    """Derived from a sheet. Only `condition`, `tone` and `out` are told of a closed NPC."""

    condition: str
    tone: Tone = "plain"
    out: bool = Field(False, description="Can't act.")
    forfeit: bool = Field(False, description="The character has passed to the GM.")
    dead: SkipJsonSchema[bool] = Field(False, exclude=True)
    gauges: tuple[Gauge, ...] = ()
    due: tuple[Due, ...] = ()


S = TypeVar("S", bound=Sheet)


@dataclass(frozen=True)
class CastMember(Generic[S]):
    id: str
    name: str
    sheet: S
    npc: bool = False
    hidden: bool = False
    open: bool = False
    """An NPC whose sheet and dice the GM shows to the players."""
