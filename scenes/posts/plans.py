"""Carrying out an answered plan: a new post, with the roll that the GM noted."""

from collections.abc import Sequence
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, found
from campaigns.log.writing import CampaignWrite
from characters.models import Character
from characters.rolls.services import RequestedRoll, make_roll, preview_roll
from characters.rolls.typed import TypedReading
from rules.dice.rolls import Preview, RollRequest
from rules.systems.registry import AnySystem
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, NotNow
from rules.values.words import listed, percent
from rules.visibility import Sight, table_sight
from scenes.models import Kind, Plan, Post, PostRoll
from scenes.posts.answers import StoredAnswer, boost_in_words, project_answer, with_a_boost
from scenes.posts.projection import PlanView, PostView, project_post
from scenes.posts.revising import post_of_plan, require_roller, writing_post
from scenes.posts.rolls import AnyPostRoll, refusals_within, source_of
from scenes.posts.writing import CLOSED, Markdown, date_post, store_posts, unsaved_post
from scenes.selectors import post_in


class PlanAttempt(Model):
    text: Markdown = Field("", description="Without it, the post has the plan's own words.")
    roll: AnyPostRoll | None = Field(
        None,
        description="Only what the roller adds: `spend`, `faces`, and the system's `willpower`, "
        "`luck` or `boost_dice`. Nothing is spent unless it is given here.",
    )
    round: int | None = Field(
        None, ge=1, description="The round it was written for. A late post is kept, and marked."
    )


def rollers_fields(request: type[RollRequest]) -> tuple[str, ...]:
    """What a roller pays or throws, which is just what a repeat of a roll leaves out."""
    given = object()
    repeated = request().but(**dict.fromkeys(request.model_fields, given)).repeated()
    return tuple(
        name for name, value in repeated if value is not given and not name.endswith("_faces")
    )


def carry_out(user: User, plan_id: UUID, attempt: PlanAttempt) -> PostView:
    """It is the character's post for the round that is open now, and is rolled on today's sheet."""
    with writing_post(user, post_of_plan(plan_id)) as (write, planned):
        plan = planned.plans.get(id=plan_id)
        answer = StoredAnswer.model_validate(plan.answer)
        _check(write, planned, plan, answer)
        post = _following(write, planned, attempt.text or plan.text)
        date_post(planned.scene, post, attempt.round)
        store_posts(write, planned.scene, [post])
        in_words = answer.odds == "words"
        with refusals_within("roll"):
            request = _request(write.campaign.system, answer.roll or {}, attempt.roll or {})
            asked = RequestedRoll(request, hidden_difficulty=in_words, source=source_of(post, None))
            roll = make_roll(write, post.character, asked)
        # The GM has already set the need, so only the number stays hidden.
        write.change(roll, released=in_words)
        PostRoll.objects.create(post=post, roll=roll, plan=plan)
        write.log("post", title=str(post))
        return project_post(write.viewer, post.id)


def weigh(viewer: Viewer, plan_id: UUID, added: Json) -> TypedReading:
    """The pool, price and odds that `carry_out` would have, with what the roller adds."""
    planned = post_in(viewer, post_of_plan(plan_id))
    return _weighed(viewer, planned.character, planned.plans.get(id=plan_id).answer, added)


def _weighed(
    viewer: Viewer, character: Character | None, stored: Json, added: Json
) -> TypedReading:
    system = viewer.campaign.system
    told = found(project_answer(viewer, stored))
    noted = found(StoredAnswer.model_validate(stored).roll)
    # Words that followed the form would give the number away, one try after another.
    in_words = told.against is None
    request = _request(system, system.without_difficulty(noted) if in_words else noted, added)
    preview = preview_roll(viewer, character, RequestedRoll(request))
    against = preview.against
    if set(rollers_fields(system.roll_request)) <= {"faces", "spend"}:
        preview = preview.but(buys=())  # The roller can add none of them.
    if in_words:
        preview = preview.but(against="", chances=(), buys=())
        spent = _spent_in(system, noted)
        as_noted = _request(system, system.without_difficulty(noted), spent)
        now = preview_roll(viewer, character, RequestedRoll(as_noted))
        terms = _counting_on(now) if spent else "before anything is spent"
        against = f"{told.likelihood} {terms}" if told.likelihood else ""
        against += f", {told.boosted}" if told.boosted else ""
        if against and spent and _spent_in(system, request.stored()) != spent:
            against = f"not on the GM's terms: “{told.likelihood}” was said of a roll {terms}"
        if against and told.pool is not None and told.pool != (now.rating_terms or now.pool):
            against = f"{told.likelihood} when the GM answered, but the sheet has changed since"
    sentence = ", ".join(filter(None, (preview.sum_in_words, against)))
    return TypedReading(sentence=sentence, request=request.stored(), preview=preview)


