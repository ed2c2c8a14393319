"""What is done to a scene, or to a post that is already there."""

from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, found
from campaigns.log.reading import redactions_of
from campaigns.talk.commands import refuse_commands
from characters.selectors import controlled_by, living_party
from characters.views.calls import Askable, read_call_form
from combat.lineups import Lineup
from combat.prepared import prepared_in
from combat.views.lineup_form import as_picked, lineup_choices, read_lineup
from rules.values import limits
from rules.values.model import Json, Model
from rules.values.refusals import BadInput, NotNow
from scenes import directing
from scenes.models import Post
from scenes.posts import plans, reading, revising, rolls, runs
from scenes.posts.answers import StoredAnswer
from scenes.posts.projection import PostView, Tool, project_post
from scenes.selectors import post_for, scene_for
from scenes.views import present_rolls
from scenes.views.composer import replaced_in, show
from scenes.views.forms import (
    RollForm,
    answer_asked,
    attempt_asked,
    attempt_fields,
    deadline_asked,
)
from web.bodies import form_data, parse_form, read_form
from web.fields import split_quick
from web.pages import done, submission

FURTHER = {"roll": "rolls", "call": "calls", "fight": "encounters"}


class Chosen(Model):
    tool: Tool | Literal["more", "do", "call", "fight"]
    plan: UUID | None = None
    roll: UUID | None = None


def _is_offered(chosen: Chosen, post: PostView) -> bool:
    if chosen.tool == "do":
        return any(plan.doable for plan in post.plans if plan.id == chosen.plan)
    return chosen.tool in ("more", *post.tools) or FURTHER.get(chosen.tool) in post.further_tools


def tool(request: SignedIn, post_id: UUID) -> HttpResponse:
    """The form of one tool: to go under its post, or without htmx on a page of its own."""
    viewer, row = post_for(request.user, post_id)
    chosen, post = read_form(request, Chosen), project_post(viewer, post_id)
    if not _is_offered(chosen, post):
        raise NotNow("That can't be done to this post now.")
    inline = "HX-Request" in request.headers and chosen.tool != "fight"
    context = {
        "viewer": viewer,
        "tab": "scenes",
        "post": post,
        "tool": chosen.tool,
        "inline": inline,
    }
    if chosen.tool == "fight":
        choices = {**lineup_choices(viewer), "prepared": prepared_in(viewer)}
        here = (each.id for each in living_party(viewer) if str(each.id) not in row.scene.elsewhere)
        choices |= as_picked(Lineup(characters=tuple(here)[: limits.COMBATANTS]), choices)
        return render(request, "scenes/tools/fight.html", context | choices)
    if chosen.tool == "more" and post.redacted:
        context["redaction"] = redactions_of([row.event_id]).get(row.event_id)
    if chosen.tool == "call":
        context["askable"] = [Askable.of(viewer.campaign, each) for each in controlled_by(viewer)]
    else:
        context |= _form(viewer, row, post, chosen)
    return render(request, f"scenes/tools/page.html{'#tool' * inline}", context)


def _form(viewer: Viewer, row: Post, post: PostView, chosen: Chosen) -> Json:
    """Each opens on what is there: a plan's answer, or the roll that it would replace."""
    shown: Json = {}
    old, opened = None, None
    if chosen.tool == "supersede":
        old = found(rolls.standing_roll(row, chosen.roll))
        opened = present_rolls.terms_of_roll(viewer, old)
        shown["replaced"] = next(each for each in post.rolls if each.id == old.id)
    if chosen.tool in ("answer", "do"):
        plan = shown["plan"] = found(next((x for x in post.plans if x.id == chosen.plan), None))
        noted = StoredAnswer.model_validate(row.plans.get(id=plan.id).answer).roll
        opened = present_rolls.terms_of_request(viewer, noted)
        shown["round"] = row.scene.round
        shown["added"] = split_quick(attempt_fields(viewer, noted or {}))
    widest, rolled = rolls.source_of(row, old).visibility, chosen.tool != "answer"
    form = RollForm(f"tool-{post.id}", viewer, row.character, rolled, widest, opened)
    return shown | {"form": form}


