"""A roll typed as text, by a character or by someone at the table."""

from dataclasses import replace
from typing import Annotated
from uuid import UUID

from pydantic import Field, StringConstraints

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character, Roll, Visibility
from characters.rolls.selectors import RollView
from characters.rolls.services import RequestedRoll, check_dice, log_roll, make_roll, record_roll
from characters.selectors import controlled_by, roller_in
from rules.dice.notation.plain import roll_plain
from rules.dice.rolls import Preview, RollRequest
from rules.dice.throwing import Faces
from rules.systems.typed_rolls import LONGEST, PlainReading, SystemReading, understand
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput
from rules.visibility import Source, narrowest


class TypedRoll(Model):
    text: Annotated[str, StringConstraints(max_length=LONGEST)] = Field(
        examples=["dex + melee 7", "5d10>6f1", "2d6+1"]
    )
    character: UUID | None = Field(None, description="Whose traits and points it uses.")
    faces: Faces | None = Field(None, title="Real dice")
    visibility: Visibility = Visibility.PUBLIC
    hidden_difficulty: bool = Field(False, description="For the GM.")
    await_verdict: bool = Field(
        False, description="In the Unknown: if it sets no need, the GM judges it afterwards."
    )


class TypedReading(Model):
    sentence: str = Field(description="What would be rolled, in words.")
    request: Json | None = Field(description="Its roll fields. Null if it is no system's roll.")
    preview: Preview | None
    visibility: Visibility = Field(
        Visibility.PUBLIC, description="What a command such as `/gmroll` asks for."
    )


def _read(
    viewer: Viewer, character: Character | None, typed: TypedRoll
) -> SystemReading | PlainReading:
    system = viewer.campaign.system
    sheet = character.in_play(viewer.campaign).sheet if character else None
    given = system.left_to_the_gm if typed.await_verdict else {}
    return understand(typed.text, system, sheet, viewer.campaign.house, given)


def understand_roll(viewer: Viewer, typed: TypedRoll) -> TypedReading:
    character = roller_in(viewer, typed.character)
    reading = _read(viewer, character, typed)
    said = TypedReading(
        sentence=reading.sentence,
        request=None,
        preview=None,
        visibility=Visibility(reading.visibility),
    )
    if isinstance(reading, PlainReading):
        return said
    fields = reading.request.model_dump(mode="json", exclude_unset=True)
    preview = reading.preview if character else reading.preview.but(buys=())
    return said.but(request=fields, preview=preview)


def make_typed_roll(write: CampaignWrite, typed: TypedRoll, source: Source) -> Roll:
    """Authorise, roll and pay. The caller logs the move."""
    character = roller_in(write.viewer, typed.character)
    if typed.hidden_difficulty:
        write.viewer.require_gm("hide a difficulty")
    reading = _read(write.viewer, character, typed)
    visibility = Visibility(narrowest(typed.visibility, reading.visibility))
    if isinstance(reading, SystemReading):
        request = reading.request.but(faces=typed.faces)
        asked = RequestedRoll(request, visibility, typed.hidden_difficulty, source=source)
        return make_roll(write, character, asked)
    if typed.hidden_difficulty:
        raise BadInput("This roll has no difficulty to hide.", field="hidden_difficulty")
    source = replace(source, hidden_difficulty=False)
    request = RollRequest(faces=typed.faces)
    asked = RequestedRoll(request, visibility, repeatable=False, source=source)
    check_dice(write, asked)
    rolled = roll_plain(reading.plain, reading.label, write.dice, typed.faces)
    return record_roll(write, character, rolled, asked)


def roll_typed(user: User, campaign_id: UUID, typed: TypedRoll) -> RollView:
    with campaign_write(user, campaign_id) as write:
        return log_roll(write, make_typed_roll(write, typed, Source()))


def roll_by_command(user: User, campaign_id: UUID, text: str, visibility: str) -> RollView:
    """A player who has one character rolls for it. Anyone else rolls as themselves."""
    with campaign_write(user, campaign_id) as write:
        viewer = write.viewer
        own = [] if viewer.gm else controlled_by(viewer)
        character = own[0] if len(own) == 1 else None
        typed = parse(TypedRoll, {"text": text, "visibility": visibility, "await_verdict": True})
        typed = typed.but(character=character.id if character else None)
        return log_roll(write, make_typed_roll(write, typed, Source()))
