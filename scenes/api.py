from uuid import UUID

from django.db.models import Q
from django.urls import path
from pydantic import Field
from rest_framework.request import Request

from accounts.models import User
from campaigns.access.viewers import viewer_of
from characters.api.calls import OPENING
from characters.procedures import asking
from characters.procedures.calls import CallDetail
from combat.selectors import EncounterView
from rules.values import limits
from rules.values.model import Json, Model
from scenes import directing, drafting
from scenes.drafting import SceneDraftPatch, SceneDraftView
from scenes.models import Post
from scenes.posts import plans, reading, revising, runs, writing
from scenes.posts.projection import PostView
from scenes.posts.rolls import roll_shapes
from scenes.posts.verdicts import DueVerdict, verdicts_due
from scenes.progress import SceneView, project_scene, scenes_of
from scenes.search.results import SearchHit, SearchQuery, search
from scenes.selectors import post_for, scene_for
from web.api.routes import Handler, Operation, any_of, created, resource
from web.bodies import read_json
from web.markdown.rendering import as_html
from web.paging import Page, Paging, page_before, page_of


class Replaced(Model):
    roll: UUID | None = Field(None, description="One of the post's `rolls`. Without it, the first.")


def list_scenes(request: Request, user: User, campaign_id: UUID, query: Paging) -> Page[SceneView]:
    """Open scenes first, and among them the one with the newest post."""
    return page_of(request, scenes_of([viewer_of(user, campaign_id)]), query)


def open_scene(user: User, campaign_id: UUID, body: directing.NewScene) -> SceneView:
    return directing.open_scene(user, campaign_id, body)


def get_scene(user: User, scene_id: UUID) -> SceneView:
    return project_scene(*scene_for(user, scene_id))


def change_scene(user: User, scene_id: UUID, body: directing.ScenePatch) -> SceneView:
    """Rename it, close or reopen it, say who is elsewhere, or set the round's deadline."""
    return directing.change_scene(user, scene_id, body)


def list_scene_drafts(
    request: Request, user: User, campaign_id: UUID, query: Paging
) -> Page[SceneDraftView]:
    """For a GM: the scenes that are written but not yet open."""
    return page_of(request, drafting.drafts_of(viewer_of(user, campaign_id)), query)


def create_scene_draft(user: User, campaign_id: UUID, body: directing.NewScene) -> SceneDraftView:
    return drafting.create_draft(user, campaign_id, body)


def get_scene_draft(user: User, draft_id: UUID) -> SceneDraftView:
    return drafting.draft_for(user, draft_id)[1]


def change_scene_draft(user: User, draft_id: UUID, body: SceneDraftPatch) -> SceneDraftView:
    return drafting.change_draft(user, draft_id, body)


def delete_scene_draft(user: User, draft_id: UUID) -> None:
    drafting.delete_draft(user, draft_id)


def open_scene_draft(user: User, draft_id: UUID, body: SceneDraftPatch) -> SceneView:
    """Open it, with any last changes. The scene has an id of its own, and the draft is gone."""
    return drafting.open_draft(user, draft_id, body)


def list_verdicts(request: Request, user: User, scene_id: UUID, query: Paging) -> Page[DueVerdict]:
    """For a GM: the rolls of this round that still wait for a verdict."""
    return page_of(request, verdicts_due(*scene_for(user, scene_id)), query)


def nudge(user: User, scene_id: UUID, body: directing.Nudge) -> SceneView:
    """Remind players who have yet to post."""
    return directing.nudge(user, scene_id, body)


def list_posts(
    request: Request, user: User, scene_id: UUID, query: reading.ThreadQuery
) -> Page[PostView]:
    """The oldest first. Listing them marks none as read."""
    return page_before(request, *reading.read_thread(*scene_for(user, scene_id), query))


def create_post(user: User, scene_id: UUID, body: writing.NewPost) -> PostView:
    """All of it is posted, or none. Each aside is a post too; this answers the first post."""
    return writing.post(user, scene_id, body)


def talk(user: User, scene_id: UUID, body: writing.Remark) -> PostView:
    """Say something out of character."""
    return writing.talk(user, scene_id, body)


def get_post(user: User, post_id: UUID) -> PostView:
    return reading.read_post(*post_for(user, post_id))


def edit_post(user: User, post_id: UUID, body: revising.PostEdit) -> PostView:
    """Change your own text. The roll stays, and the post shows that it was edited."""
    return revising.edit(user, post_id, body)


def mark_read(user: User, post_id: UUID) -> None:
    """Mark this post, and all before it in the story or the talk, as read."""
    reading.mark_read(user, post_id)


def roll_on_post(user: User, post_id: UUID, body: Json) -> PostView:
    """Roll for the character of a post that has no roll."""
    return revising.roll(user, post_id, body)


def add_roll_to_post(user: User, post_id: UUID, body: Json) -> PostView:
    """Roll for the character of a post, beside any rolls that it has."""
    return revising.roll(user, post_id, body, another=True)


