"""A roll in a shape that every system shares, so that one card can explain any of them."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.dice.throwing import Faces
from rules.values import limits
from rules.values.folding import spelling
from rules.values.model import Json, Key, Label, Model, Name, Tone, suggestion
from rules.values.refusals import BadInput
from rules.values.words import signed

Mark = Literal["plain", "hit", "one", "cancelled", "removed", "chosen"]
DiceChange = Annotated[int, Field(ge=-limits.POOL, le=limits.POOL)]

QUICK: Json = {"x-quick": True}
"""Marks a field that a form shows at once; the others wait under More."""
UNLISTED: Json = {"x-unlisted": True}
"""Marks a field that a form doesn't draw, because the page supplies it."""
TRAIT: Json = {"x-trait": True}
"""Marks a field that takes a trait's name, so that a form can offer those on the sheet."""
COUNTS_FACES: Json = {"x-counts-faces": True}
"""Marks a number of dice that a form sets to how many real dice are typed."""
Points = Annotated[int, Field(ge=0, le=limits.POOL)]
Spend = Annotated[
    dict[Key, Points],
    Field(
        max_length=limits.ENTRIES,
        title="Spend",
        description="Points to pay with it, by the id of a track in the campaign's template.",
        json_schema_extra={"x-each": "pools", **QUICK},
    ),
]
Using = Annotated[
    tuple[Name, ...],
    Field(
        max_length=limits.ENTRIES,
        description="The specialities, merits, items and conditions ticked for it, by name or id.",
        json_schema_extra=UNLISTED,
    ),
]


class Term(Model):
    """One addend of a pool or a rating."""

    label: str
    dice: int
    rule: str = Field("", description="Its place in the rules reference.")
    # Seldom set, and every roll stores its terms.
    difficulty: int = Field(0, exclude_if=not_, description="How far it shifts the difficulty.")
    again: int | None = Field(None, exclude_if=not_, description="It rolls again from this face.")
    built_in: str = Field("", exclude_if=not_, description="A renamed trait's name in the rules.")
    note: str = Field("", exclude_if=not_, description="What else it does, in words.")

    @property
    def trait(self) -> str:
        """Which trait it is, by the name that the rules know. Nothing, if it is none."""
        return "" if self.rule else self.built_in or self.label

    @property
    def effects(self) -> str:
        """What it does besides giving dice."""
        shift = f"difficulty {signed(self.difficulty)}" if self.difficulty else ""
        again = {None: "", 10: "tens again"}.get(self.again, f"{self.again}s and up again")
        return ", ".join(filter(None, (shift, again, self.note)))

    def in_words(self, dice: int) -> str:
        words = f"{self.label} {dice}" if dice or not self.effects else self.label
        return f"{words} ({self.effects})" if self.effects else words


def total(pool: Iterable[Term]) -> int:
    # Three times as quick as `sum`, for the few terms of a pool.
    dice = 0
    for term in pool:
        dice += term.dice
    return dice


def shifted(difficulty: int, pool: Iterable[Term]) -> int:
    """Modifiers take a difficulty no lower than 2, and no higher than 10."""
    moved = difficulty
    for term in pool:
        moved += term.difficulty
    if moved == difficulty:
        return moved
    return max(min(difficulty, 2), min(max(difficulty, 10), moved))


def rolls_again(pool: Iterable[Term]) -> int | None:
    faces = [term.again for term in pool if term.again]
    return min(faces) if faces else None


def extra_dice(modifier: int) -> tuple[Term, ...]:
    return (Term(label="Extra dice", dice=modifier),) if modifier else ()


def trait_terms(
    names: Sequence[str], ratings: Mapping[str, int], field: str = "traits"
) -> tuple[Term, ...]:
    """Look traits up however they are typed."""
    terms: dict[str, Term] = {}
    for name in names:
        trait = spelling(name, ratings)
        if trait is None:
            hint = suggestion(name, ratings)
            raise BadInput(f"This sheet has no trait “{name}”.{hint}", field=field)
        if trait in terms:
            raise BadInput(f"{trait} is in the pool twice.", field=field)
        terms[trait] = Term(label=trait, dice=ratings[trait])
    return tuple(terms.values())


