"""A system's sheet actions, on one character or on the whole party."""

from uuid import UUID

from accounts.models import User
from campaigns.log.reading import EventView, project_events
from campaigns.log.writing import Move, moving
from characters.models import Character
from characters.procedures.driver import action_named, settle_around, take_move
from characters.procedures.loading import claimant, live_plays
from characters.recording import check_real_dice, save_sheet, tell
from characters.selectors import (
    CharacterView,
    character_for,
    playing,
    project_character,
    require_control,
    whole_party,
)
from rules.dice.rolls import Preview
from rules.sheets.actions import Line, SheetAction
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, NotNow


class Acted(Model):
    event: UUID
    character: CharacterView


def act(user: User, character_id: UUID, name: str, data: Json, *, strict: bool = True) -> Acted:
    with playing(user, character_id) as (move, character):
        kind = action_named(move.campaign.system.actions, name, move.viewer)
        action = parse(kind, data, strict=strict)
        if laid := claimant(live_plays(move.campaign), character, name):
            fields = {**action.stored(), "character": str(character.id)}
            take_move(move, laid, parse(laid.procedure.claims[name], fields))
            character.refresh_from_db()
        else:
            perform(move, character, action)
            settle_around(move, character)
            move.log("action", title=kind.title)
        return Acted(event=move.id, character=project_character(move.viewer, character))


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
    with moving(user, campaign_id) as move:
        move.viewer.require_gm("act on the whole party")
        kind = action_named(move.campaign.system.actions, name, move.viewer)
        if not kind.party:
            raise BadInput(f"“{kind.title}” is for one character at a time.")
        action = parse(kind, data, strict=strict)
        party = whole_party(move.viewer)
        for character in party:
            try:
                perform(move, character, action)
            except NotNow as refusal:  # One who can't doesn't hold up the others.
                tell(move, [Line(refusal.message, about=str(character.id))], [character])
        settle_around(move, *party)
        return project_events(move.viewer, [move.log("action", title=kind.title)])[0]


def perform(move: Move, character: Character, action: SheetAction) -> None:
    """The caller has checked who may, and logs the move."""
    check_real_dice(move, action)
    done = action.apply(character.in_play(move.campaign.system), move.campaign.house, move.dice)
    tell(move, done.lines, [character])
    save_sheet(move, character, done.sheet)