def supersede_roll(user: User, post_id: UUID, body: Json, query: Replaced) -> PostView:
    """For a GM: roll other dice. The earlier roll stays in view."""
    return revising.supersede(user, post_id, body, query.roll)


def start_call_from_post(user: User, post_id: UUID, body: Json) -> CallDetail:
    """For a GM: as `campaigns/{id}/calls/`, and it is shown under the post."""
    viewer, _ = post_for(user, post_id)
    return runs.start_call(user, post_id, asking.read_call(viewer, body))


def start_encounter_from_post(user: User, post_id: UUID, body: runs.PostEncounter) -> EncounterView:
    """For a GM: as `campaigns/{id}/encounters/`, and it is shown under the post."""
    return runs.start_encounter(user, post_id, body)


def rewrite_post(user: User, post_id: UUID, body: revising.Rewrite) -> PostView:
    """For a GM: say what the character does instead. The original stays in view."""
    return revising.rewrite(user, post_id, body)


def answer_plan(user: User, plan_id: UUID, body: revising.PlanAnswer) -> PostView:
    """For a GM: tell the roll that a plan would take, and its odds."""
    return revising.answer(user, plan_id, body)


def do_plan(user: User, plan_id: UUID, body: plans.PlanAttempt) -> PostView:
    """Post it in the open round, with the roll and the need of the GM's answer."""
    return plans.carry_out(user, plan_id, body)


def search_campaign(
    request: Request, user: User, campaign_id: UUID, query: SearchQuery
) -> Page[SearchHit]:
    """Up to 200 hits that this viewer may read: pages, then the newest scenes, posts and log."""
    return page_of(request, search(viewer_of(user, campaign_id), query.q), query)


def _draw_ahead(request: Request, route: Json) -> None:
    """An `Idempotency-Key` or an `If-Match` has the answer made under the write lock."""
    if not {"Idempotency-Key", "If-Match"} & set(request.headers):
        return
    body = read_json(request.body)
    asides = body.get("asides")
    written = [body, *asides[:1]] if isinstance(asides, list) else [body]
    texts = [each.get("text") for each in written if isinstance(each, dict)]
    if "scene_id" not in route:
        which = Q(id=route["post_id"]) if "post_id" in route else Q(plans=route["plan_id"])
        texts += Post.objects.filter(which).values_list("text", "rewrite").first() or ()
    for text in texts:
        if isinstance(text, str) and len(text.strip()) <= limits.TEXT:
            as_html(text.strip())


def _writing(handler: Handler, status: int = 200, body: object = None) -> Operation:
    return Operation(handler, status, body=body, prepare=_draw_ahead)


ROLL = any_of("AnyPostRoll", roll_shapes())
CAMPAIGN, SCENE = "campaigns/<uuid:campaign_id>/", "scenes/<uuid:scene_id>/"
POST, PLAN = "posts/<uuid:post_id>/", "plans/<uuid:plan_id>/"
DRAFT = "scene-drafts/<uuid:draft_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}scenes/", resource(get=list_scenes, post=created(open_scene)), name="scenes"),
    path(f"{CAMPAIGN}search/", resource(get=search_campaign), name="search"),
    path(SCENE, resource(get=get_scene, patch=change_scene), name="scene"),
    path(f"{SCENE}posts/", resource(get=list_posts, post=_writing(create_post, 201)), name="posts"),
    path(f"{SCENE}talk/", resource(post=_writing(talk, 201)), name="talk"),
    path(f"{SCENE}nudge/", resource(post=nudge), name="nudge"),
    path(POST, resource(get=get_post, patch=_writing(edit_post)), name="post"),
    path(f"{POST}read/", resource(post=mark_read), name="read"),
    path(f"{POST}roll/", resource(post=_writing(roll_on_post, 201, ROLL)), name="post-roll"),
    path(f"{POST}supersede/", resource(post=_writing(supersede_roll, 201, ROLL)), name="supersede"),
    path(f"{POST}rewrite/", resource(post=_writing(rewrite_post)), name="rewrite"),
    path(f"{POST}rolls/", resource(post=_writing(add_roll_to_post, 201, ROLL)), name="post-rolls"),
    path(
        f"{POST}calls/",
        resource(post=created(start_call_from_post, body=OPENING)),
        name="post-calls",
    ),
    path(
        f"{POST}encounters/",
        resource(post=created(start_encounter_from_post)),
        name="post-encounters",
    ),
    path(f"{PLAN}answer/", resource(post=_writing(answer_plan)), name="answer-plan"),
    path(f"{PLAN}do/", resource(post=_writing(do_plan, 201)), name="do-plan"),
    path(f"{SCENE}verdicts/", resource(get=list_verdicts), name="verdicts"),
    path(
        f"{CAMPAIGN}scene-drafts/",
        resource(get=list_scene_drafts, post=created(create_scene_draft)),
        name="scene-drafts",
    ),
    path(
        DRAFT,
        resource(get=get_scene_draft, patch=change_scene_draft, delete=delete_scene_draft),
        name="scene-draft",
    ),
    path(f"{DRAFT}open/", resource(post=created(open_scene_draft)), name="open-draft"),
]
