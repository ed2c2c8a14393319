"""A Challenge in progress: its terms, and how far each character has come."""

from collections.abc import Iterable
from operator import not_
from typing import Literal

from pydantic import Field

from rules.dice.rolls import RollResult
from rules.procedures.calls import CallState, Part
from rules.procedures.protocol import GameState, MoveResult
from rules.systems.challenges.house import BoostTable, ChallengesHouseRules
from rules.systems.challenges.rolls.boosting import BoostDiceRolled, as_roll
from rules.systems.challenges.rolls.scoring import Approach, Difficulty, Outcome, Stakes, judge
from rules.systems.challenges.sheet import ChallengesSheet
from rules.values.model import Json
from rules.visibility import Permissions

Step = Literal[
    "proposing", "specialising", "agreeing", "deciding", "choosing", "committed", "released"
]
UNCOMMITTED: tuple[Step, ...] = ("proposing", "specialising", "agreeing", "deciding")
ANY_SKILL = ""


class Attempt(Part):
    step: Step = "proposing"
    approach: Approach
    """Ratings are copied from the sheet when they are proposed, so the GM agrees to a number."""
    rolled: BoostDiceRolled = BoostDiceRolled()
    boost_table: BoostTable = BoostTable()
    """As it stood when the dice were bought."""
    outcome: Outcome | None = None
    told: bool = False
    """Released together with the Difficulty."""
    tell_later: bool = False
    """Released, with the Difficulty to follow once nobody is still deciding."""
    weak_matches: dict[str, int] = Field(default_factory=dict)
    """The GM's reductions, by the Skill that each was set for, or by `ANY_SKILL`."""
    declined: bool = False
    """The GM has turned a proposal down, so the next one isn't agreed in advance."""
    requested: bool = False
    """A player asked for it, and the GM has yet to answer."""
    judged_at: Difficulty | None = Field(None, exclude_if=not_)
    """The Difficulty at which the GM has judged this one anew."""

    @property
    def result_out(self) -> bool:
        return self.step == "released"

    @property
    def paid(self) -> bool:
        return self.rolled.cost > 0

    @property
    def has_result(self) -> bool:
        """Whether its player has stood or Boosted."""
        return self.step not in UNCOMMITTED

    @property
    def deciding(self) -> bool:
        """Whether knowing the Difficulty could still change what its player does."""
        return not self.done and self.step != "committed"

    def weak_match_of(self, skill: str) -> int:
        if not self.weak_matches:
            return self.approach.weak_match
        return self.weak_matches.get(skill.casefold(), self.weak_matches.get(ANY_SKILL, 0))


class ChallengeState(CallState[Attempt]):
    difficulty: Difficulty = Difficulty()
    specialisation: bool = False
    """Required of everyone from the start."""
    any_skill: bool = False
    """The GM has agreed in advance to whatever is proposed."""
    opened_with: Json = Field(default_factory=dict, exclude_if=not_)
    """The GM's terms, to ask for the same again."""

    def stakes(self, attempt: Attempt, perms: Permissions) -> Stakes:
        """As this viewer knows them. All that a player is shown is judged from these alone."""
        known = perms.gm or attempt.told or not self.hidden_difficulty
        return Stakes(
            approach=attempt.approach,
            difficulty=self.faced_by(attempt) if known else Difficulty(),
            boost_table=attempt.boost_table,
        )

    def faced_by(self, attempt: Attempt) -> Difficulty:
        return attempt.judged_at or self.difficulty

    def mended(self, parts: Iterable[Attempt]) -> Difficulty | None:
        """The one Difficulty at which the GM has judged all of these anew, if any."""
        first, *rest = [part.judged_at for part in parts if not part.excused] or [None]
        return first if all(each == first for each in rest) else None

    @property
    def hides_a_number(self) -> bool:
        return self.hidden_difficulty and self.difficulty.least is not None

    def outcome(self, attempt: Attempt) -> Outcome:
        """What the numbers say, for the GM's eyes."""
        return judge(self.stakes(attempt, Permissions(gm=True)), attempt.rolled.chosen).outcome

    def roll(self, attempt: Attempt, perms: Permissions) -> RollResult:
        label = self.aim or attempt.approach.skill.label
        return as_roll(label, self.stakes(attempt, perms), attempt.rolled, attempt.outcome)


ChallengeGame = GameState[ChallengeState, ChallengesSheet, ChallengesHouseRules]
ChallengeResult = MoveResult[ChallengeState, ChallengesSheet]


def still_deciding(game: ChallengeGame) -> bool:
    """NPCs don't count: the GM decides for them, and knows the number."""
    cast = game.cast
    deciding = (part.character for part in game.state.parts if part.deciding)
    return any(who in cast and not cast[who].npc for who in deciding)
