"""Drafted scenes, deadlines, and what is rolled or started from a post."""

from datetime import UTC, datetime, timedelta

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, OWNER, Deed

SOON = datetime.now(UTC).replace(second=0, microsecond=0) + timedelta(days=30)


def furnish(world):
    table, ids = world.table, world.ids
    asides = [{"text": world.secret("Omen"), "to": table.player.id}]
    draft = {"title": world.secret("Sequel"), "text": world.secret("Prologue"), "asides": asides}
    ids["draft_id"] = table.gm.post(f"{table.path}scene-drafts/", draft)["id"]
    answer = {"roll": world.ways["roll"], "odds": "words"}
    table.gm.post(f"plans/{ids['plan_id']}/answer/", answer)
    table.gm.patch(f"scenes/{ids['scene_id']}/", {"deadline": SOON.isoformat()})
    called = [{"text": "@Pia @Otto, a word.", "to": table.other.id}]
    table.gm.post(f"scenes/{ids['scene_id']}/posts/", {"asides": called})


def readings():
    return [
        Deed(GM, "GET scene-drafts"),
        Deed(GM, "GET scene-draft", "GET scene-draft"),
        Deed(GM, "GET verdicts"),
    ]


def doings(world):
    scene, call = {"title": "The mill", "text": "Dust."}, world.ways["roll"]
    whole = scene | {"asides": []}
    later = SOON + timedelta(days=1)
    deadline = {"deadline": later.isoformat()}, {"_deadline": f"{later:%Y-%m-%dT%H:%M}"}
    another = {"typed": "dex 6"}, {"roll.typed": "dex 6", "_another": ""}
    return [
        Deed(GM, "POST scene-drafts", "POST open-scene", scene, scene | {"_later": 1}),
        Deed(GM, "PATCH scene-draft", "POST save-draft", whole, scene),
        Deed(GM, "POST open-draft", "POST save-draft", whole, scene | {"_open": 1}),
        Deed(GM, "DELETE scene-draft", "POST delete-draft"),
        Deed(GM, "PATCH scene", "POST change-scene", *deadline),
        Deed(
            OWNER, "POST post-rolls", "POST roll-on-post", *another, {"post_id": world.rolled_post}
        ),
        Deed(OWNER, "POST do-plan", "POST do-plan"),
        Deed(GM, "POST post-calls", "POST call-from-post", call),
        Deed(GM, "POST post-encounters", "POST fight-from-post", {"party": True}),
    ]


def a_draft(play):
    drafts = play.campaign.scene_drafts.filter(deleted=False).order_by("created")
    return {"draft_id": play.pick(drafts).id}


@deed("POST scene-drafts", 0.4, leads_to=("PATCH scene-draft", "POST open-draft"))
def draft_a_scene(play):
    asides = [{"text": "You know the place.", "to": play.pick(play.players()).id}]
    return play.gm, {}, {"title": "The weir", "text": play.prose(), "asides": asides}


@deed("PATCH scene-draft", 0.3)
def change_a_draft(play):
    asides = [{"text": "You don't.", "to": play.pick(play.players()).id}]
    return play.gm, a_draft(play), {"text": play.prose(), "asides": asides}


@deed("POST open-draft", 0.2)
def open_a_draft(play):
    return play.gm, a_draft(play), {}


@deed("DELETE scene-draft", 0.2)
def delete_a_draft(play):
    return play.gm, a_draft(play), None


@deed("POST post-rolls", 0.5)
def roll_once_more(play):
    post = play.a_post(kind="action")
    return play.person(post.author_id), {"post_id": post.id}, play.post_roll()


@deed("POST do-plan", 0.7)
def do_a_plan(play):
    plans = play.open_plans().filter(answer__has_key="roll")
    plan = play.pick([each for each in plans if each.answer["roll"]][:2])
    return play.person(plan.post.author_id), {"plan_id": plan.id}, {}


@deed("POST post-calls", 0.3)
def ask_from_a_post(play):
    _, _, body = play.call()
    return play.gm, {"post_id": play.a_post(private=False).id}, body


@deed("POST post-encounters", 0.3)
def fight_from_a_post(play):
    _, _, body = play.start_fight("POST post-encounters")
    post = play.a_post(private=False, scene__closed=False, scene__deleted=False)
    return play.gm, {"post_id": post.id}, body
