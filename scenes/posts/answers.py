"""The GM's answer to a plan: what would be rolled, and how likely it is to work."""

from typing import Literal

from pydantic import Field

from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer
from rules.dice.rolls import Chance, Preview, Term
from rules.values.model import Json, Model
from rules.values.words import listed, percent

Odds = Literal["figure", "words"]

LIKELIHOODS = (
    (0.95, "all but certain"),
    (0.80, "very likely"),
    (0.60, "likely"),
    (0.40, "about even"),
    (0.20, "unlikely"),
    (0.05, "a long shot"),
    (0.00, "all but hopeless"),
)
POSSIBLE = "within reach"
"""Boost dice have so few chances that a finer word would tell the Difficulty."""
WITHIN_REACH = f"{POSSIBLE} with a Boost die"


def in_words(chance: float) -> str:
    """Never a certainty, either way: the words are a character's guess."""
    return next(words for least, words in LIKELIHOODS if round(chance, 2) >= least)


class StoredAnswer(Model):
    """An answer as it is stored. It keeps the odds of the day, whatever the sheet does later."""

    note: str = ""
    preview: Preview | None = None
    roll: Json | None = None
    """The roll's fields, for the form that changes it. Older answers have only their preview."""
    odds: Odds = "figure"
    closed: bool = False
    """For an NPC whose ratings the players don't see."""


class PlanAnswerView(Model):
    """An answer in words leaves out whatever the figure could be worked out from."""

    text: str = Field(description="The whole answer, in a line.")
    note: str
    label: str | None = secret("What would be rolled.")
    pool: tuple[Term, ...] | None = secret("The addends of its pool or its rating.")
    boost: str | None = secret("The Boost dice that the odds count on, and their price.")
    cost: str | None = secret("What the GM set it to take from the campaign's own pools.")
    likelihood: str | None = secret("The chance of success, in words.")
    boosted: str | None = secret("What one Boost die would make of it, if that is more.")
    odds: Odds = Field(description="How the players are told it.")
    against: str | None = secret()
    chance: float | None = secret("Of success.")
    chances: tuple[Chance, ...] | None = secret("Of each outcome.")


def _cost(viewer: Viewer, roll: Json) -> str:
    pools, spend = viewer.campaign.template.names()["pools"], roll.get("spend") or {}
    return listed(
        [f"{spend[key]} {name}" for key, name in pools.items() if int(spend.get(key) or 0)]
    )


def boost_in_words(preview: Preview) -> str:
    """Dice beside a rating are bought, so the odds hold only for a player who pays for them."""
    if not (preview.rating_terms and preview.dice):
        return ""
    dice = "1 Boost die" if preview.dice == 1 else f"{preview.dice} Boost dice"
    return f"with {dice} ({preview.warning})" if preview.warning else f"with {dice}"


def _likelihood(preview: Preview, *, guarded: bool) -> str:
    """`guarded` if the players aren't told the figure."""
    sure = LIKELIHOODS[0][0]
    coarse = guarded and boost_in_words(preview) and 0 < preview.success < sure
    return POSSIBLE if coarse else in_words(preview.success)


def with_a_boost(preview: Preview) -> float:
    """Nothing, unless it is a rating that has no dice yet and a die would help."""
    if preview.pool or not (preview.rating_terms and preview.buys):
        return 0
    return preview.buys[0].success if preview.buys[0].success > preview.success else 0


def project_answer(viewer: Viewer, stored: Json) -> PlanAnswerView | None:
    if not stored:
        return None
    stored_answer = StoredAnswer.model_validate(stored)
    shown: Json = {}
    if preview := stored_answer.preview:
        ratings = viewer.gm or not stored_answer.closed
        guarded = stored_answer.closed or stored_answer.odds == "words"
        figure = viewer.gm or not guarded
        shown["label"] = preview.label
        if ratings:
            shown["pool"] = preview.rating_terms or preview.pool
        if ratings and (boost := boost_in_words(preview)):
            shown["boost"] = boost
        if ratings and (cost := _cost(viewer, stored_answer.roll or {})):
            shown["cost"] = cost
        if figure:
            shown["against"] = preview.against
        if preview.chances:
            shown["likelihood"] = _likelihood(preview, guarded=guarded)
        if preview.chances and figure:
            shown |= {"chance": preview.success, "chances": preview.chances}
        if ratings and (chance := with_a_boost(preview)):
            shown["boosted"] = f"{percent(chance)} with a Boost die" if figure else WITHIN_REACH
    odds = percent(shown["chance"]) if "chance" in shown else shown.get("likelihood")
    dice = shown.get("boost") or shown.get("boosted")
    roll = ", ".join(filter(None, (shown.get("label"), shown.get("against"), odds, dice)))
    text = ". ".join(filter(None, (roll, stored_answer.note)))
    return PlanAnswerView(text=text, note=stored_answer.note, odds=stored_answer.odds, **shown)


def answer_words(stored: Json) -> str:
    """All that its `text` says to one viewer or another, for search."""
    answer = StoredAnswer.model_validate(stored)
    if not (preview := answer.preview):
        return answer.note
    odds = f"{percent(preview.success)} {in_words(preview.success)}"
    if boost := boost_in_words(preview):
        odds += f", {POSSIBLE}, {boost}"
    if chance := with_a_boost(preview):
        odds += f", {percent(chance)} {WITHIN_REACH}"
    return f"{preview.label}, {preview.against}, {odds}. {answer.note}"
