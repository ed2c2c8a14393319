"""Talk at the table."""

from typing import Annotated
from uuid import UUID

from pydantic import Field, StringConstraints

from accounts.models import User
from campaigns.embeds import embed
from campaigns.log.reading import EventView, project_events
from campaigns.log.writing import campaign_write
from campaigns.models import Undoer
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput
from rules.visibility import to_all, to_gms


class Message(Model):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.TEXT)
    ]
    whisper_to: UUID | None = Field(None, description="A member's user id. GMs read every whisper.")


def say(user: User, campaign_id: UUID, message: Message) -> EventView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_player("talk at the table")
        embed(write.viewer, write.id, message.text)
        if message.whisper_to is None:
            write.say(to_all(message.text))
        else:
            member = write.campaign.current_members().filter(user=message.whisper_to).first()
            if member is None:
                raise BadInput("Nobody at this table has that id.", field="whisper_to")
            write.say(to_gms(f"To {member.user.name}: {message.text}", user.id, member.user_id))
        event = write.log("whisper" if message.whisper_to else "chat", undoer=Undoer.NOBODY)
        return project_events(write.viewer, [event])[0]
