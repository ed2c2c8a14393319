"""Talk at the table."""

from typing import Annotated
from uuid import UUID

from pydantic import Field, StringConstraints

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer
from campaigns.embeds import embed
from campaigns.log.reading import EventView, project_events
from campaigns.log.writing import campaign_write
from campaigns.models import Undoer
from rules.values import limits
from rules.values.folding import named
from rules.values.model import Model, Name
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import Sight, sight, table_sight, to_all, to_gms


class Message(Model):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.TEXT)
    ]
    whisper_to: UUID | None = Field(None, description="A member's user id. GMs read every whisper.")
    character: UUID | None = Field(None, description="Who says it: one that the caller plays.")
    speaker: Name | None = Field(
        None, description="For GMs: an NPC's name or a passing one. All who hear it read it."
    )


def say(user: User, campaign_id: UUID, message: Message) -> EventView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_player("talk at the table")
        embed(write.viewer, write.id, message.text)
        speaker, about = _speaker(write.viewer, message)
        lead = f"{speaker}: " if speaker else ""
        if message.whisper_to is None:
            line = to_all(lead + message.text)
        else:
            member = write.campaign.current_members().filter(user=message.whisper_to).first()
            if member is None:
                raise BadInput("Nobody at this table has that id.", field="whisper_to")
            line = to_gms(f"{lead}To {member.user.name}: {message.text}", user.id, member.user_id)
        write.say(line.but(speaker=speaker, about=about))
        event = write.log("whisper" if message.whisper_to else "chat", undoer=Undoer.NOBODY)
        return project_events(write.viewer, [event])[0]


def speakers_for(viewer: Viewer) -> list[registry.Speaker]:
    return [each for seen in registry.speakers for each in seen(viewer)]


def _speaker(viewer: Viewer, message: Message) -> tuple[str, tuple[UUID, ...]]:
    """A name, and the character that goes with it. A hidden one lends no more than its name."""
    if message.speaker and message.character:
        raise BadInput("Give a character or a passing name, not both.", field="speaker")
    if message.speaker:
        viewer.require_gm("talk under another name")
        npcs = {each.name: each for each in speakers_for(viewer) if each.npc and table_sight(each)}
        npc = named(message.speaker, npcs)
        return (npc.name, (npc.id,)) if npc else (" ".join(message.speaker.split()), ())
    if message.character is None:
        return "", ()
    character = next((x for x in speakers_for(viewer) if x.id == message.character), None)
    if character is None:
        raise BadInput("No character of this campaign has that id.", field="character")
    if sight(viewer, character) < Sight.OWN:
        raise NotAllowed(f"{character.name} is not yours to play.")
    if not table_sight(character):
        raise NotNow(f"{character.name} is hidden. Reveal them, or use a passing name.")
    return character.name, (character.id,)
