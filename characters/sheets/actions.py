"""A system's sheet actions, on one character or on the whole party."""

from uuid import UUID

from accounts.models import User
from campaigns.log.reading import EventView, project_events
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character
from characters.procedures.driver import action_named, sync_runs_of, take_move
from characters.procedures.loading import interceptor, open_runs
from characters.recording import check_real_dice, record_lines, save_sheet
from characters.selectors import (
    CharacterView,
    character_for,
    project_character,
    require_control,
    whole_party,
    writing_character,
)
from rules.dice.rolls import Preview
from rules.sheets.actions import Line, SheetAction
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, NotNow


class Acted(Model):
    event: UUID
    character: CharacterView


def act(user: User, character_id: UUID, name: str, data: Json, *, strict: bool = True) -> Acted:
    with writing_character(user, character_id) as (write, character):
        kind = action_named(write.campaign.system.actions, name, write.viewer)
        action = parse(kind, data, strict=strict)
        if run := interceptor(open_runs(write.campaign), character, name):
            fields = {**action.stored(), "character": str(character.id)}
            take_move(write, run, parse(run.procedure.intercepts[name], fields))
            character.refresh_from_db()
        else:
            perform(write, character, action)
            sync_runs_of(write, character)
            write.log("action", title=kind.title)
        return Acted(event=write.id, character=project_character(write.viewer, character))


def preview_action(
    user: User, character_id: UUID, name: str, data: Json, *, strict: bool = True
) -> Preview:
    viewer, character = character_for(user, character_id)
    require_control(viewer, character)
    system = viewer.campaign.system
    action = parse(action_named(system.actions, name, viewer), data, strict=strict)
    return action.preview(character.in_play(system), viewer.campaign.house)


def act_on_party(
    user: User, campaign_id: UUID, name: str, data: Json, *, strict: bool = True
) -> EventView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("act on the whole party")
        kind = action_named(write.campaign.system.actions, name, write.viewer)
        if not kind.party:
            raise BadInput(f"“{kind.title}” is for one character at a time.")
        action = parse(kind, data, strict=strict)
        party = whole_party(write.viewer)
        for character in party:
            try:
                perform(write, character, action)
            except NotNow as refusal:  # One who can't doesn't hold up the others.
                record_lines(write, [Line(refusal.message, about=str(character.id))], [character])
        sync_runs_of(write, *party)
        return project_events(write.viewer, [write.log("action", title=kind.title)])[0]


def perform(write: CampaignWrite, character: Character, action: SheetAction) -> None:
    """The caller has checked who may, and logs the move."""
    check_real_dice(write, action)
    done = action.apply(character.in_play(write.campaign.system), write.campaign.house, write.dice)
    record_lines(write, done.lines, [character])
    save_sheet(write, character, done.sheet)
