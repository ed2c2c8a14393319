from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar

from pydantic import Field, field_validator

from rules.dice.rolls import Term
from rules.sheets.pools import standing_terms, ticked_terms
from rules.sheets.sheet import Gauge, Sheet, Status, one_spelling
from rules.sheets.template import Entries
from rules.values import limits
from rules.values.folding import sort_key, spelling
from rules.values.model import Model, Name
from rules.values.refusals import NotNow

MOST_WILLPOWER = 20
MOST_SKILL = 100

SkillRating = Annotated[int, Field(ge=0, le=MOST_SKILL)]


class Strain(Model):
    label: Name = Field(title="Strain", description="What weighs on you, as in Broken ribs.")
    severity: int = Field(1, ge=0, le=20, description="Resisting it is at Difficulty 3 + this.")
    impairment: bool = Field(False, title="It is an Impairment", description="Boosts cost double.")


class ChallengesSheet(Sheet):
    uses_specialities: ClassVar = False

    skills: dict[Name, SkillRating] = Field(default_factory=dict, max_length=limits.SKILLS)
    willpower: int = Field(6, ge=0, le=MOST_WILLPOWER)
    strains: Entries[Strain] = Field(default_factory=dict)

    @field_validator("skills")
    @classmethod
    def _distinct(cls, skills: dict[str, int]) -> dict[str, int]:
        return one_spelling(skills)

    @property
    def impaired(self) -> bool:
        return any(strain.impairment for strain in self.strains.values())

    @property
    def die_cost(self) -> int:
        """The Willpower that one Boost die takes."""
        return 2 if self.impaired else 1

    def system_ratings(self) -> dict[str, int]:
        return dict(self.skills)

    def adjustments(
        self, skills: Iterable[Term | None], using: Sequence[str] = ()
    ) -> tuple[Term, ...]:
        """A speciality does nothing here: the book has its own specialisations."""
        pool = [skill.but(rule="") for skill in skills if skill]
        return standing_terms(self, pool) + ticked_terms(self, pool, using, "nothing")

    def best_skills(self) -> list[Term]:
        skills = [Term(label=name, dice=rating) for name, rating in self.ratings().items()]
        return sorted(skills, key=lambda skill: (-skill.dice, sort_key(skill.label)))

    def has_skill(self, name: str) -> bool:
        return spelling(name, self.ratings()) is not None

    def skill(self, name: str, field: str) -> Term | None:
        """A Skill by its name in any letter case. No name is no Skill."""
        return self.terms([name], field)[0] if name else None

    def paying(self, cost: int, what: str, field: str) -> "ChallengesSheet":
        if cost > self.willpower:
            why = " while Impaired" if self.impaired and cost >= self.die_cost else ""
            raise NotNow(
                f"It takes {cost} Willpower to {what}{why}, and this sheet has {self.willpower}.",
                field=field,
            )
        return self.but(willpower=self.willpower - cost)


class ChallengesStatus(Status):
    impaired: bool


def status(sheet: ChallengesSheet) -> ChallengesStatus:
    return ChallengesStatus(
        condition="Impaired" if sheet.impaired else "Strained" if sheet.strains else "Well",
        tone="bad" if sheet.impaired else "gold" if sheet.strains else "good",
        gauges=(
            Gauge(
                label="Willpower",
                value=sheet.willpower,
                most=MOST_WILLPOWER,
                tone="gold",
                counter=True,
            ),
            *sheet.track_gauges(),
        ),
        impaired=sheet.impaired,
    )
