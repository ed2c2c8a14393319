"""The Boost table. The book's own is lost, so ours is a stand-in for the GM to edit."""

from pydantic import Field

from rules.values.model import Model
from rules.values.words import signed

BLUNDER = 1
FACES = range(1, 7)


class BoostEffect(Model):
    bonus: int = Field(0, ge=0, le=20, description="Added to the rating.")
    flourish: bool = Field(False, description="A minor benefit in the story.")
    breakthrough: bool = Field(False, description="Lifts the cap of 10.")

    def __str__(self) -> str:
        extras = {"Flourish": self.flourish, "Breakthrough": self.breakthrough}
        return ", ".join([signed(self.bonus), *(name for name, has in extras.items() if has)])


class BoostTable(Model):
    """What each face does. A 1 is always a Blunder."""

    two: BoostEffect = Field(BoostEffect(bonus=1), title="Face 2")
    three: BoostEffect = Field(BoostEffect(bonus=1), title="Face 3")
    four: BoostEffect = Field(BoostEffect(bonus=2), title="Face 4")
    five: BoostEffect = Field(BoostEffect(bonus=2), title="Face 5")
    six: BoostEffect = Field(BoostEffect(bonus=3, flourish=True), title="Face 6")

    def effect(self, face: int | None) -> BoostEffect:
        """A Blunder adds as little as no die at all."""
        effects = {2: self.two, 3: self.three, 4: self.four, 5: self.five, 6: self.six}
        return effects.get(face or BLUNDER, BoostEffect())

    def __str__(self) -> str:
        return " · ".join(
            f"{face}: {'Blunder' if face == BLUNDER else self.effect(face)}" for face in FACES
        )


class ChallengesHouseRules(Model):
    boost_table: BoostTable = Field(
        BoostTable(),
        title="The Boost table (a stand-in)",
        description=(
            "The book's table is lost: only the Blunder on 1 and the Flourish on 6 are known, and "
            "the bonuses are ours. At +2, a chosen 4 takes Biology 6 to a rating of 8."
        ),
    )
