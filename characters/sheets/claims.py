"""The GM offers a character, and the first player to claim it plays it."""

from collections.abc import Sequence
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Change, Role, Tracked, Undoer
from characters.models import Character, Place
from characters.procedures.driver import sync_runs_of
from characters.recording import record_news, save_sheet
from characters.selectors import CharacterView, character_in, project_character
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import NotNow
from rules.visibility import to_gms


class CharacterOffer(Model):
    with_notes: bool = Field(
        False, description="Its next player gets the sheet's notes. If not, they move to the GM's."
    )


def offerable(viewer: Viewer, character: Character) -> bool:
    """Whether its sheet has the button."""
    free = character.player_id in (None, viewer.user.id) and not character.on_offer
    return viewer.gm and free and character.place == Place.CAST


def offer(user: User, character_id: UUID, terms: CharacterOffer) -> CharacterView:
    """An NPC stays one until it is claimed, and a hidden one can't be until it is revealed."""
    with campaign_write(user, campaign_of(Character, character_id)) as write:
        character = character_in(write.viewer, character_id)
        write.viewer.require_gm("offer a character")
        _check_free(write, character)
        if not character.on_offer:
            write.change(character, offered=True, owner_id=None)
            record_news(
                write, character, f"{character} is on offer: a player can claim this character."
            )
        if not terms.with_notes:
            _move_notes(write, character)
        if write.changes:
            write.log("character", title=f"Offering {character}")
        return project_character(write.viewer, character)


def withdraw(user: User, character_id: UUID) -> None:
    with campaign_write(user, campaign_of(Character, character_id)) as write:
        character = character_in(write.viewer, character_id)
        write.viewer.require_gm("withdraw an offer")
        if character.on_offer:
            write.change(character, offered=False)
            record_news(write, character, f"{character} is no longer on offer.")
            write.log("character", title=f"Withdrawing {character}")
        elif player := _player_of(write, character):
            raise NotNow(f"{player} plays {character} now. Change “Played by” to take it back.")


def claim(user: User, character_id: UUID) -> CharacterView:
    """The campaign's lock decides between two at once."""
    with campaign_write(user, campaign_of(Character, character_id)) as write:
        viewer = write.viewer
        character = character_in(viewer, character_id)
        viewer.require_player("claim a character")
        if character.player_id == user.id:
            return project_character(viewer, character)
        if not character.on_offer:
            raise NotNow(f"{character} is not on offer. Someone else may have been quicker.")
        if character.hidden:
            raise NotNow(f"{character} is hidden. Reveal it first.")
        write.change(character, offered=False, owner_id=user.id, npc=False, open=False)
        record_news(write, character, f"{character} is now played by {user.name}.")
        undoer = Undoer.GM if sync_runs_of(write, character) else Undoer.ACTOR
        write.log("character", undoer=undoer, title=f"Claiming {character}")
        return project_character(viewer, character)


def _player_of(write: CampaignWrite, character: Character) -> str:
    """The name of its player, unless that is a GM."""
    players = write.campaign.current_members().exclude(role=Role.GM)
    member = players.filter(user=character.player_id).first()
    return member.user.name if member else ""


def _check_free(write: CampaignWrite, character: Character) -> None:
    if character.place != Place.CAST:
        raise NotNow("Only a character on the Characters tab can be offered.")
    if player := _player_of(write, character):
        raise NotNow(f"{player} plays {character}. Set “Played by” to the GM first.")


def _move_notes(write: CampaignWrite, character: Character) -> None:
    sheet = character.read_sheet(write.campaign)
    if not sheet.notes:
        return
    joined = "\n\n".join(filter(None, (character.gm_notes, sheet.notes)))
    if len(joined) > limits.TEXT:
        raise NotNow(
            f"Its notes and the GM's would be over {limits.TEXT:,} characters together. "
            "Shorten either, or offer it with its notes."
        )
    write.change(character, gm_notes=joined)
    save_sheet(write, character, sheet.but(notes=""))
    write.say(to_gms(f"{character}: moved the notes to the GM's notes").but(about=(character.id,)))


def keep_notes_private(write: CampaignWrite, rows: Sequence[Tracked]) -> None:
    """An undo must not put on offer what a player has written since the character was theirs."""
    for row in rows:
        if not (isinstance(row, Character) and row.on_offer and write.before(row).owner_id):
            continue
        if _notes_written_since_offer(row):
            raise NotNow(
                f"Notes have been written on {row} since, and its next player would read them. "
                "Undo those first, or the GM can take it back with “Played by”."
            )


def _notes_written_since_offer(character: Character) -> bool:
    """By anyone but the GM who offered it."""
    standing = Change.objects.filter(row=character.id, event__undone=False, event__undoes=None)
    writers = set()
    for path, actor in standing.order_by("-id").values_list("path", "event__actor"):
        if path == ["sheet", "notes"]:
            writers.add(actor)
        elif path == ["offered"]:
            writers.discard(actor)
            break
    return bool(writers)
