"""Making, editing and deleting characters."""

import time
from collections.abc import Iterable, Mapping
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import campaign_of, found
from campaigns.embeds import embed, require_seen
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Undoer
from characters.models import Character, Place
from characters.pictures import copy_embeds
from characters.procedures.driver import sync_runs_of
from characters.procedures.foe_numbers import number_in_its_fights
from characters.recording import record_lines, record_news, save_sheet
from characters.selectors import CharacterView, project_character, writing_character
from characters.sheets.edit_lines import edit_lines
from rules.sheets.actions import Line
from rules.sheets.editing import with_skill_renamed
from rules.sheets.sheet import Sheet
from rules.values import limits
from rules.values.folding import folded
from rules.values.merging import Origin, merge_texts
from rules.values.model import Json, Model, Name, Path, Prose, parse
from rules.values.refusals import BadInput, NotNow
from rules.visibility import to_gms
from web.api.shapes import AnySheet, AnySheetPatch

GM_FIELDS = ("owner", "npc", "hidden", "open", "gm_notes")
CARD_SECONDS = 600


class NewCharacter(Model):
    name: Name
    sheet: AnySheet = Field(
        default_factory=dict, description="Any part of one of the system's sheets."
    )
    portrait: UUID | None = Field(None, description="A picture's id.")
    owner: UUID | None = Field(None, description="For the GM: its player's user id.")
    npc: bool = Field(False, description="For the GM.")
    hidden: bool = Field(False, description="For the GM.")


class CharacterPatch(Model):
    name: Name = "Unchanged"
    sheet: AnySheetPatch = Field(
        default_factory=dict, description="Merged into the sheet (RFC 7396)."
    )
    portrait: UUID | None = Field(None, description="A picture's id. Null takes it away.")
    owner: UUID | None = Field(None, description="For the GM: hands it to this user.")
    npc: bool = Field(False, description="For the GM.")
    hidden: bool = Field(False, description="For the GM.")
    open: bool = Field(False, description="For the GM: shows players an NPC's sheet and dice.")
    gm_notes: Prose | None = Field(None, description="For the GM.")


class SkillRenaming(Model):
    skill: Name = Field(description="One of the player's own, by its present name.")
    name: Name = Field(title="Its new name")


def create_character(user: User, campaign_id: UUID, new: NewCharacter) -> CharacterView:
    with campaign_write(user, campaign_id) as write:
        new = new.but(sheet=write.campaign.template.starting(new.sheet))
        return _introduced(write, add_character(write, new))


def add_character(write: CampaignWrite, new: NewCharacter) -> Character:
    """The caller logs the move."""
    viewer = write.viewer
    viewer.require_player("make a character")
    if new.npc or new.hidden or new.owner not in (None, viewer.user.id):
        viewer.require_gm("make an NPC, a hidden character or one for someone else")
    _owner_name(write, new.owner)
    system = write.campaign.system
    sheet = system.new_sheet(new.sheet, write.campaign.template)
    _check_gms_fields(write, system.sheet(), sheet)
    character = Character(
        campaign=write.campaign,
        name=new.name,
        owner_id=new.owner or (None if viewer.gm else viewer.user.id),
        npc=new.npc,
        hidden=new.hidden,
        sheet=sheet.stored(),
        portrait=new.portrait,
    )
    require_seen(viewer, new.portrait, "portrait")
    embed(viewer, character.id, sheet.notes, field="sheet.notes", brought_in=True)
    return _join(write, character)


def duplicate_character(user: User, character_id: UUID) -> CharacterView:
    with writing_character(user, character_id) as (write, original):
        kept = ("owner_id", "npc", "hidden", "open", "place", "sheet", "portrait", "gm_notes")
        copy = Character(
            campaign=write.campaign,
            name=f"{original.name[: limits.NAME - 7]} (copy)",
            **{name: getattr(original, name) for name in kept},
        )
        copy_embeds(original, copy)
        return _introduced(write, _join(write, copy))


def _join(write: CampaignWrite, character: Character) -> Character:
    write.add(character)
    record_news(write, character, f"{character.name} joins the story.")
    return character


def _introduced(write: CampaignWrite, character: Character) -> CharacterView:
    write.log("character", undoer=Undoer.ACTOR, title=f"Making {character.name}")
    return project_character(write.viewer, character)


def edit_character(
    user: User,
    character_id: UUID,
    patch: CharacterPatch,
    origins: Mapping[Path, Origin] | None = None,
) -> CharacterView:
    """A text with an origin is merged with the stored one, and any other replaces it."""
    with writing_character(user, character_id) as (write, character):
        given = patch.model_fields_set
        for field in given.intersection(GM_FIELDS):
            write.viewer.require_gm(f"set “{field}”")
        if origins:
            sheet = character.read_sheet(write.campaign).stored()
            stored = {"sheet": sheet, "gm_notes": character.gm_notes}
            typed = patch.model_dump(mode="json", exclude_unset=True)
            patch = parse(CharacterPatch, merge_texts(typed, stored, origins))
        if "name" in given and patch.name != character.name:
            text = f"{character.name} is now called {patch.name}."
            known = not character.hidden or character.player_id is not None
            for remember in registry.after_renaming:
                remember(write, character.id, character.name, patch.name or "", known)
            write.change(character, name=patch.name)
            # Nobody learns the name that a character had while it was hidden.
            named = character.hidden or patch.hidden
            record_news(write, character, text, private=named)
        _set_gm_fields(write, character, patch)
        if "portrait" in given and patch.portrait != character.portrait:
            require_seen(write.viewer, patch.portrait, "portrait")
            write.change(character, portrait=patch.portrait)
            what = "has a new portrait" if patch.portrait else "has no portrait now"
            record_news(write, character, f"{character.name} {what}.")
        if patch.sheet:
            edit_sheet(write, character, patch.sheet)
        if write.changes:
            fight_followed = sync_runs_of(write, character)
            undoer = Undoer.GM if fight_followed else Undoer.ACTOR
            write.log("sheet", undoer=undoer, title=f"Editing {character.name}")
        return project_character(write.viewer, character)


