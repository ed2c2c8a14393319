"""Making a forecast, whole for a program or a little at a time for a page. Nothing is stored."""

import hashlib
import json
import secrets
import time
from collections.abc import Hashable
from dataclasses import asdict
from typing import Any

from django.core import signing
from pydantic import Field

from combat.forecast.child import Job
from combat.forecast.processes import children
from combat.forecast.scenarios import commonest_foes
from rules.procedures.encounters.forecast import PartyChance, Scenario, Tally
from rules.values.model import Model

SECONDS = 15.0
SECONDS_TO_FINISH = 0.2
"""No run is begun this near the end, as a child that overruns has to be killed."""
USUAL_RUNS = 400
MOST_RUNS = 5000
RUNS_FOR_A_BAR = 0.25
"""As a share of those for the fight itself."""
HEAD_START = 40
"""The runs that the fight itself gets before its chart gets any."""


class ForecastOptions(Model):
    runs: int = Field(USUAL_RUNS, ge=1, le=MOST_RUNS, description="How many fights to play.")
    seed: int | None = Field(None, description="The same seed plays the same fights again.")
    chart: bool = Field(False, description="Also try fewer and more of the commonest foe.")


class CharacterForecast(Model):
    id: str = Field(
        description="A character's id. An ally made from a stat block has a made-up one."
    )
    name: str
    down: float = Field(description="The share of fights that end with them down.")


class ChanceAgainst(PartyChance):
    count: int


class ForecastChart(Model):
    foe: str = Field(description="The kind whose number varies. The other foes stay as they are.")
    count: int = Field(description="How many of them are standing.")
    chances: tuple[ChanceAgainst, ...]


class Forecast(PartyChance):
    turns: float = Field(description="The mean, or of rounds. One that is under way counts.")
    characters: tuple[CharacterForecast, ...] = Field(description="Those with the party.")
    seed: int
    tactics: str = Field(description="How the combatants were played.")
    chart: ForecastChart | None = None


class Forecasting:
    """A forecast in the making. The first of its scenarios is the fight itself."""

    def __init__(self, scenario: Scenario, options: ForecastOptions) -> None:
        self.scenario, self.runs = scenario, options.runs
        self.seed = secrets.randbelow(2**31) if options.seed is None else options.seed
        self.foe, kind = commonest_foes(scenario) if options.chart else ("", [])
        self.count = len(kind)
        self.by_count = {self.count: scenario} | (scenario.by_number(kind) if kind else {})
        self.tallies = [Tally() for _ in self.by_count]
        self.seconds = 0.0

    def still_to_play(self) -> list[tuple[int, int]]:
        """In an order that sharpens every figure together."""
        if self.seconds >= SECONDS - SECONDS_TO_FINISH:
            return []
        own, *bars = self.tallies
        due = [(number - HEAD_START, 0, number) for number in range(own.runs, self.runs)]
        for place, tally in enumerate(bars, 1):
            numbers = range(tally.runs, max(1, round(self.runs * RUNS_FOR_A_BAR)))
            due += [(round(number / RUNS_FOR_A_BAR), place, number) for number in numbers]
        return [(place, number) for _, place, number in sorted(due)]

    def play(self, seconds: float = SECONDS, asker: Hashable = None) -> None:
        """For about that long, and never past the limit for the whole."""
        if not (runs := self.still_to_play()):
            return
        began, left = time.monotonic(), SECONDS - self.seconds
        seconds = min(seconds, left - SECONDS_TO_FINISH)
        job = Job(list(self.by_count.values()), self.seed, runs, seconds)
        for place, outcome in children.play(job, left, asker):
            self.tallies[place].add(outcome)
        self.seconds += time.monotonic() - began

    def so_far(self) -> Forecast:
        own = self.tallies[0]
        chances = [
            ChanceAgainst(count=count, **dict(tally.chance()))
            for count, tally in zip(self.by_count, self.tallies, strict=True)
        ]
        chances.sort(key=lambda chance: chance.count)
        chart = ForecastChart(foe=self.foe, count=self.count, chances=tuple(chances))
        return Forecast(
            **dict(own.chance()),
            turns=own.per_run(own.turns),
            characters=tuple(
                CharacterForecast(
                    id=who.id, name=who.name, down=own.per_run(own.down.get(who.id, 0))
                )
                for who in self.scenario.on_side("party")
            ),
            seed=self.seed,
            tactics=self.scenario.tactics.in_words,
            chart=chart if self.count else None,
        )

    def progress(self) -> str:
        """For a page to send back, so that any worker can go on from here."""
        done = [self.seconds, [asdict(tally) for tally in self.tallies]]
        return signing.dumps(done, salt=self._fingerprint(), compress=True)

    def resume(self, progress: str) -> None:
        """It starts afresh if anything that bears on the fight has changed since."""
        try:
            self.seconds, tallies = signing.loads(progress, salt=self._fingerprint())
        except signing.BadSignature:
            return
        self.tallies = [Tally(**each) for each in tallies]

    def _fingerprint(self) -> str:
        game = self.scenario.game
        cast = [(who.id, who.name, who.npc, who.sheet.stored()) for who in game.cast.values()]
        template = next(iter(game.cast.values())).sheet.template
        values: list[Any] = [each.stored() for each in (game.state, game.house, template)]
        whole = json.dumps([self.seed, self.runs, self.count, cast, values], sort_keys=True)
        return f"forecast:{hashlib.blake2b(whole.encode()).hexdigest()}"


def forecast(scenario: Scenario, options: ForecastOptions) -> Forecast:
    forecasting = Forecasting(scenario, options)
    forecasting.play()
    return forecasting.so_far()
