"""Talk at the table."""

from typing import Annotated
from uuid import UUID

from pydantic import Field, StringConstraints

from accounts.models import User
from campaigns import registry
from campaigns.access.viewers import Viewer
from campaigns.embeds import embed
from campaigns.log.reading import EventView, project_event
from campaigns.log.writing import campaign_write
from campaigns.models import Undoer
from rules.values import limits
from rules.values.folding import named
from rules.values.model import Json, Model, Name
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import Sight, Source, sight, table_sight, to_all, to_gms


class Message(Model):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.TEXT)
    ]
    whisper_to: UUID | None = Field(None, description="A member's user id. GMs read every whisper.")
    character: UUID | None = Field(None, description="Who says it: one that the caller plays.")
    speaker: Name | None = Field(
        None, description="For GMs: an NPC's name or a passing one. All who hear it read it."
    )
    inline_rolls: bool = Field(
        False, description="Roll each `[[2d6]]` or `[[/r dex + melee]]` in it, as a page does."
    )


def say(user: User, campaign_id: UUID, message: Message, terms: Json | None = None) -> EventView:
    """`terms` are those of a typed roll, for the rolls in it."""
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_player("talk at the table")
        embed(write.viewer, write.id, message.text)
        speaker, about = _speaker(write.viewer, message)
        lead = f"{speaker}: " if speaker else ""
        hearers, member = None, None
        if message.whisper_to:
            member = write.campaign.current_members().filter(user=message.whisper_to).first()
            if member is None:
                raise BadInput("Nobody at this table has that id.", field="whisper_to")
            hearers = (user.id, member.user_id)
        text = message.text
        if message.inline_rolls:
            source = Source().on_post(redacted=False, readers=hearers)
            text = registry.typed_rolls[0].inline(write, text, terms or {}, source)
        if member is None:
            line = to_all(lead + text)
        else:
            line = to_gms(f"{lead}To {member.user.name}: {text}", user.id, member.user_id)
        # Its rolls follow it on one card, and can be undone as any roll can.
        rolls, card = write.lines, write.lines[0].card if write.lines else ""
        said = line.but(speaker=speaker, about=about, card=card)
        write.lines = [said, *(each.but(card=card) for each in rolls)]
        undoer, title = (Undoer.GM, "Talk with a roll") if rolls else (Undoer.NOBODY, "")
        event = write.log("whisper" if member else "chat", undoer=undoer, title=title)
        return project_event(write.viewer, event)


def speakers_for(viewer: Viewer) -> list[registry.Speaker]:
    return [each for seen in registry.speakers for each in seen(viewer)]


def refuse_hidden_name(viewer: Viewer, name: str) -> None:
    """A name stays in its box, so a whisper's could slip into what the whole table reads."""
    hidden = {each.name: each for each in speakers_for(viewer) if not table_sight(each)}
    if character := named(name, hidden):
        raise NotNow(
            f"{character.name} is hidden, and the whole table would read that name. "
            "Reveal them, or use another name.",
            field="speaker",
        )


def _speaker(viewer: Viewer, message: Message) -> tuple[str, tuple[UUID, ...]]:
    """A name, and the character that goes with it. A hidden one lends only its name."""
    if message.speaker and message.character:
        raise BadInput("Give a character or a passing name, not both.", field="speaker")
    if message.speaker:
        viewer.require_gm("talk under another name")
        npcs = {each.name: each for each in speakers_for(viewer) if each.npc and table_sight(each)}
        npc = named(message.speaker, npcs)
        if not (npc or message.whisper_to):
            refuse_hidden_name(viewer, message.speaker)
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
