"""A roll in a shape that every system shares, so that one card can explain any of them."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.dice.throwing import Faces
from rules.values import limits
from rules.values.folding import spelling
from rules.values.model import Json, Label, Model, Name, Tone, suggestion
from rules.values.refusals import BadInput

Mark = Literal["plain", "hit", "one", "cancelled", "removed", "chosen"]
Modifier = Annotated[int, Field(ge=-limits.POOL, le=limits.POOL)]

QUICK: Json = {"x-quick": True}
"""Marks a field that a form shows at once; the others wait under More."""
UNLISTED: Json = {"x-unlisted": True}
"""Marks a field that a form doesn't draw, because the page supplies it."""
TRAIT: Json = {"x-trait": True}
"""Marks a field that takes a trait's name, so that a form can offer those on the sheet."""


class Term(Model):
    """One addend of a pool or a rating."""

    label: str
    dice: int
    rule: str = Field("", description="Its place in the rules reference.")


def total(pool: Iterable[Term]) -> int:
    return sum(term.dice for term in pool)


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
    modifier: Modifier = Field(0, title="Extra dice", description="Negative takes dice away.")
    label: Label = Field("", title="What for")
    faces: Faces | None = Field(None, title="Real dice")

    def repeated(self) -> Self:
        """The same roll with new dice. It never spends a point that wasn't asked for anew."""
        return self.without_real_dice()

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


class Chance(Model):
    outcome: str
    tone: Tone
    probability: float


class Buy(Model):
    """What one more point or die would do for a roll."""

    label: str
    success: float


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

    @property
    def dice(self) -> int:
        return total(self.pool)

    @property
    def sum_in_words(self) -> str:
        terms = self.rating_terms or self.pool
        words = " ".join(f"{'+−'[term.dice < 0]} {term.label} {abs(term.dice)}" for term in terms)
        return words.removeprefix("+ ")

    @property
    def success(self) -> float:
        return sum(chance.probability for chance in self.chances if chance.tone == "good")
