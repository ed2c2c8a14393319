"""Making, editing and deleting characters."""

import time
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.audience import Sight, table_sight, to_gms
from campaigns.access.viewers import campaign_of, found
from campaigns.log.writing import Move, moving
from campaigns.models import Undoer
from characters.models import Character, Place
from characters.procedures.driver import settle_around
from characters.recording import save_sheet, tell
from characters.selectors import CharacterView, playing, project_character
from characters.sheets.edit_lines import edit_lines
from rules.sheets.actions import Line
from rules.sheets.sheet import Sheet
from rules.values import limits
from rules.values.model import Json, Model, Name, Prose, merged, parse
from rules.values.refusals import BadInput, NotNow
from web.api.shapes import AnySheet, AnySheetPatch

GM_FIELDS = ("owner", "npc", "hidden", "open", "gm_notes")
CARD_SECONDS = 600


class NewCharacter(Model):
    name: Name
    sheet: AnySheet = Field(
        default_factory=dict, description="Any part of one of the system's sheets."
    )
    owner: UUID | None = Field(None, description="For the GM: its player's user id.")
    npc: bool = Field(False, description="For the GM.")
    hidden: bool = Field(False, description="For the GM.")


class CharacterPatch(Model):
    name: Name = "Unchanged"
    sheet: AnySheetPatch = Field(
        default_factory=dict, description="Merged into the sheet (RFC 7396)."
    )
    owner: UUID | None = Field(None, description="For the GM: hands it to this user.")
    npc: bool = Field(False, description="For the GM.")
    hidden: bool = Field(False, description="For the GM.")
    open: bool = Field(False, description="For the GM: shows players an NPC's sheet and dice.")
    gm_notes: Prose | None = Field(None, description="For the GM.")


def create_character(
    user: User, campaign_id: UUID, new: NewCharacter, *, strict: bool = True
) -> CharacterView:
    with moving(user, campaign_id) as move:
        return _introduced(move, add_character(move, new, strict=strict))


def add_character(move: Move, new: NewCharacter, *, strict: bool = True) -> Character:
    """The caller logs the move."""
    viewer = move.viewer
    viewer.require_player("make a character")
    if new.npc or new.hidden or new.owner not in (None, viewer.user.id):
        viewer.require_gm("make an NPC, a hidden character or one for someone else")
    _owner_name(move, new.owner)
    system = move.campaign.system
    sheet = parse(system.sheet, merged({}, new.sheet), strict=strict, within="sheet")
    _check_gms_fields(move, system.sheet(), sheet)
    character = Character(
        campaign=move.campaign,
        name=new.name,
        owner_id=new.owner or (None if viewer.gm else viewer.user.id),
        npc=new.npc,
        hidden=new.hidden,
        sheet=sheet.stored(),
    )
    return _join(move, character)


def duplicate_character(user: User, character_id: UUID) -> CharacterView:
    with playing(user, character_id) as (move, original):
        kept = ("owner_id", "npc", "hidden", "open", "place", "sheet", "gm_notes")
        copy = Character(
            campaign=move.campaign,
            name=f"{original.name[: limits.NAME - 7]} (copy)",
            **{name: getattr(original, name) for name in kept},
        )
        return _introduced(move, _join(move, copy))


def _join(move: Move, character: Character) -> Character:
    move.add(character)
    _say(move, character, f"{character.name} joins the story.")
    return character


def _introduced(move: Move, character: Character) -> CharacterView:
    move.log("character", undoer=Undoer.ACTOR, title=f"Making {character.name}")
    return project_character(move.viewer, character)


def edit_character(
    user: User, character_id: UUID, patch: CharacterPatch, *, strict: bool = True
) -> CharacterView:
    with playing(user, character_id) as (move, character):
        given = patch.model_fields_set
        for field in given.intersection(GM_FIELDS):
            move.viewer.require_gm(f"set “{field}”")
        if "name" in given and patch.name != character.name:
            text = f"{character.name} is now called {patch.name}."
            move.change(character, name=patch.name)
            # Nobody learns the name that a character had while it was hidden.
            named = character.hidden or patch.hidden
            _say(move, character, text, private=named)
        _direct(move, character, patch)
        if patch.sheet:
            edit_sheet(move, character, patch.sheet, strict=strict)
        if move.changes:
            fight_followed = settle_around(move, character)
            undoer = Undoer.GM if fight_followed else Undoer.ACTOR
            move.log("sheet", undoer=undoer, title=f"Editing {character.name}")
        return project_character(move.viewer, character)


