"""One pass through an exchange: its rolls, its stops, and a note of all that it does."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rules.dice.rolls import RollResult, Term, rolls_again, shifted, total
from rules.dice.throwing import Dice
from rules.sheets.actions import Line
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.pools import within_limit
from rules.systems.storyteller.fight.reader import tick_name
from rules.systems.storyteller.fight.state import (
    TARGETS_STEPS,
    Ask,
    Effect,
    Exchange,
    Pool,
    Step,
    Thrown,
)
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import TONES, Stakes, judge, plain_stakes
from rules.systems.storyteller.rolls.rolling import judged, roll_pool, spend_luck
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.refusals import BadInput
from rules.values.words import successes_count

STOPS_FOR_LUCK: tuple[Step, ...] = ("attack", "defence", "spell")
TENS_AGAIN: tuple[Step, ...] = ("damage", "soak")


class Stop(Exception):
    """The exchange can't go on until somebody answers."""

    def __init__(self, ask: Ask) -> None:
        self.ask = ask


class KeptDice:
    """An earlier roll's faces for a pool that has changed size. Only what is missing is rolled."""

    def __init__(self, roll: RollResult, fresh: Dice) -> None:
        first = len(roll.faces) - roll.rerolled
        self.waves = [list(roll.faces[:first]), list(roll.faces[first:])]
        self.fresh = fresh

    def roll(self, count: int, sides: int) -> Sequence[int]:
        kept = self.waves.pop(0) if len(self.waves) > 1 else self.waves[0]
        faces, kept[:count] = kept[:count], []
        return [*faces, *self.fresh.roll(count - len(faces), sides)]


def luck_to_clear(sheet: StorytellerSheet, roll: RollResult) -> int:
    """The points that would turn a botch into a failure, or 0 if the sheet hasn't that many."""
    stakes = Stakes.model_validate(roll.question)
    for points in range(1, min(sheet.luck_on_offer, roll.marks.count("one")) + 1):
        if judge(roll.faces, stakes.but(luck=stakes.luck + points)).outcome != "botch":
            return points
    return 0


def luck_can_change(sheet: StorytellerSheet, key: str, roll: RollResult) -> bool:
    """Whether all the points that could go on a roll would give it another result."""
    points = min(sheet.luck_on_offer, roll.marks.count("one"))
    if not points:
        return False
    stakes = Stakes.model_validate(roll.question)
    now, then = (judge(roll.faces, stakes.but(luck=stakes.luck + more)) for more in (0, points))
    # Botched damage or soak counts as 0, just as a failure does.
    return now.successes != then.successes if key.endswith((":damage", ":soak")) else now != then


def with_luck(sheet: StorytellerSheet, roll: RollResult, points: int) -> RollResult:
    """The roll with more 1s removed. Its card charges the points."""
    for _ in range(points):
        sheet, roll = spend_luck(sheet, roll)
    return roll


