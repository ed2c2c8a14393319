"""From what the GM asked for and what a roller adds, to that character's own roll."""

from collections.abc import Sequence
from typing import Any

from rules.dice.rolls import Chance, Preview, Term, trait_terms
from rules.dice.tallies import ScoreOdds
from rules.sheets.sheet import CastMember
from rules.systems.plain_call.state import RollGame, RollPart
from rules.systems.registry import AnySystem
from rules.values.folding import folded
from rules.values.model import Json, parse
from rules.values.refusals import Refusal
from rules.visibility import Permissions

Who = CastMember[Any]


def trait_names(system: AnySystem, who: Who) -> dict[str, str]:
    names: dict[str, str] = who.sheet.trait_names()
    return {name: name for name in system.traits(who.sheet)} | names


def spelt(system: AnySystem, typed: Sequence[str], cast: Sequence[Who], field: str) -> list[str]:
    """As pages name them. A trait that nobody has is a typo."""
    known = {k: v for who in cast for k, v in trait_names(system, who).items()}
    terms = trait_terms(typed, dict.fromkeys(known, 0), field)
    return [cast[0].sheet.template.label(known[term.label]) for term in terms]


def request_of(system: AnySystem, asked: Json, who: Who, own: Json) -> Any:
    on_sheet = set(map(folded, trait_names(system, who)))
    traits = [name for name in asked["traits"] if folded(name) in on_sheet]
    return parse(system.roll_request, asked | own | {"traits": [*traits, *own.get("traits", ())]})


def lacking(system: AnySystem, asked: Json, who: Who) -> tuple[Term, ...]:
    """The traits asked for that this sheet doesn't have, so that the sum shows them at 0."""
    on_sheet = set(map(folded, trait_names(system, who)))
    return tuple(Term(label=n, dice=0) for n in asked["traits"] if folded(n) not in on_sheet)


def preview_of(
    system: AnySystem, game: RollGame, perms: Permissions, part: RollPart, own: Json
) -> Preview:
    """A player's is made without the hidden number, so that no part of it can depend on it."""
    who, asked = game.cast[part.character], dict(game.state.asked_of(part))
    result_hidden = game.state.hidden_difficulty and not perms.gm
    if result_hidden:
        asked = system.without_difficulty(asked)
    try:
        preview = system.priced_preview(who.sheet, request_of(system, asked, who, own), game.house)
    except Refusal as refusal:
        return Preview(label=asked["label"], pool=(), warning=refusal.message)
    if preview.pool:
        preview = preview.but(pool=preview.pool + lacking(system, asked, who))
    if result_hidden:
        return preview.but(against="", chances=(), buys=())
    sides = [game.cast.get(each.character) for each in game.state.sides or ()]
    if game.state.task or (sides and all(each and perms.sees(each) for each in sides)):
        # Or its “success” would be read as winning, or as reaching the goal.
        needless = system.contests and system.contests.without_need
        against = "opposed" if sides and needless else preview.against
        return preview.but(against=against, chances=_of_scoring(preview), buys=())
    return preview


def _of_scoring(preview: Preview) -> tuple[Chance, ...]:
    rest = (each for each in preview.chances if each.tone != "good")
    scores = Chance(outcome="to score at all", tone="good", probability=preview.success)
    named = (
        each.but(outcome="plain failure") if each.outcome == "failure" else each for each in rest
    )
    return (scores, *named) if preview.chances else ()


def odds_of(
    system: AnySystem, game: RollGame, perms: Permissions, part: RollPart
) -> ScoreOdds | None:
    """Of its next roll with nothing added, if this viewer may know them and the pool is named."""
    assert system.contests
    who = game.cast.get(part.character)
    if who is None or not perms.reads(who) or (game.state.hidden_difficulty and not perms.gm):
        return None
    try:
        request = request_of(system, game.state.asked_of(part), who, {})
        return None if request.blank else system.contests.odds(who.sheet, request, game.house)
    except Refusal:
        return None