def edit_sheet(write: CampaignWrite, character: Character, patch: Json) -> None:
    system = write.campaign.system
    before = character.read_sheet(write.campaign)
    revised = system.revise(before, before.respelt(patch))
    _check_gms_fields(write, before, revised)
    embed(write.viewer, character.id, revised.notes, before=before.notes, field="sheet.notes")
    save_sheet(write, character, revised)
    if character.read_sheet(write.campaign) != before:
        # Tapping in a whole sheet makes one card in the log, not forty.
        card = f"{character.id.hex}-{write.viewer.user.id.hex}-{int(time.time()) // CARD_SECONDS}"
        write.say(*edit_lines(character, before, revised, system.shared, card))


def add_skills(
    user: User, character_id: UUID, names: Iterable[str], patch: CharacterPatch
) -> CharacterView:
    """`patch` gives them their first dots, so it must not fall on one that has some."""
    new = set(map(folded, names))
    with writing_character(user, character_id) as (write, character):
        system = write.campaign.system
        for known, rating in system.traits(character.read_sheet(write.campaign)).items():
            if rating and folded(known) in new:
                who = (
                    "You already have"
                    if character.player_id == user.id
                    else f"{character} already has"
                )
                raise BadInput(f"{who} it: {known} {rating}.", field="name")
        return edit_character(user, character_id, patch)


def rename_skill(user: User, character_id: UUID, renaming: SkillRenaming) -> CharacterView:
    """Its attacks, saved rolls, specialities and modifiers follow it."""
    with writing_character(user, character_id) as (write, character):
        before = character.read_sheet(write.campaign)
        old, revised = with_skill_renamed(before, renaming.skill, renaming.name)
        if revised != before:
            save_sheet(write, character, revised)
            text = f"{character.name}: {old} is now called {renaming.name}"
            record_lines(write, [Line(text, about=str(character.id), vague="")], [character])
            write.log("sheet", undoer=Undoer.ACTOR, title=f"Editing {character.name}")
        return project_character(write.viewer, character)


def _check_gms_fields(write: CampaignWrite, before: Sheet, after: Sheet) -> None:
    for field in write.campaign.system.gms_fields:
        if getattr(before, field) != getattr(after, field):
            write.viewer.require_gm(f"set “{field}”")


def _set_gm_fields(write: CampaignWrite, character: Character, patch: CharacterPatch) -> None:
    """The fields that are the GM's alone."""
    given, name = patch.model_fields_set, character.name
    flags = {
        flag: getattr(patch, flag)
        for flag in ("npc", "hidden", "open")
        if flag in given and getattr(patch, flag) != getattr(character, flag)
    }
    if flags and character.place == Place.BESTIARY:
        raise NotNow("A stat block stays in the bestiary. Add foes from it to a fight instead.")
    write.change(character, **flags)
    if flags.get("hidden") is False:
        number_in_its_fights(write, character)
        name = character.name
    wording = {
        "npc": ("a player character", "an NPC"),
        "hidden": ("revealed", "hidden from the players"),
        "open": ("closed to the players", "open to the players"),
    }
    for flag, value in flags.items():
        if flag == "hidden" and not value:
            record_news(write, character, f"{name} appears.")
        else:
            _note(write, character, f"{name} is now {wording[flag][value]}.")
    if "owner" in given and patch.owner != character.owner_id:
        owner = _owner_name(write, patch.owner)
        write.change(character, owner_id=patch.owner, offered=False)
        _note(write, character, f"{name} is now played by {owner}.")
    if "gm_notes" in given and (patch.gm_notes or "") != character.gm_notes:
        write.change(character, gm_notes=patch.gm_notes or "")
        _note(write, character, f"{name}: edited the GM's notes", card=f"gm-{character.id.hex}")


def pass_to_the_gm(write: CampaignWrite, user_id: UUID) -> None:
    """The characters of someone who is no longer at the table."""
    for character in write.campaign.characters.filter(owner=user_id).order_by("created"):
        write.change(character, owner_id=None, offered=False)
        if not character.deleted:
            _note(write, character, f"{character.name} is now played by the GM.")


def _owner_name(write: CampaignWrite, user_id: UUID | None) -> str:
    if user_id is None:
        return "the GM"
    member = write.campaign.playing().filter(user=user_id).first()
    if member is None:
        raise BadInput("Only a player or a GM of this campaign can own it.", field="owner")
    return member.user.name


def delete_character(user: User, character_id: UUID) -> None:
    with writing_character(user, character_id) as (write, character):
        write.change(character, deleted=True)
        record_news(write, character, f"{character.name} leaves the story.")
        undoer = Undoer.GM if sync_runs_of(write, character) else Undoer.ACTOR
        write.log("character", undoer=undoer, title=f"Deleting {character.name}")


def restore_character(user: User, character_id: UUID) -> CharacterView:
    """The way back once a fight has moved on, and the deletion can no longer be undone."""
    with campaign_write(user, campaign_of(Character, character_id)) as write:
        gone = write.campaign.characters.filter(id=character_id, deleted=True).first()
        character = found(gone if write.viewer.gm else None)
        write.change(character, deleted=False)
        record_news(write, character, f"{character.name} returns to the story.")
        write.log("character", title=f"Restoring {character.name}")
        return project_character(write.viewer, character)


def _note(write: CampaignWrite, character: Character, text: str, card: str = "") -> None:
    write.say(to_gms(text).but(about=(character.id,), card=card))
