"""A roll made from a sheet, outside any fight: against a need, open-ended or opposed."""

from collections.abc import Iterator
from operator import not_
from typing import Self

from pydantic import Field, model_validator

from rules.dice.rolls import QUICK, UNLISTED, DiceChange, Preview, RollRequest, RollResult, Term
from rules.dice.throwing import Dice, Faces
from rules.systems.unknown.display import reminders
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.dice import Scoring, Successes, to_win
from rules.systems.unknown.rolls.pools import (
    PreparedRoll,
    QuickBonuses,
    prepare_roll,
    trait_pool,
    with_lacking_skill,
)
from rules.systems.unknown.rolls.rolling import OPPOSED, make_roll
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS
from rules.values import limits
from rules.values.model import Json, Name
from rules.values.refusals import BadInput
from rules.values.words import dice_count, successes_count

NOTHING_PICKED = "Pick an attribute, or give a number of dice."


class UnknownRollRequest(QuickBonuses, RollRequest):
    using: tuple[Name, ...] = Field((), max_length=limits.ENTRIES, json_schema_extra=UNLISTED)
    needed: Successes | None = Field(
        1,
        title="Needs",
        description="Everyday 1, expert 3, daunting 5, all but impossible 7.",
        json_schema_extra=QUICK,
    )
    open_ended: bool = Field(
        False, title="Open-ended", description="No need: the successes are the amount."
    )
    opposing_successes: Successes | None = Field(
        None, title="Opposed by successes", description="If the other side has already rolled."
    )
    opposing_dice: int | None = Field(
        None,
        ge=1,
        le=limits.POOL,
        title="Opposed by dice",
        description="The other side's pool, to roll along with yours.",
    )
    opposing_faces: Faces | None = Field(None, title="Their real dice")
    defending: bool = Field(False, title="Defending", description="It decides who wins a tie.")
    dice: DiceChange | None = Field(
        None, title="Number of dice", description="For a roll without traits."
    )
    await_verdict: bool = Field(
        False,
        description="With no `needed`, its outcome is `pending` until the GM judges it.",
        exclude_if=not_,
        json_schema_extra=UNLISTED,
    )

    @model_validator(mode="after")
    def _one_opposition(self) -> Self:
        if self.opposing_dice and self.opposing_successes is not None:
            raise ValueError("give the other side's dice or its successes, not both")
        if self.opposing_faces is not None and not self.opposing_dice:
            raise ValueError("say how many dice the other side rolled")
        return self

    @property
    def blank(self) -> bool:
        return not self.traits and self.dice is None and not self.modifier

    @property
    def has_no_need(self) -> bool:
        return bool(self.open_ended or self.opposing_dice or self.opposing_successes is not None)

    @property
    def pending(self) -> bool:
        return self.await_verdict and not (self.has_no_need or "needed" in self.model_fields_set)

    def stored(self) -> Json:
        """A default that was spelled out would be a need that is set."""
        return self.model_dump(mode="json", exclude={"needed" if self.pending else "await_verdict"})


def roll(
    sheet: UnknownSheet, request: UnknownRollRequest, house: UnknownHouseRules, dice: Dice
) -> RollResult:
    prepared = prepared_from(sheet, request, house)
    if request.opposing_dice:
        theirs = make_roll(
            _other_side(request.opposing_dice), dice, request.opposing_faces, field="opposing_faces"
        )
        count, faces = theirs.successes or 0, " ".join(map(str, theirs.faces))
        opposition = f"{OPPOSED} by {faces} ({theirs.verdict.lower()})"
    elif request.opposing_successes is not None:
        count = request.opposing_successes
        opposition = opposed_in_words(count)
    else:
        return make_roll(prepared, dice, request.faces)
    prepared = prepared.scored_with(enough=to_win(count, defending=request.defending, house=house))
    rolled = make_roll(prepared, dice, request.faces, opposition=opposition)
    won = (rolled.successes or 0) >= prepared.scoring.enough
    return rolled.but(
        verdict=_contested(rolled, won=won),
        typed=rolled.typed or request.opposing_faces is not None,
    )


def _contested(rolled: RollResult, *, won: bool) -> str:
    result = successes_count(rolled.successes) if rolled.successes else rolled.verdict
    return f"{result}, and {'wins' if won else 'loses'}"


def preview(sheet: UnknownSheet, request: UnknownRollRequest, house: UnknownHouseRules) -> Preview:
    try:
        prepared = prepared_from(sheet, request, house)
    except BadInput as unfinished:
        return Preview(label=request.label, pool=(), warning=unfinished.message)
    if request.opposing_dice:
        other = _other_side(request.opposing_dice)
        theirs = odds.successes(other.dice, other.scoring)
        forecast = odds.opposed_by(theirs, defending=request.defending, house=house)
        shown = odds.preview(prepared, f"{OPPOSED} by {dice_count(other.dice)}", forecast)
    elif (count := request.opposing_successes) is not None:
        enough = to_win(count, defending=request.defending, house=house)
        shown = odds.preview(prepared.scored_with(enough=enough), opposed_in_words(count))
    elif request.pending:
        shown = odds.preview(prepared, "the GM judges it; odds of 1 success or more")
    else:
        needed = prepared.scoring.needed
        word = None if needed is None else reminders.NEED_NAMES.get(needed)
        shown = odds.preview(prepared, f"needs {needed} ({word})" if word else "")
    cautions = (*_cautions(sheet, prepared, house), shown.warning)
    return shown.but(warning=" ".join(filter(None, cautions)))


def opposed_in_words(successes: int) -> str:
    return f"{OPPOSED} by {successes_count(successes)}"


def prepared_from(
    sheet: UnknownSheet, request: UnknownRollRequest, house: UnknownHouseRules
) -> PreparedRoll:
    if request.blank:
        raise BadInput(NOTHING_PICKED, field="traits")
    pool = trait_pool(sheet, request.traits, house) if request.traits else ()
    traits = " + ".join(term.label for term in pool[: len(request.traits)])
    # An attack that is tapped on the sheet comes as its name and its traits.
    attack = next((each for each in sheet.attacks.values() if each.name == request.label), None)
    if attack and len(request.traits) == 1:
        pool = with_lacking_skill(pool, sheet, attack.skill)
    if request.dice is not None:
        pool += (Term(label="Dice", dice=request.dice),)
    label = request.label or traits or dice_count(max(0, (request.dice or 0) + request.modifier))
    needed = None if request.has_no_need or request.pending else request.needed
    prepared = prepare_roll(label, pool, sheet, request, house)
    return prepared.scored_with(needed=needed, pending=request.pending)


def _other_side(dice: int) -> PreparedRoll:
    return PreparedRoll("The other side", (Term(label="Dice", dice=dice),), Scoring(needed=None))


def _cautions(
    sheet: UnknownSheet, prepared: PreparedRoll, house: UnknownHouseRules
) -> Iterator[str]:
    for track in TRACKS.values():
        band = track.band(sheet, house)
        if (state := track.state(sheet)) != track.up:
            yield f"This character is {state}."
        elif prepared.scoring.needed == 0 and band.reminder:
            yield f"{band.name}: {band.reminder}"
    rolled = {term.trait for term in prepared.pool}
    for attribute in reminders.spent_attributes(sheet):
        if attribute.name in rolled:
            yield reminders.at_zero(attribute)
