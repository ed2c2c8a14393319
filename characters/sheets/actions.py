"""A system's sheet actions, on one character or on the whole party."""

from collections.abc import Sequence
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.reading import EventView, project_event
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character, RunKind, Visibility
from characters.procedures.driver import (
    action_named,
    require_allowed,
    run_in,
    sync_runs_of,
    take_move,
)
from characters.procedures.loading import interceptor, open_runs
from characters.recording import (
    check_real_dice,
    check_visibility,
    record_lines,
    record_news,
    save_sheet,
)
from characters.selectors import (
    CharacterView,
    controlled_for,
    project_character,
    whole_party,
    writing_character,
)
from rules.dice.rolls import Preview
from rules.sheets.actions import RollingAction, SheetAction
from rules.values.model import Model, parse
from rules.values.refusals import BadInput, NotNow


class Acted(Model):
    event: UUID
    character: CharacterView


class Company(Model):
    allies_in: UUID | None = Field(
        None, description="An encounter. The NPCs on the party's side in it join in."
    )


def action_for(user: User, character_id: UUID, name: str) -> type[SheetAction]:
    """The model that a request for this action is read as."""
    viewer, _ = controlled_for(user, character_id)
    kind = action_named(viewer.campaign.system.actions, name)
    require_allowed(viewer, kind)
    return kind


def party_action_for(user: User, campaign_id: UUID, name: str) -> type[SheetAction]:
    viewer = viewer_of(user, campaign_id)
    viewer.require_gm("act on the whole party")
    return action_named(viewer.campaign.system.actions, name)


def act(user: User, character_id: UUID, action: SheetAction) -> Acted:
    with writing_character(user, character_id) as (write, character):
        require_allowed(write.viewer, action)
        if run := interceptor(open_runs(write.campaign), character, action.name):
            fields = {**action.stored(), "character": str(character.id)}
            if fields.pop("visibility", Visibility.PUBLIC) != Visibility.PUBLIC:
                reason = "In a fight this roll is made in the open. Choose “Everyone” to make it."
                raise BadInput(reason, field="visibility")
            take_move(write, run, parse(run.procedure.intercepts[action.name], fields))
            character.refresh_from_db()
        else:
            perform(write, character, action)
            sync_runs_of(write, character)
            write.log("action", title=action.title)
        return Acted(event=write.id, character=project_character(write.viewer, character))


def preview_action(user: User, character_id: UUID, action: SheetAction) -> Preview:
    viewer, character = controlled_for(user, character_id)
    return action.preview(character.in_play(viewer.campaign), viewer.campaign.house)


def act_on_party(
    user: User, campaign_id: UUID, action: SheetAction, allies_in: UUID | None = None
) -> EventView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("act on the whole party")
        perform_on_party(write, action, _allies(write.viewer, allies_in) if allies_in else ())
        return project_event(write.viewer, write.log("action", title=action.title))


def _allies(viewer: Viewer, encounter_id: UUID) -> list[Character]:
    run = run_in(viewer, RunKind.ENCOUNTER, encounter_id)
    npcs = (row for row in run.characters if row.npc and not row.deleted)
    return [row for row in npcs if run.state.side_of(row.in_play(run.campaign)) == "party"]


def perform_on_party(
    write: CampaignWrite, action: SheetAction, allies: Sequence[Character] = ()
) -> None:
    """The caller has checked who may, and logs the move."""
    if not action.party:
        raise BadInput(f"“{action.title}” is for one character at a time.")
    party = [*whole_party(write.viewer), *allies]
    for character in party:
        try:
            perform(write, character, action)
        except NotNow as refusal:  # One who can't doesn't hold up the others.
            record_news(write, character, refusal.message)
    sync_runs_of(write, *party)


def perform(write: CampaignWrite, character: Character, action: SheetAction) -> None:
    """The caller has checked who may, and logs the move."""
    check_real_dice(write, action)
    visibility = action.visibility if isinstance(action, RollingAction) else "public"
    check_visibility(write, visibility, action)
    done = action.apply(character.in_play(write.campaign), write.campaign.house, write.dice)
    record_lines(write, done.lines, [character], visibility=visibility)
    save_sheet(write, character, done.sheet)
