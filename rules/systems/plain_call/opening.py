"""From the GM's request to a call's first state, and back again."""

from collections.abc import Mapping
from typing import Any

from rules.procedures.calls import heading
from rules.sheets.actions import Line
from rules.systems.plain_call.moves import Tallying
from rules.systems.plain_call.pools import Who, request_of, spelt
from rules.systems.plain_call.state import Contest, RollCallState, RollPart, Task
from rules.systems.registry import AnySystem
from rules.values.model import Json
from rules.values.refusals import BadInput
from rules.visibility import keeps_its_numbers

RESISTING = "Resisting"


def initial_state(
    system: AnySystem, opening: Any, cast: Mapping[str, Who], house: Any, token: str
) -> RollCallState:
    given = {name: value for name, value in opening if name in Tallying.model_fields}
    terms = Tallying.model_construct(**given)
    resister = cast[terms.against.character] if terms.against else None
    actors = [who for who in cast.values() if who is not resister]
    _check(system, opening, terms, actors)
    asked = _asked(system, opening, terms) | {
        "traits": spelt(system, opening.traits, actors, "traits")
    }
    state = RollCallState(
        card=token,
        aim=opening.label or " + ".join(asked["traits"]),
        hidden_difficulty=opening.hidden_difficulty,
        asked=asked,
        parts=tuple(RollPart(character=who.id) for who in actors),
    )
    if resister:
        state = _with_resister(system, state, terms, actors[0], resister, house)
    elif terms.goal and system.contests:
        loses = system.contests.botch_loses_all(house)
        task = Task(
            goal=terms.goal, tries=terms.tries, together=terms.together, botch_loses_all=loses
        )
        state = state.but(task=task)
    # A pool that the system won't build is refused now, to the GM, and not to each player.
    for part in state.parts:
        who = cast[part.character]
        if (request := request_of(system, state.asked_of(part), who, {})).traits:
            shown = system.preview(who.sheet, request, house)
            # One trait alone may be a skill, to which the roller adds an attribute.
            if shown.warning and not shown.pool and len(request.traits) > 1:
                raise BadInput(shown.warning, field="traits")
    return state


def _check(system: AnySystem, opening: Any, terms: Tallying, actors: list[Who]) -> None:
    if terms.against and terms.goal:
        raise BadInput(
            "A contest has no goal: the two sides' successes decide it.", field="against"
        )
    if terms.against and not actors:
        raise BadInput("Choose who acts. Nobody can resist themselves.", field="against")
    if terms.against and len(actors) > 1:
        raise BadInput("A contest has one actor. Choose who it is.", field="against")
    for name, usual in (("tries", 1), ("together", "total")):
        if terms.goal is None and getattr(terms, name) != usual:
            raise BadInput("Give the goal: how many successes it takes.", field="goal")
    if system.contests and (terms.against or terms.goal):
        for name in system.rival_fields:
            if name not in system.contests.without_need and getattr(opening, name) is not None:
                what, field = ("contest", "against") if terms.against else ("goal", "goal")
                title = system.roll_request.model_fields[name].title
                raise BadInput(f"A {what} doesn't go with “{title}”.", field=field)


def _asked(system: AnySystem, opening: Any, terms: Tallying) -> Json:
    ours = {"hidden_difficulty", *Tallying.model_fields, *system.left_to_the_gm}
    asked: Json = opening.model_dump(mode="json", exclude=ours)
    if system.contests and (terms.against or terms.goal):
        return {**asked, **system.contests.without_need}
    need_set = system.difficulty_field in opening.model_fields_set
    if not need_set and any(getattr(opening, name) for name in system.left_to_the_gm):
        del asked[system.difficulty_field]
        asked |= system.left_to_the_gm
    return asked


def _with_resister(
    system: AnySystem, state: RollCallState, terms: Tallying, actor: Who, resister: Who, house: Any
) -> RollCallState:
    rules, against = system.contests, terms.against
    assert rules
    assert against
    traits = spelt(system, against.traits, [resister], "against.traits")
    # Against someone unseen it must read as any other roll. A closed sheet's traits go unnamed.
    closed = RESISTING if keeps_its_numbers(resister) else ""
    label = state.asked["label"] if actor.hidden else closed
    resisting = {name: state.asked[name] for name in rules.shared_fields}
    contest = Contest(
        resisting=resisting | {"traits": traits, "modifier": against.modifier, "label": label},
        wins_a_tie=rules.wins_a_tie(1, state.asked, house),
        wins_with_none=rules.wins_a_tie(0, state.asked, house),
        rolls_for_npcs=terms.roll_for_npcs,
    )
    return state.but(
        contest=contest,
        aim=label or " + ".join(traits) if actor.hidden else state.aim,
        parts=(*state.parts, RollPart(character=resister.id, resists=True)),
    )


def title_of(state: RollCallState, taking_part: int) -> str:
    if state.task and state.task.tries != 1:
        return "A long task"
    return "A group roll" if state.task and taking_part > 1 else "A roll"


def opening_lines(state: RollCallState, cast: Mapping[str, Who]) -> tuple[Line, ...]:
    in_sight = sum(not who.hidden for who in cast.values())
    plain = heading(state, cast, title_of(state, in_sight or len(cast)))
    if not state.sides:
        return (plain,)
    actor, resister = (cast[part.character] for part in state.sides)
    text = f"A contest of {actor.name} against {resister.name}"
    both = Line(f"{text}: {state.aim}" if state.aim else text, naming=tuple(cast), card=state.card)
    return (plain, both) if in_sight == 1 else (both,)


def reopening(state: RollCallState) -> tuple[Json, tuple[str, ...]] | None:
    opening = state.asked | {"hidden_difficulty": state.hidden_difficulty}
    if state.task:
        opening |= state.task.model_dump(include={"goal", "tries", "together"})
    if state.contest:
        if not state.sides:
            return None
        against = {name: state.contest.resisting[name] for name in ("traits", "modifier")}
        opening["against"] = against | {"character": state.sides[1].character}
        opening["roll_for_npcs"] = state.contest.rolls_for_npcs
    return opening, tuple(part.character for part in state.parts if not part.resists)
