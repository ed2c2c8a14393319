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
from characters.rolls.services import (
    NO_SHEET,
    RequestedRoll,
    check_dice,
    log_roll,
    make_roll,
    needs_a_sheet,
    record_roll,
)
from characters.selectors import controlled_by, roller_in
from rules.dice.notation.habits import read_typed
from rules.dice.notation.inline import inline_rolls, with_results
from rules.dice.notation.plain import roll_plain
from rules.dice.notation.syntax import Misread
from rules.dice.rolls import Preview, RollRequest
from rules.dice.throwing import Faces
from rules.systems.typed_rolls import LONGEST, PlainReading, SystemReading, understand
from rules.values.model import Json, Model
from rules.values.refusals import BadInput
from rules.visibility import Source, narrowest
from web.bodies import parse_form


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
    sheet = character.read_sheet(viewer.campaign) if character else None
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
    if character is None and needs_a_sheet(reading.request):
        preview = preview.but(warning=NO_SHEET)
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


def _from_a_box(viewer: Viewer, text: str, terms: Json) -> TypedRoll:
    """Unless it says who rolls, a player who has one character rolls for it."""
    if len(text) > LONGEST:
        raise BadInput(f"A typed roll holds at most {LONGEST} characters.", field="text")
    if "character" not in terms and not viewer.gm and len(own := controlled_by(viewer)) == 1:
        terms = terms | {"character": str(own[0].id)}
    return parse_form(TypedRoll, terms | {"text": text, "await_verdict": True})


def roll_from_a_box(user: User, campaign_id: UUID, text: str, terms: Json) -> RollView:
    with campaign_write(user, campaign_id) as write:
        typed = _from_a_box(write.viewer, text, terms)
        return log_roll(write, make_typed_roll(write, typed, Source()))


def roll_inline(write: CampaignWrite, text: str, terms: Json, source: Source) -> str:
    """Make the rolls in a text, and give it with what its readers may know of each."""
    found, results = inline_rolls(text), []
    if len(found) > 1 and terms.get("faces"):
        raise BadInput("Real dice go with one roll at a time.", field="faces")
    for each in found:
        try:
            typed = _from_a_box(write.viewer, each.typed, terms)
            results.append(_in_a_text(make_typed_roll(write, typed, source), typed, source))
        except Misread as fault:
            raise BadInput(f"In [[{each.typed}]]: {fault.message}", field="text") from None
    return with_results(text, found, results)


def _in_a_text(roll: Roll, typed: TypedRoll, source: Source) -> str:
    """A result that Luck or the GM could still change is left to its card."""
    asked = narrowest(typed.visibility, read_typed(typed.text)[0].visibility)
    if asked != Visibility.PUBLIC or roll.visibility != source.visibility or roll.closed:
        return "…"
    rolled = roll.rolled
    if rolled.question:
        return f"`{rolled.label.replace('`', '')}`"
    return f"**{rolled.verdict.removeprefix('Total ')}**"
