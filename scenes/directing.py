"""What a GM does to a scene as a whole."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.utils import dateformat, timezone
from django.utils.timesince import timeuntil
from pydantic import AwareDatetime, Field

from accounts.models import User
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character
from characters.recording import record_lines
from characters.selectors import party_of
from rules.sheets.actions import Line
from rules.values import limits
from rules.values.model import Model, Name
from rules.values.refusals import BadInput, NotNow
from rules.visibility import to_all
from scenes.models import Scene
from scenes.posts.writing import MOST_ASIDES, Aside, NewPost, Written, add_posts
from scenes.progress import SceneView, project_scene
from scenes.selectors import writing_scene

ELSEWHERE = "Those of the party whom the scene doesn't wait for."
REMINDER_AHEAD = timedelta(days=1)
FARTHEST_DEADLINE = timedelta(days=366)


class NewScene(Model):
    title: Name
    text: Written = Field(description="The opening post, in Markdown.")
    asides: tuple[Aside, ...] = Field((), max_length=MOST_ASIDES)
    elsewhere: tuple[UUID, ...] = Field((), max_length=limits.COMBATANTS, description=ELSEWHERE)


class ScenePatch(Model):
    title: Name | None = None
    closed: bool | None = None
    elsewhere: tuple[UUID, ...] | None = Field(
        None, max_length=limits.COMBATANTS, description=ELSEWHERE
    )
    deadline: AwareDatetime | None = Field(
        None, description="For the round that is open. Null takes it away."
    )


class Nudge(Model):
    character: UUID | None = Field(None, description="Without one, all who are awaited.")


def open_scene(user: User, campaign_id: UUID, new: NewScene) -> SceneView:
    with campaign_write(user, campaign_id) as write:
        return open_in(write, new)


def open_in(write: CampaignWrite, new: NewScene) -> SceneView:
    write.viewer.require_gm("open a scene")
    elsewhere = party_ids(write, new.elsewhere)
    scene = Scene(campaign=write.campaign, title=new.title, elsewhere=elsewhere)
    write.add(scene)
    add_posts(write, scene, NewPost(text=new.text, asides=new.asides))
    write.log("scene", title=f"Opening “{scene}”")
    return project_scene(write.viewer, scene)


def change_scene(user: User, scene_id: UUID, patch: ScenePatch) -> SceneView:
    with writing_scene(user, scene_id) as (write, scene):
        write.viewer.require_gm("change a scene")
        if patch.title not in (None, scene.title):
            write.say(to_all(f"Renamed the scene “{scene}” to “{patch.title}”."))
            write.change(scene, title=patch.title)
        if patch.closed not in (None, scene.closed):
            write.say(to_all(f"{'Closed' if patch.closed else 'Reopened'} the scene “{scene}”."))
            write.change(scene, closed=patch.closed)
        if patch.elsewhere is not None:
            _recast(write, scene, patch.elsewhere)
        if "deadline" in patch.model_fields_set and patch.deadline != scene.deadline:
            _set_deadline(write, scene, patch.deadline)
        if write.lines:
            write.log("scene", title=f"Changing “{scene}”")
        return project_scene(write.viewer, scene)


def _set_deadline(write: CampaignWrite, scene: Scene, deadline: datetime | None) -> None:
    """The reminder comes a day ahead, or halfway there if that is later."""
    where = f"Round {scene.round} of “{scene}”"
    if deadline is None:
        write.change(scene, deadline=None, reminder=None)
        write.say(to_all(f"{where} no longer has a deadline."))
        return
    if scene.closed:
        raise NotNow("This scene is closed. Reopen it first.", field="deadline")
    left = deadline - timezone.now()
    if left <= timedelta(0):
        raise BadInput("That time has passed. Choose one in the future.", field="deadline")
    if left > FARTHEST_DEADLINE:
        raise BadInput("A deadline is at most 366 days away.", field="deadline")
    deadline = deadline.astimezone(UTC)
    reminder = (deadline - min(REMINDER_AHEAD, left / 2)).replace(microsecond=0)
    write.change(scene, deadline=deadline, reminder=reminder)
    # The log's words are the same for every reader, whatever their time zone.
    ahead = timeuntil(deadline + timedelta(seconds=59))
    at = dateformat.format(deadline, "j M Y, H:i")
    write.say(to_all(f"{where} has a deadline in {ahead}, at {at} UTC."))


def _party(write: CampaignWrite) -> dict[str, Character]:
    return {str(each.id): each for each in party_of(write.viewer)}


def party_ids(write: CampaignWrite, wanted: tuple[UUID, ...]) -> list[str]:
    ids = sorted({str(each) for each in wanted})
    if ids and not _party(write).keys() >= set(ids):
        raise BadInput("Nobody in the party has that id.", field="elsewhere")
    return ids


def _recast(write: CampaignWrite, scene: Scene, wanted: tuple[UUID, ...]) -> None:
    party = _party(write)
    elsewhere = party_ids(write, wanted)
    lines = [
        Line(f"{each.name} {'leaves' if key in elsewhere else 'joins'} “{scene}”.", about=key)
        for key, each in party.items()
        if (key in elsewhere) != (key in scene.elsewhere)
    ]
    if lines:
        record_lines(write, lines, party.values())
        write.change(scene, elsewhere=elsewhere)


def nudge(user: User, scene_id: UUID, whom: Nudge) -> SceneView:
    """Only the player who is nudged hears of it."""
    with writing_scene(user, scene_id) as (write, scene):
        write.viewer.require_gm("nudge a player")
        awaited = project_scene(write.viewer, scene).awaited
        late = [each for each in awaited if whom.character in (None, each.character)]
        if not late:
            who = "that character" if whom.character else "anyone"
            raise NotNow(f"This round isn't waiting for {who}.")
        lines = [
            Line(
                f"{user.name} nudges {each.name}: round {scene.round} of “{scene}” is waiting.",
                about=str(each.character),
                private=True,
                tone="gold",
            )
            for each in late
        ]
        record_lines(write, lines, _party(write).values())
        write.change(scene, nudged=sorted({*scene.nudged, *(str(each.character) for each in late)}))
        write.log("nudge", title="A nudge")
        return project_scene(write.viewer, scene)
