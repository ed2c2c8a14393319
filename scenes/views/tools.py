"""What is done to a scene, or to a post that is already there."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import found
from rules.values.model import Json, Model
from rules.values.refusals import BadInput, NotNow
from scenes import directing
from scenes.posts import reading, revising, rolls
from scenes.posts.answers import StoredAnswer
from scenes.posts.projection import Tool, project_post
from scenes.selectors import post_for
from scenes.views import present_rolls
from scenes.views.composer import show
from scenes.views.forms import RollForm, answer_asked
from web.bodies import parse_form, read_form
from web.pages import done, submission


class Chosen(Model):
    tool: Tool
    plan: UUID | None = None


def tool(request: SignedIn, post_id: UUID) -> HttpResponse:
    """The form of one tool: to go under its post, or without htmx on a page of its own."""
    viewer, row = post_for(request.user, post_id)
    chosen, post = read_form(request, Chosen), project_post(viewer, post_id)
    if chosen.tool not in post.tools:
        raise NotNow("That can't be done to this post now.")
    answering = chosen.tool == "answer"
    plans = (plan for plan in post.plans if plan.id == chosen.plan)
    inline = "HX-Request" in request.headers
    plan = found(next(plans, None)) if answering else None
    old = rolls.standing_roll(row) if chosen.tool == "supersede" else None
    opened = present_rolls.terms_of_roll(viewer, old) if old else None
    if plan:
        stored = StoredAnswer.model_validate(row.plans.get(id=plan.id).answer)
        opened = present_rolls.terms_of_request(viewer, stored.roll)
    widest = rolls.source_of(row, old).visibility
    context = {
        "viewer": viewer,
        "tab": "scenes",
        "post": post,
        "tool": chosen.tool,
        "plan": plan,
        "form": RollForm(f"tool-{post.id}", viewer, row.character, not answering, widest, opened),
        "inline": inline,
    }
    return render(request, "scenes/tool.html#form" if inline else "scenes/tool.html", context)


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
    return show(request, revising.roll(request.user, post_id, wanted))


@submission
def supersede(request: SignedIn, post_id: UUID) -> HttpResponse:
    wanted = _roll(request, post_id)
    return show(request, revising.supersede(request.user, post_id, wanted))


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
    directing.change_scene(request.user, scene_id, read_form(request, directing.ScenePatch))
    return done(request)


@submission
def nudge(request: SignedIn, scene_id: UUID) -> HttpResponse:
    directing.nudge(request.user, scene_id, read_form(request, directing.Nudge))
    return done(request)