def terms_today(viewer: Viewer, plans: Sequence[PlanView]) -> list[str]:
    """A line for each, with what the GM noted to be spent, as the form to do it opens."""
    rows = Plan.objects.select_related("post__character").in_bulk([each.id for each in plans])
    return [_terms(viewer, plan, rows[plan.id]) for plan in plans]


def _terms(viewer: Viewer, plan: PlanView, row: Plan) -> str:
    noted = StoredAnswer.model_validate(row.answer).roll
    spent = _spent_in(viewer.campaign.system, noted or {})
    try:
        reading = _weighed(viewer, row.post.character, row.answer, spent)
    except (BadInput, NotNow) as refusal:
        return refusal.message
    if not (reading.preview and reading.preview.chances and plan.answer):
        return f"{reading.sentence}."
    terms = f" {_counting_on(reading.preview)}" if spent else ""
    if not spent and (boosted := with_a_boost(reading.preview)):
        terms = f" without a Boost, {percent(boosted)} with a Boost die"
    return f"{reading.sentence}, {percent(reading.preview.success)}{terms}."


def _counting_on(preview: Preview) -> str:
    return boost_in_words(preview) or "with the points noted"


def _spent_in(system: AnySystem, noted: Json) -> Json:
    request = parse(system.roll_request, noted).without_real_dice()
    given, unspent = request.stored(), request.repeated().stored()
    own = rollers_fields(system.roll_request)
    return {name: given[name] for name in own if given.get(name) != unspent.get(name)}


def _check(write: CampaignWrite, planned: Post, plan: Plan, answer: StoredAnswer) -> None:
    viewer, character = write.viewer, planned.character
    require_roller(viewer, planned, "carry out someone else's plan")
    if character and character.deleted:
        raise NotNow(f"{planned.speaker} has been deleted.")
    if planned.scene.closed:
        raise NotNow(CLOSED)
    if answer.roll is None:
        raise NotNow("The GM has noted no roll for that plan.")
    if any(each.done for each in project_post(viewer, planned.id).plans if each.id == plan.id):
        raise NotNow("That plan has already been tried.")


def _following(write: CampaignWrite, planned: Post, text: str) -> Post:
    """It reaches nobody who can't read the plan."""
    character = planned.character
    post = unsaved_post(write, planned.scene, Kind(planned.kind), text, character)
    if planned.kind == Kind.OUTCOME:
        post.kind = Kind.NARRATION
    if not character and planned.kind != Kind.NARRATION:
        post.speaker = planned.speaker
    player = character.player_id if character else None
    if planned.event.redacted:
        post.private = True
    elif character and table_sight(character) == Sight.NOTHING:
        post.private = True
        post.to_id = player if not planned.private or player in planned.readers else None
    elif planned.private:
        others = [each for each in planned.readers if each != post.author_id]
        post.private, post.to_id = True, player if player in others else next(iter(others), None)
    return post


def _request(system: AnySystem, noted: Json, added: Json) -> RollRequest:
    model: type[RollRequest] = system.roll_request
    own = rollers_fields(model)
    # By name and never by value, or a refusal would tell a need that was answered in words.
    if other := next((name for name in added if name not in own), None):
        raise BadInput(f"The GM has set this roll. It takes only {listed(own, 'or')}.", field=other)
    return parse(model, parse(model, noted).repeated().stored() | added)