class Resolution:
    def __init__(self, draft: FightDraft, exchange: Exchange) -> None:
        self.draft = draft
        self.exchange = exchange
        self.lines: list[Line] = []
        self.effects: list[Effect] = []
        self.counted: list[Step] = []
        self.botched = False
        """Of the roll just made."""

    def note(self, **changes: Any) -> None:
        self.exchange = self.exchange.but(**changes)

    def say(self, text: str, about: str, **details: Any) -> None:
        if not self.draft.game.told:
            return
        if self.exchange.share:
            details["naming"] = (self.exchange.target,)
        self.lines.append(Line(text, about, card=self.exchange.drawn_on, **details))

    def apply(self, effect: Effect) -> None:
        self.draft.apply(effect)
        self.effects.append(effect)

    def house_of(self, step: Step) -> StorytellerHouseRules:
        """A roll that has been made keeps the house rules that it was made under."""
        kept = self.exchange.thrown.get(step)
        return Stakes.model_validate(kept.roll.question).house_rules if kept else self.draft.house

    def roll(
        self, step: Step, label: str, base: Pool, earned: Pool = (), *, difficulty: int = 6
    ) -> int:
        """A step's successes, from the dice it already has if any.

        `base` comes from a sheet and is fixed once rolled. `earned` follows from earlier rolls.
        """
        who = self.exchange.roller(step)
        kept = self.exchange.thrown.get(step)
        base = kept.base if kept else base
        pool = self._ruled(step, within_limit(base + earned))
        difficulty = self.exchange.ruled_difficulty.get(step, shifted(difficulty, pool))
        if kept:
            roll = self._refit(kept.roll, pool, difficulty)
        else:
            roll = self._throw(step, label, pool, difficulty)
        roll, undecided = self._offer_luck(step, roll)
        key = kept.key if kept else self._new_key(step)
        self.note(thrown=self.exchange.thrown | {step: Thrown(key=key, roll=roll, base=base)})
        if roll.spent:
            stakes = Stakes.model_validate(roll.question)
            self.apply(Effect(character=who, willpower=int(stakes.willpower), luck=stakes.luck))
        roll = self._overruled(step, roll)
        self.counted.append(step)
        self.botched = roll.outcome == "botch"
        one_of_several = self.exchange.share and step in TARGETS_STEPS
        caption = f"{self.draft.name(who)}: {label}" if one_of_several else label
        self.say(caption, who, roll=roll, roll_key=key)
        if undecided:
            raise Stop(Ask(kind="luck", character=who, step=step, label=label))
        return roll.successes or 0

    def if_botched(self, roller: str, otherwise: str = "") -> None:
        if self.botched:
            self.say("A botch: the GM says what goes wrong", roller, tone="bad")
        elif otherwise:
            self.say(otherwise, roller)

    @property
    def when(self) -> str:
        return "stepping in" if self.exchange.held else tick_name(self.exchange.tick)

    def _new_key(self, step: Step) -> str:
        """From this move and not from the card, so that a roll after an undo is another roll."""
        return f"{self.draft.game.token}:{len(self.draft.fight.exchanges)}:{step}"

    def _throw(self, step: Step, label: str, pool: Pool, difficulty: int) -> RollResult:
        draft, who = self.draft, self.exchange.roller(step)
        tens = step in TENS_AGAIN or bool(rolls_again(pool))
        stakes = plain_stakes(difficulty, tens, draft.house)
        if total(pool) <= 0:
            return judged(label, pool, (), stakes, typed=False)
        roll, asked = None, self._rolls_by_hand(step)
        if step in self.exchange.typed:
            # Dice typed ahead may no longer fit their pool. Then they are asked for again.
            draft.mark(who, real_dice=True)
            asked = True
            with suppress(BadInput):
                roll = roll_pool(label, pool, stakes, draft.dice, self.exchange.typed[step])
            self.note(typed={k: v for k, v in self.exchange.typed.items() if k != step})
        if roll is None and asked:
            ask = Ask(kind="dice", character=who, step=step, label=label, pool=pool, stakes=stakes)
            raise Stop(ask)
        roll = roll or roll_pool(label, pool, stakes, draft.dice)
        casting = self.exchange.casting if step == "spell" else None
        if draft.use_armed(who, step, pool, promised=bool(casting and casting.willpower)):
            return judged(label, pool, roll.faces, stakes.but(willpower=True), typed=roll.typed)
        return roll

    def _rolls_by_hand(self, step: Step) -> bool:
        """Whoever has ordered a defence every time is not waited for, unless they typed it."""
        who, defence = self.exchange.roller(step), self.exchange.thrown.get("defence")
        ordered = step in TARGETS_STEPS and self.draft.sheet(who).orders.defence == "always"
        at_the_table = not ordered or (defence is not None and defence.roll.typed)
        return self.draft.fighters[who].real_dice and at_the_table

    def _refit(self, roll: RollResult, pool: Pool, difficulty: int) -> RollResult:
        stakes = Stakes.model_validate(roll.question)
        if (pool, difficulty) == (roll.pool, stakes.difficulty):
            return roll
        stakes = stakes.but(difficulty=difficulty)
        plain = stakes.but(luck=0, willpower=False)
        faces = roll_pool(roll.label, pool, plain, KeptDice(roll, self.draft.dice)).faces
        stakes = stakes.but(luck=min(stakes.luck, faces.count(1))) if faces else plain
        return judged(roll.label, pool, faces, stakes, typed=roll.typed)

    def _ruled(self, step: Step, pool: Pool) -> Pool:
        ruled = self.exchange.ruled_dice.get(step)
        change = 0 if ruled is None else ruled - total(pool)
        return (*pool, Term(label="GM's ruling", dice=change)) if change else pool

    def _overruled(self, step: Step, roll: RollResult) -> RollResult:
        successes = self.exchange.ruled_successes.get(step)
        if successes is None:
            return roll
        outcome = "success" if successes else "failure"
        verdict = f"{successes_count(successes)}, by the GM's ruling"
        return roll.but(
            successes=successes, outcome=outcome, verdict=verdict, tone=TONES[outcome], rule=""
        )

    def _offer_luck(self, step: Step, roll: RollResult) -> tuple[RollResult, bool]:
        """Follow the standing order on a botch. True means that the roller must be asked."""
        exchange = self.exchange
        settled = step in exchange.botches_kept or step in exchange.ruled_successes
        if roll.outcome != "botch" or step not in STOPS_FOR_LUCK or settled:
            return roll, False
        sheet = self.draft.sheet(exchange.roller(step))
        paid = Stakes.model_validate(roll.question).luck
        sheet = sheet.but(luck=sheet.luck.but(temporary=sheet.luck.temporary - paid))
        points = luck_to_clear(sheet, roll)
        order = self.draft.orders(exchange.roller(step)).luck
        if not points or order == "never":
            self.note(botches_kept=(*exchange.botches_kept, step))
            return roll, False
        return (roll, True) if order == "ask" else (with_luck(sheet, roll, points), False)
