"""Scenes that a GM writes ahead. Players learn nothing of them, not even that there are any."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.selectors import party_of
from rules.values import limits
from rules.values.model import Json, Model, Name
from rules.visibility import to_gms
from scenes.directing import ELSEWHERE, NewScene, open_in, party_ids
from scenes.models import SceneDraft
from scenes.posts.writing import MOST_ASIDES, Aside, Written, require_reader
from scenes.progress import SceneView

KIND = "prepared"


class DraftedAside(Aside):
    """An aside as a draft keeps it."""


class SceneDraftView(Model):
    id: UUID
    campaign: UUID
    title: str
    text: str = Field(description="The opening post, in Markdown.")
    asides: tuple[DraftedAside, ...]
    elsewhere: tuple[UUID, ...] = Field(description=ELSEWHERE)


class SceneDraftPatch(Model):
    title: Name | None = None
    text: Written | None = None
    asides: tuple[Aside, ...] | None = Field(None, max_length=MOST_ASIDES)
    elsewhere: tuple[UUID, ...] | None = Field(None, max_length=limits.COMBATANTS)


def _project(row: SceneDraft) -> SceneDraftView:
    return SceneDraftView(
        id=row.id,
        campaign=row.campaign_id,
        title=row.title,
        text=row.text,
        asides=row.asides,
        elsewhere=row.elsewhere,
    )


def drafts_of(viewer: Viewer) -> list[SceneDraftView]:
    viewer.require_gm("see drafted scenes")
    rows = viewer.campaign.scene_drafts.filter(deleted=False).order_by("created")
    return [_project(row) for row in rows]


def _draft_in(viewer: Viewer, draft_id: UUID) -> SceneDraft:
    row = viewer.campaign.scene_drafts.filter(id=draft_id, deleted=False).first()
    return found(row if viewer.gm else None)


def draft_for(user: User, draft_id: UUID) -> tuple[Viewer, SceneDraftView]:
    viewer = viewer_of(user, campaign_of(SceneDraft, draft_id))
    return viewer, _project(_draft_in(viewer, draft_id))


@contextmanager
def _writing(user: User, draft_id: UUID) -> Iterator[tuple[CampaignWrite, SceneDraft]]:
    with campaign_write(user, campaign_of(SceneDraft, draft_id)) as write:
        yield write, _draft_in(write.viewer, draft_id)


def _values(write: CampaignWrite, given: NewScene | SceneDraftPatch) -> Json:
    for aside in given.asides or ():
        require_reader(write, aside)
    values = {name: value for name, value in given.stored().items() if value is not None}
    if given.elsewhere:
        values["elsewhere"] = party_ids(write, given.elsewhere)
    return values


def create_draft(user: User, campaign_id: UUID, new: NewScene) -> SceneDraftView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("draft a scene")
        row = SceneDraft(campaign=write.campaign, **_values(write, new))
        write.add(row)
        write.say(to_gms(f"The scene “{row}” is drafted."))
        write.log(KIND, title=f"Drafting “{row}”")
        return _project(row)


def change_draft(user: User, draft_id: UUID, patch: SceneDraftPatch) -> SceneDraftView:
    with _writing(user, draft_id) as (write, row):
        write.change(row, **_values(write, patch))
        if write.changes:
            write.say(to_gms(f"The draft of “{row}” is changed."))
            write.log(KIND, title=f"Changing the draft of “{row}”")
        return _project(row)


def delete_draft(user: User, draft_id: UUID) -> None:
    with _writing(user, draft_id) as (write, row):
        write.change(row, deleted=True)
        write.say(to_gms(f"The draft of “{row}” is deleted."))
        write.log(KIND, title=f"Deleting the draft of “{row}”")


def open_draft(user: User, draft_id: UUID, patch: SceneDraftPatch) -> SceneView:
    """The scene begins now, like any other. Undoing that brings the draft back."""
    with _writing(user, draft_id) as (write, row):
        write.change(row, **_values(write, patch), deleted=True)
        draft, party = _project(row), {each.id for each in party_of(write.viewer)}
        away = tuple(each for each in draft.elsewhere if each in party)
        new = NewScene(title=draft.title, text=draft.text, asides=draft.asides, elsewhere=away)
        return open_in(write, new)
