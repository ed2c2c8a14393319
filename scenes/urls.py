from django.urls import path

from scenes.views import composer, opening, pages, tools

CAMPAIGN, SCENE = "campaigns/<uuid:campaign_id>/", "scenes/<uuid:scene_id>/"
POST, PLAN = "posts/<uuid:post_id>/", "plans/<uuid:plan_id>/"
DRAFT = "scene-drafts/<uuid:draft_id>/"

urlpatterns = [
    path(f"{CAMPAIGN}scenes/", pages.scenes, name="scenes"),
    path(f"{CAMPAIGN}scenes/new/", opening.open_scene, name="open-scene"),
    path(f"{CAMPAIGN}scenes/preview/roll/", composer.preview_roll, name="preview-post-roll"),
    path(f"{CAMPAIGN}scenes/preview/text/", composer.preview_text, name="preview-post-text"),
    path(f"{CAMPAIGN}scenes/traits/", composer.traits, name="post-traits"),
    path(f"{CAMPAIGN}search/", pages.search, name="search"),
    path(SCENE, pages.scene, name="scene"),
    path(f"{SCENE}talk/", pages.scene, {"talk": True}, name="scene-talk"),
    path(f"{SCENE}post/", composer.post, name="post"),
    path(f"{SCENE}say/", composer.talk, name="talk"),
    path(f"{SCENE}change/", tools.change_scene, name="change-scene"),
    path(f"{SCENE}nudge/", tools.nudge, name="nudge"),
    path(f"{POST}tool/", tools.tool, name="post-tool"),
    path(f"{POST}read/", tools.mark_read, name="mark-read"),
    path(f"{POST}edit/", tools.edit, name="edit-post"),
    path(f"{POST}roll/", tools.roll, name="roll-on-post"),
    path(f"{POST}supersede/", tools.supersede, name="supersede"),
    path(f"{POST}rewrite/", tools.rewrite, name="rewrite"),
    path(f"{POST}call/", tools.start_call, name="call-from-post"),
    path(f"{POST}fight/", tools.start_encounter, name="fight-from-post"),
    path(f"{PLAN}answer/", tools.answer, name="answer-plan"),
    path(f"{PLAN}do/", tools.do_plan, name="do-plan"),
    path(DRAFT, opening.draft, name="scene-draft"),
    path(f"{DRAFT}save/", opening.save_draft, name="save-draft"),
    path(f"{DRAFT}delete/", opening.delete_draft, name="delete-draft"),
]