class RollRequest(Model):
    """What every system's roll form asks. A system adds its own fields."""

    traits: tuple[Name, ...] = Field((), max_length=10, json_schema_extra=UNLISTED)
    modifier: DiceChange = Field(0, title="Extra dice", description="Negative takes dice away.")
    label: Label = Field("", title="What for")
    faces: Faces | None = Field(None, title="Real dice")
    using: Using = ()
    spend: Spend = Field(default_factory=dict)

    def repeated(self) -> Self:
        """The same roll with new dice. It never spends a point that wasn't asked for anew."""
        return self.without_real_dice().but(spend={})

    def without_real_dice(self) -> Self:
        return self.but(**{name: None for name, _ in self if name.endswith("faces")})


class RollResult(Model):
    label: str
    pool: tuple[Term, ...]
    faces: tuple[int, ...]
    marks: tuple[Mark, ...] = Field(description="How each face counted.")
    sides: int = 10
    rerolled: int = Field(0, description="How many of the last faces are re-rolls.")
    typed: bool = False
    against: str = Field("", description="What it had to beat, as in 'difficulty 6'.")
    spent: tuple[str, ...] = Field((), description="Points spent on it, as in 'Willpower +1'.")
    successes: int | None = None
    rating: int | None = None
    rating_terms: tuple[Term, ...] = Field((), description="The addends of its rating.")
    outcome: str
    verdict: str = Field(description="The result in words, as in '2 successes'.")
    tone: Tone = "plain"
    rule: str = Field("", description="The outcome's place in the rules reference.")
    question: Json = Field(
        default_factory=dict,
        description="All that judged the faces, house rules included, to judge them again.",
    )

    @property
    def dice(self) -> int:
        return total(self.pool)


class Fortune(Model):
    """How a roll's dice fell, before any point was spent to change them."""

    chance: float
    succeeded: bool


class PartialResult(Model):
    """What a roll's result tells players while its difficulty is hidden, besides the faces."""

    marks: tuple[Mark, ...] | None = None
    successes: int | None = None
    rating: int | None = None
    verdict: str = ""


class Question(Model):
    """A score or odds request. It needs no sheet, and carries its own `house_rules`."""

    @abstractmethod
    def answer(self) -> Model: ...


class Odds(Model):
    outcomes: dict[str, float]
    mean: float | None = None
    successes: tuple[float, ...] | None = None


class AttackChances(Odds):
    """How a whole attack ends. `mean` is of the wounds."""

    wounds: tuple[float, ...] = Field(description="The chances of dealing 0, 1, 2… wounds.")


class Chance(Model):
    outcome: str
    tone: Tone
    probability: float


class Buy(Model):
    """What one more point or die would do for a roll."""

    label: str
    success: float
    words: str = Field("", exclude_if=not_, description="The odds, if a range leaves some open.")


class TargetOdds(Model):
    """What an attack will do to its target, with the defence that the target will make."""

    id: str
    name: str
    hit: float = Field(description="Before any defence.")
    defence: str = Field("", description="What they answer with. Empty for no defence.")
    lands: float | None = Field(None, description="Null, as is the rest, if their sheet is closed.")
    wounds: float | None = Field(None, description="On average, misses included.")
    down: float | None = Field(None, description="The chance that it knocks them out.")


class Preview(Model):
    """A roll before it is made."""

    label: str
    pool: tuple[Term, ...]
    rating_terms: tuple[Term, ...] = Field((), description="The addends of a rating, if any.")
    against: str = ""
    chances: tuple[Chance, ...] = ()
    buys: tuple[Buy, ...] = ()
    warning: str = ""
    button: str = "Roll"
    target: TargetOdds | None = Field(None, exclude_if=not_, description="Of an attack.")

    @property
    def dice(self) -> int:
        return total(self.pool)

    @property
    def sum_in_words(self) -> str:
        terms = self.rating_terms or self.pool
        words = " ".join(f"{'+−'[term.dice < 0]} {term.in_words(abs(term.dice))}" for term in terms)
        return words.removeprefix("+ ")

    @property
    def success(self) -> float:
        return sum(chance.probability for chance in self.chances if chance.tone == "good")
