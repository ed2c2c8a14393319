"""How a contest or a long task stands, as far as one viewer may know."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from rules.dice.tallies import ScoreOdds, chance_in_time, chance_to_win, joint_odds, joint_score
from rules.procedures.calls import UNTOLD, Progress, Tally
from rules.systems.plain_call.pools import odds_of
from rules.systems.plain_call.state import Contest, RollGame, RollPart, Task
from rules.systems.registry import AnySystem
from rules.values.model import Tone
from rules.values.words import as_words, counted, successes_count
from rules.visibility import Permissions

TONES: dict[str | None, Tone] = {"success": "good", "failure": "bad"}


@dataclass(frozen=True)
class Standing(ABC):
    system: AnySystem
    game: RollGame
    perms: Permissions

    @property
    def sees_everyone(self) -> bool:
        cast, parts = self.game.cast, self.game.state.parts
        return self.perms.gm or all(
            (part.character not in cast or self.perms.sees(cast[part.character]))
            and part.known_to(self.perms)
            and not part.tries_kept_from(self.perms)
            for part in parts
            if part.roll or part.scores or not part.excused or self.game.state.contest
        )

    def counts(self, part: RollPart) -> bool:
        """Whether the viewer sees its successes, though its result is held back."""
        who, rules = self.game.cast.get(part.character), self.system.contests
        return bool(rules and rules.counts_in_the_open and who and self.perms.reads(who))

    @abstractmethod
    def result(self) -> Tally:
        """Without the chance, which costs the most."""

    @abstractmethod
    def chance_while_open(self) -> float | None: ...

    @abstractmethod
    def progress(self) -> Progress | None: ...

    @abstractmethod
    def news(self) -> Progress | None:
        """What the log says of it, whenever that changes."""

    def tally(self) -> Tally:
        result = self.result()
        if result.outcome is None:
            return result.but(chance=self.chance_while_open())
        ended = result.outcome != UNTOLD
        return result.but(chance=float(result.outcome == "success")) if ended else result


@dataclass(frozen=True)
class ContestStanding(Standing):
    contest: Contest
    sides: tuple[RollPart, RollPart]

    def _known(self, part: RollPart) -> bool:
        return not part.roll or part.released or self.perms.gm

    def result(self) -> Tally:
        ours, theirs = ((part.roll and part.roll.successes) or 0 for part in self.sides)
        in_sight = all(self._known(part) or self.counts(part) for part in self.sides)
        tally = Tally(successes=ours - theirs if in_sight else None)
        if not all(part.roll for part in self.sides):
            return tally.but(outcome=None)
        if not all(map(self._known, self.sides)):
            return tally
        return tally.but(outcome="success" if self.contest.won(ours, theirs) else "failure")

    def chance_while_open(self) -> float | None:
        ours, theirs = map(self._odds, self.sides)
        return chance_to_win(ours, theirs, self.contest.won) if ours and theirs else None

    def _odds(self, part: RollPart) -> ScoreOdds | None:
        if part.roll:
            return ScoreOdds.certain(part.roll.successes or 0) if self._known(part) else None
        return None if part.excused else odds_of(self.system, self.game, self.perms, part)

    def progress(self) -> Progress | None:
        actor, resister = (self.game.cast[part.character].name for part in self.sides)
        against = Progress(text=f"{actor} against {resister}", chance_of=f"that {actor} wins")
        return self.news() or against

    def news(self) -> Progress | None:
        tally = self.result()
        if tally.outcome not in TONES:
            return None
        winner = self.game.cast[self.sides[tally.outcome == "failure"].character].name
        margin = abs(tally.successes or 0)
        text = f"{winner} wins by {margin}" if margin else f"{winner} wins the tie"
        # Whoever loses, someone has won, so it has the colour of neither.
        return Progress(text=text, tone="gold")


@dataclass(frozen=True)
class TaskStanding(Standing):
    task: Task

    @property
    def _knows_results(self) -> bool:
        return self.sees_everyone and (self.perms.gm or not self.game.state.holding)

    @property
    def _goal(self) -> int | None:
        return None if self.game.state.hidden_difficulty and not self.perms.gm else self.task.goal

    def result(self) -> Tally:
        state, known = self.game.state, self._knows_results
        in_the_open = all(self.counts(part) for part in state.parts if part.held)
        if not (known or (self.sees_everyone and in_the_open)):
            return Tally()
        # A count that stopped at the goal would tell of it.
        whole = state.gathered(toward_the_goal=known)
        begun = [] if whole.outcome else state.scores_in(whole.tries)
        sure = begun and self.task.together != "worst"
        more = max(0, joint_score(begun, self.task.together)) if sure else 0
        return Tally(successes=whole.successes + more, outcome=whole.outcome if known else UNTOLD)

    def chance_while_open(self) -> float | None:
        state, task = self.game.state, self.task
        if self._goal is None or state.called_off:
            return None
        whole = state.gathered()
        later = None if task.tries is None else task.tries - whole.tries - 1
        now, afterwards = list(map(ScoreOdds.certain, state.scores_in(whole.tries))), []
        for part in (part for part in state.parts if not part.excused):
            due = len(part.scores) == whole.tries
            if due or later != 0:
                if (odds := odds_of(self.system, self.game, self.perms, part)) is None:
                    return None
                now += [odds] * due
                afterwards.append(odds)
        return chance_in_time(
            joint_odds(tuple(now), task.together, task.goal),
            joint_odds(tuple(afterwards), task.together, task.goal),
            gathered=whole.successes,
            goal=task.goal,
            later_tries=later,
            botch_loses_all=task.botch_loses_all,
        )

    def progress(self) -> Progress | None:
        state, tally, tries = self.game.state, self.result(), self.task.tries
        parts = [] if tally.successes is None else [self._count(tally.successes)]
        if tally.outcome in TONES:
            parts.insert(0, "Success" if tally.outcome == "success" else "Failure")
        elif state.called_off:
            parts.insert(0, "Called off")
        elif tries != 1 and state.yet_to_roll:
            parts.append(f"try {state.tries_made + 1}{f' of {tries}' if tries else ''}")
        if not parts:
            return None
        return Progress(
            text=as_words(" · ".join(parts)),
            tone=TONES.get(tally.outcome, "plain"),
            value=tally.successes,
            goal=self._goal,
            chance_of={1: "of success", None: "to finish"}.get(tries, "to finish in time"),
        )

    def news(self) -> Progress | None:
        state = self.game.state
        if state.called_off or not self._knows_results or not (whole := state.gathered()).tries:
            return None
        count = self._count(whole.successes)
        if whole.outcome:
            after = f" after {counted(whole.tries, 'try', 'tries')}" * (self.task.tries != 1)
            text = f"{whole.outcome.title()}{after}: {count}"
            return Progress(text=text, tone=TONES[whole.outcome])
        if whole.lost:
            text = f"Try {whole.tries} loses all that was gathered: {count}"
            return Progress(text=text, tone="bad")
        return Progress(text=f"After try {whole.tries}: {count}")

    def _count(self, successes: int) -> str:
        goal = self._goal
        return f"{successes} of {successes_count(goal)}" if goal else successes_count(successes)


def standing_of(system: AnySystem, game: RollGame, perms: Permissions) -> Standing | None:
    """To whoever can't see one of its sides, a contest is a roll like any other."""
    state = game.state
    if state.task and state.parts:
        return TaskStanding(system, game, perms, state.task)
    if state.contest and state.sides and all(part.character in game.cast for part in state.sides):
        standing = ContestStanding(system, game, perms, state.contest, state.sides)
        return standing if standing.sees_everyone else None
    return None