@submission
def edit(request: SignedIn, post_id: UUID) -> HttpResponse:
    change = read_form(request, revising.PostEdit)
    return show(request, revising.edit(request.user, post_id, change))


@submission
def mark_read(request: SignedIn, post_id: UUID) -> HttpResponse:
    reading.mark_read(request.user, post_id)
    return done(request)


@submission
def rewrite(request: SignedIn, post_id: UUID) -> HttpResponse:
    change = read_form(request, revising.Rewrite)
    return show(request, revising.rewrite(request.user, post_id, change))


def _roll(request: SignedIn, post_id: UUID) -> Json:
    viewer, row = post_for(request.user, post_id)
    if wanted := present_rolls.roll_changed(viewer, row.character, request.POST):
        return wanted
    raise BadInput("Type a roll, or tap its traits.", field="roll.typed")


@submission
def roll(request: SignedIn, post_id: UUID) -> HttpResponse:
    wanted = _roll(request, post_id)
    # A form that opened on a post with no roll is refused if someone has rolled meanwhile.
    another = "_another" in request.POST
    return show(request, revising.roll(request.user, post_id, wanted, another=another))


@submission
def supersede(request: SignedIn, post_id: UUID) -> HttpResponse:
    wanted = _roll(request, post_id)
    old = replaced_in(request.POST).roll
    return show(request, revising.supersede(request.user, post_id, wanted, old))


@submission
def start_call(request: SignedIn, post_id: UUID) -> HttpResponse:
    viewer, _ = post_for(request.user, post_id)
    runs.start_call(request.user, post_id, read_call_form(viewer, request.POST))
    alone = reverse("post-tool", args=[post_id]) in request.headers.get("HX-Current-URL", "")
    return done(request, project_post(viewer, post_id).url if alone else None)


@submission
def start_encounter(request: SignedIn, post_id: UUID) -> HttpResponse:
    viewer, _ = post_for(request.user, post_id)
    new = read_lineup(request.POST, runs.PostEncounter, viewer.campaign.system)
    runs.start_encounter(request.user, post_id, new)
    return done(request, project_post(viewer, post_id).url)


@submission
def do_plan(request: SignedIn, plan_id: UUID) -> HttpResponse:
    viewer, _ = post_for(request.user, revising.post_of_plan(plan_id))
    attempt = parse_form(plans.PlanAttempt, attempt_asked(viewer, request.POST))
    refuse_commands(attempt.text)
    post = plans.carry_out(request.user, plan_id, attempt)
    # The new post is at the end of the scene, which may be far from its plan.
    return done(request, post.url)


@submission
def answer(request: SignedIn, plan_id: UUID) -> HttpResponse:
    viewer, row = post_for(request.user, revising.post_of_plan(plan_id))
    form, keep = request.POST, False
    roll: Json = {}
    if "_no_roll" not in form:
        roll = present_rolls.roll_changed(viewer, row.character, form)
        keep = present_rolls.is_untouched(viewer, form)
    given = parse_form(revising.PlanAnswer, answer_asked(form, roll))
    return show(request, revising.answer(request.user, plan_id, given, keep_roll=keep))


@submission
def change_scene(request: SignedIn, scene_id: UUID) -> HttpResponse:
    _, scene = scene_for(request.user, scene_id)
    fields = form_data(request.POST) | deadline_asked(request.POST, scene.deadline)
    directing.change_scene(request.user, scene_id, parse_form(directing.ScenePatch, fields))
    return done(request)


@submission
def nudge(request: SignedIn, scene_id: UUID) -> HttpResponse:
    directing.nudge(request.user, scene_id, read_form(request, directing.Nudge))
    return done(request)
