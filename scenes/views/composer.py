"""Writing a post, and seeing beforehand how its text and its roll will come out."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.links import Links
from campaigns.talk.commands import refuse_commands
from characters.models import Character, Roll
from characters.rolls.services import Secrecy
from characters.selectors import roller_in
from rules.dice.notation.syntax import Misread
from rules.sheets.actions import before_the_dice
from rules.values.model import Model, parse
from rules.values.refusals import BadInput
from scenes.models import Post
from scenes.posts import plans, rolls, writing
from scenes.posts.mentions import Names
from scenes.posts.projection import PostView
from scenes.selectors import post_in, scene_for
from scenes.views.forms import RollForm, attempt_asked, post_asked
from scenes.views.present_rolls import roll_changed
from web.bodies import form_data, parse_form, read_form
from web.markdown.rendering import as_html
from web.pages import done, submission


class Speaker(Model):
    character: UUID | None = None


class Replacing(Model):
    post: UUID | None = None
    roll: UUID | None = None


class Attempting(Model):
    plan: UUID


class Unsent(Model):
    text: writing.Markdown = ""


def show(request: SignedIn, post: PostView) -> HttpResponse:
    """A live page that will have the post on it stays where it is. Any other goes to the post."""
    stays = "HX-Request" in request.headers and "_away" not in request.POST
    response = done(request, None if stays else post.url)
    # For a page that loses this answer, and whose user writes on meanwhile.
    response["Edit-Location"] = reverse("edit-post", args=[post.id])
    return response


@submission
def post(request: SignedIn, scene_id: UUID) -> HttpResponse:
    viewer, _ = scene_for(request.user, scene_id)
    new = parse_form(writing.NewPost, post_asked(viewer, request.POST))
    refuse_commands(new.text)
    chosen = parse_form(Secrecy, {"visibility": request.POST.get("roll.visibility") or "public"})
    new = writing.with_inline_rolls(viewer, new, chosen.visibility.value)
    return show(request, writing.post(request.user, scene_id, new))


@submission
def talk(request: SignedIn, scene_id: UUID) -> HttpResponse:
    remark = read_form(request, writing.Remark)
    refuse_commands(remark.text)
    return show(request, writing.talk(request.user, scene_id, remark))


@require_POST
def preview_text(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    unsent = parse(Unsent, {"text": form_data(request.POST).get("text", "")})
    named = Names(viewer).in_post(Post(text=unsent.text))
    html = as_html(unsent.text, Links(viewer).of(unsent.text), mentioned=named)
    return render(request, "scenes/writing.html#preview", {"html": html})


def _roller(request: SignedIn, viewer: Viewer) -> Character | None:
    # The composer posts its character. A tool's is its post's, and is only told to the preview.
    named = request.GET.get("character") or request.GET.get("_character") or None
    return roller_in(viewer, parse_form(Speaker, {"character": named}).character)


def replaced_in(form: QueryDict) -> Replacing:
    named = {"post": form.get("_supersedes") or None, "roll": form.get("_replaces") or None}
    return parse_form(Replacing, named)


def _replaced(request: SignedIn, viewer: Viewer) -> Roll | None:
    named = replaced_in(request.GET)
    if not (named.post and viewer.gm):
        return None
    return rolls.standing_roll(post_in(viewer, named.post), named.roll)


def traits(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    form = RollForm("composer", viewer, _roller(request, viewer))
    return render(request, "scenes/roll_form.html#chips", {"form": form})


def preview_roll(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    character = _roller(request, viewer)
    context: dict[str, Any] = {"viewer": viewer}
    try:
        if "_plan" in request.GET:
            plan = parse_form(Attempting, {"plan": request.GET["_plan"]}).plan
            added = before_the_dice(attempt_asked(viewer, request.GET)["roll"])
            context["understood"] = plans.weigh(viewer, plan, added)
        elif wanted := before_the_dice(roll_changed(viewer, character, request.GET)):
            context["understood"] = rolls.understand(
                viewer, character, wanted, _replaced(request, viewer)
            )
    except BadInput as refusal:
        context["refusal"] = refusal.message
        if isinstance(refusal, Misread):
            context["place"] = refusal.within(request.GET.get("roll.typed", ""))
    return render(request, "characters/rolls/box.html#reading", context)
