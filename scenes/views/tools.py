"""What is done to a scene, or to a post that is already there."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import found
from rules.values.model import Json, Model
from rules.values.refusals import BadInput, NotNow
from scenes import directing
from scenes.posts import revising, rolls
from scenes.posts.projection import Tool, project_post
from scenes.selectors import post_for
from scenes.views.composer import show
from scenes.views.forms import RollForm, answer_asked, roll_asked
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
    source = rolls.source_of(row, rolls.standing_roll(row) if chosen.tool == "supersede" else None)
    context = {
        "viewer": viewer,
        "tab": "scenes",
        "post": post,
        "tool": chosen.tool,
        "plan": found(next(plans, None)) if answering else None,
        "form": RollForm(
            f"tool-{post.id}", viewer, row.character, not answering, source.visibility
        ),
        "inline": inline,
    }
    return render(request, "scenes/tool.html#form" if inline else "scenes/tool.html", context)


@submission
def edit(request: SignedIn, post_id: UUID) -> HttpResponse:
    change = read_form(request, revising.PostEdit)
    return show(request, revising.edit(request.user, post_id, change))


@submission
def rewrite(request: SignedIn, post_id: UUID) -> HttpResponse:
    change = read_form(request, revising.Rewrite)
    return show(request, revising.rewrite(request.user, post_id, change))


def _roll(request: SignedIn, post_id: UUID) -> Json:
    viewer, _ = post_for(request.user, post_id)
    if wanted := roll_asked(viewer, request.POST):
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
    viewer, _ = post_for(request.user, revising.post_of_plan(plan_id))
    given = parse_form(revising.PlanAnswer, answer_asked(viewer, request.POST))
    return show(request, revising.answer(request.user, plan_id, given))


@submission
def change_scene(request: SignedIn, scene_id: UUID) -> HttpResponse:
    directing.change_scene(request.user, scene_id, read_form(request, directing.ScenePatch))
    return done(request)


@submission
def nudge(request: SignedIn, scene_id: UUID) -> HttpResponse:
    directing.nudge(request.user, scene_id, read_form(request, directing.Nudge))
    return done(request)