def edit_sheet(move: Move, character: Character, patch: Json, *, strict: bool = True) -> None:
    system = move.campaign.system
    before = system.sheet.model_validate(character.sheet)
    revised = system.revise(before, patch, strict=strict)
    _check_gms_fields(move, before, revised)
    save_sheet(move, character, revised)
    if system.sheet.model_validate(character.sheet) != before:
        # Tapping in a whole sheet makes one card in the log, not forty.
        card = f"{character.id.hex}-{move.viewer.user.id.hex}-{int(time.time()) // CARD_SECONDS}"
        move.say(*edit_lines(character, before.stored(), system.shared, card))


def _check_gms_fields(move: Move, before: Sheet, after: Sheet) -> None:
    for field in move.campaign.system.gms_fields:
        if getattr(before, field) != getattr(after, field):
            move.viewer.require_gm(f"set “{field}”")


def _direct(move: Move, character: Character, patch: CharacterPatch) -> None:
    """The fields that are the GM's alone."""
    given, name, seen = patch.model_fields_set, character.name, table_sight(character)
    flags = {
        flag: getattr(patch, flag)
        for flag in ("npc", "hidden", "open")
        if flag in given and getattr(patch, flag) != getattr(character, flag)
    }
    if flags and character.place == Place.BESTIARY:
        raise NotNow("A stat block stays in the bestiary. Add foes from it to a fight instead.")
    move.change(character, **flags)
    wording = {
        "npc": ("a player character", "an NPC"),
        "hidden": ("revealed", "hidden from the players"),
        "open": ("closed to the players", "open to the players"),
    }
    for flag, value in flags.items():
        if flag == "hidden" and not value:
            _say(move, character, f"{name} appears.")
        else:
            _note(move, character, f"{name} is now {wording[flag][value]}.")
    move.stirs |= table_sight(character) != seen
    if "owner" in given and patch.owner != character.owner_id:
        owner = _owner_name(move, patch.owner)
        move.change(character, owner_id=patch.owner)
        _note(move, character, f"{name} is now played by {owner}.")
        move.stirs |= not character.npc
    if "gm_notes" in given and (patch.gm_notes or "") != character.gm_notes:
        move.change(character, gm_notes=patch.gm_notes or "")
        _note(move, character, f"{name}: edited the GM's notes", card=f"gm-{character.id.hex}")


def _owner_name(move: Move, user_id: UUID | None) -> str:
    if user_id is None:
        return "the GM"
    member = move.campaign.playing().filter(user=user_id).first()
    if member is None:
        raise BadInput("Only a player or a GM of this campaign can own it.", field="owner")
    return member.user.name


def delete_character(user: User, character_id: UUID) -> None:
    with playing(user, character_id) as (move, character):
        move.change(character, deleted=True)
        _say(move, character, f"{character.name} leaves the story.")
        undoer = Undoer.GM if settle_around(move, character) else Undoer.ACTOR
        move.log("character", undoer=undoer, title=f"Deleting {character.name}")


def restore_character(user: User, character_id: UUID) -> CharacterView:
    """The way back once a fight has moved on, and the deletion can no longer be undone."""
    with moving(user, campaign_of(Character, character_id)) as move:
        gone = move.campaign.characters.filter(id=character_id, deleted=True).first()
        character = found(gone if move.viewer.gm else None)
        move.change(character, deleted=False)
        _say(move, character, f"{character.name} returns to the story.")
        move.log("character", title=f"Restoring {character.name}")
        return project_character(move.viewer, character)


def _say(move: Move, character: Character, text: str, *, private: bool = False) -> None:
    tell(move, [Line(text, about=str(character.id), private=private)], [character])
    move.stirs |= table_sight(character) > Sight.NOTHING and not private


def _note(move: Move, character: Character, text: str, card: str = "") -> None:
    move.say(to_gms(text).but(about=(character.id,), card=card))
