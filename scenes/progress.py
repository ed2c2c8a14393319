"""How scenes stand for one viewer: who has posted, who is awaited, and what is unread."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Count, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer
from characters.models import Character
from characters.selectors import characters_of
from rules.sheets.sheet import Gauge
from rules.values.model import Model, Tone
from rules.values.words import cut_to, listed
from rules.visibility import Sight, sight
from scenes.fights import SceneFight, fights_under_way
from scenes.models import Bookmark, Kind, Post, Scene
from scenes.posts.unread import Unread
from scenes.selectors import readable_posts

MOST_NAMED = 5


class Participant(Model):
    """One of the party, in the current round."""

    character: UUID
    name: str
    condition: str
    posted: bool
    elsewhere: bool = Field(description="The GM has left them out of this scene.")
    awaited: bool = Field(description="Here, able to act, and yet to post.")
    fighting: bool = Field(description="In one of the scene's `fights`, so not asked to post.")
    mine: bool
    nudged: bool | None = secret("For the GM and the character's player.")
    tone: SkipJsonSchema[Tone] = Field(exclude=True)
    portrait: SkipJsonSchema[UUID | None] = Field(exclude=True)
    gauges: SkipJsonSchema[tuple[Gauge, ...]] = Field(exclude=True)
    due: SkipJsonSchema[tuple[str, ...]] = Field(exclude=True)
    """Rolls that wait on its sheet, such as one to wake."""


class SceneView(Model):
    id: UUID
    campaign: UUID
    title: str
    round: int
    closed: bool
    party: tuple[Participant, ...]
    posted: int = Field(description="How many of the party have posted in this round.")
    expected: int = Field(description="Those, and the ones who are awaited.")
    waiting_on_you: bool = Field(description="To post, or as a GM to tell the outcome.")
    fights: tuple[SceneFight, ...] = Field(description="Started from its posts, and under way.")
    unread: int
    unread_talk: int
    active_at: datetime
    deadline: datetime | None = Field(description="Of this round. Its outcome takes it away.")
    overdue: bool = Field(description="The deadline has passed. Posts are taken all the same.")
    reminding: SkipJsonSchema[bool] = Field(exclude=True)

    @property
    def progress(self) -> str:
        if self.fights:
            return "fight under way"
        verb = "has" if 1 in (self.posted, self.expected) else "have"
        return f"{self.posted} of {self.expected} {verb} posted" if self.expected else ""

    @property
    def all_posted(self) -> bool:
        return not self.closed and 0 < self.posted == self.expected

    @property
    def outcome_due(self) -> bool:
        return not self.fights and self.all_posted

    @property
    def awaited(self) -> list[Participant]:
        return [each for each in self.party if each.awaited]

    @property
    def to_post(self) -> list[Participant]:
        return [each for each in self.awaited if not each.fighting]

    @property
    def calls_you(self) -> bool:
        """`waiting_on_you`, less what a fight holds up."""
        return self.waiting_on_you and (self.outcome_due or any(x.mine for x in self.to_post))

    @property
    def waiting_for(self) -> str:
        whom = "the GM" if self.outcome_due else names_of(self.to_post)
        return whom and f"waiting for {whom}"


def names_of(participants: Sequence[Participant]) -> str:
    return listed(cut_to(MOST_NAMED, [each.name for each in participants]))


def scenes_of(viewers: Sequence[Viewer], *, only_open: bool = False) -> list[SceneView]:
    """Open scenes first, and among them the one with the newest post."""
    scenes = Scene.objects.filter(campaign__in=[each.campaign for each in viewers], deleted=False)
    views = project_scenes(viewers, list(scenes.filter(closed=False) if only_open else scenes))
    return sorted(views, key=lambda view: (not view.closed, view.active_at), reverse=True)


def project_scene(viewer: Viewer, scene: Scene) -> SceneView:
    return project_scenes([viewer], [scene])[0]


def project_scenes(viewers: Sequence[Viewer], scenes: Sequence[Scene]) -> list[SceneView]:
    """For one person, at any number of their campaigns, in a fixed number of queries."""
    if not scenes:
        return []
    by_campaign = {viewer.campaign.id: viewer for viewer in viewers}
    posts = readable_posts(*viewers).filter(scene__in=scenes, undone=False)
    acted = posts.filter(kind=Kind.ACTION, round=F("scene__round"), written_for=None)
    posted = set(acted.filter(event__redacted=False).values_list("scene_id", "character_id"))
    newest = dict(posts.values_list("scene_id").annotate(Max("at")))
    unread = _unread(viewers[0], scenes, posts)
    fights = fights_under_way([viewer.campaign for viewer in viewers])
    parties = defaultdict(list)
    for character in characters_of(*(viewer.campaign for viewer in viewers)):
        if not character.npc:
            parties[character.campaign_id].append(character)
    views, now = [], timezone.now()
    for scene in scenes:
        viewer = by_campaign[scene.campaign_id]
        fighting = {each.id for run in fights[scene.id] for each in run.characters}
        here = tuple(_party(viewer, scene, parties[scene.campaign_id], posted, fighting))
        done = sum(each.posted for each in here)
        awaited = [each for each in here if each.awaited]
        deadline = None if scene.closed else scene.deadline
        view = SceneView(
            id=scene.id,
            campaign=scene.campaign_id,
            title=scene.title,
            round=scene.round,
            closed=scene.closed,
            party=here,
            posted=done,
            expected=done + len(awaited),
            waiting_on_you=any(each.mine for each in awaited),
            fights=tuple(SceneFight(id=run.row.id, name=run.row.name) for run in fights[scene.id]),
            unread=unread[scene.id, False],
            unread_talk=unread[scene.id, True],
            active_at=newest.get(scene.id, scene.created),
            deadline=deadline,
            overdue=bool(deadline and deadline <= now),
            reminding=bool(deadline and scene.reminder and scene.reminder <= now),
        )
        views.append(view.but(waiting_on_you=True) if viewer.gm and view.all_posted else view)
    return views


def _unread(
    viewer: Viewer, scenes: Sequence[Scene], posts: QuerySet[Post]
) -> Counter[tuple[UUID, bool]]:
    """By scene, and by whether it is talk."""
    bookmarks = Bookmark.objects.filter(user=viewer.user, scene=OuterRef("scene"))
    story, talk = (
        Q(number__gt=Coalesce(Subquery(bookmarks.filter(talk=each).values("read")), 0))
        for each in (False, True)
    )
    is_talk = Q(kind=Kind.TALK)
    unread = (is_talk & talk) | (~is_talk & story)
    jumped = Bookmark.objects.filter(user=viewer.user, scene__in=scenes)
    for each in jumped.exclude(skipped=[]):
        in_thread = Q(scene=each.scene_id) & (is_talk if each.talk else ~is_talk)
        unread |= in_thread & Unread(each.read, each.skipped).as_filter()
    new = posts.exclude(author=viewer.user).filter(unread)
    counts: Counter[tuple[UUID, bool]] = Counter()
    for scene, kind, count in new.values_list("scene_id", "kind").annotate(Count("id")):
        counts[scene, kind == Kind.TALK] += count
    return counts


def _party(
    viewer: Viewer,
    scene: Scene,
    characters: Sequence[Character],
    posted: set[tuple[UUID, UUID]],
    fighting: Container[UUID],
) -> Iterator[Participant]:
    system, house = viewer.campaign.system, viewer.campaign.house
    for character in characters:
        if seen := sight(viewer, character):
            status = system.status(character.in_play(viewer.campaign).sheet, house)
            done, away = (scene.id, character.id) in posted, str(character.id) in scene.elsewhere
            yield Participant(
                character=character.id,
                name=character.name,
                condition=status.condition,
                tone=status.tone,
                portrait=character.portrait,
                gauges=status.gauges if seen >= Sight.SHEET else (),
                due=tuple(each.label for each in status.due) if seen >= Sight.OWN else (),
                posted=done,
                elsewhere=away,
                awaited=not (done or away or status.out or scene.closed),
                fighting=character.id in fighting,
                mine=viewer.plays and character.player_id == viewer.user.id,
                nudged=str(character.id) in scene.nudged if seen >= Sight.OWN else None,
            )
