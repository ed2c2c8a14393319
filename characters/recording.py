"""Puts what the rules say happened into a write: sheets, rolls, and each line's audience."""

from collections.abc import Iterable, Sequence
from uuid import UUID, uuid4, uuid5

from campaigns.log.redaction import redacted_among
from campaigns.log.writing import CampaignWrite
from characters.models import ROLL_FIELDS, Character, ProcedureRun, Roll, Visibility
from rules.sheets.actions import Line, has_real_dice
from rules.sheets.sheet import Sheet
from rules.values.model import Model
from rules.values.refusals import BadInput, NotAllowed
from rules.visibility import LogLine, addressed, keeps_its_numbers, kept


def check_real_dice(write: CampaignWrite, request: Model) -> None:
    if has_real_dice(request) and not write.viewer.types_dice:
        raise NotAllowed("At this table only the GM types real dice.", field="faces")


def check_visibility(write: CampaignWrite, visibility: str, request: Model) -> None:
    if visibility == Visibility.SECRET:
        write.viewer.require_gm("make a secret roll")
    if visibility == Visibility.BLIND and has_real_dice(request) and not write.viewer.gm:
        raise BadInput("A blind roll can't use dice that you have seen.", field="faces")


def save_sheet(write: CampaignWrite, character: Character, sheet: Sheet) -> None:
    system, house = write.campaign.system, write.campaign.house
    before = character.read_sheet(write.campaign)
    if sheet == before:
        return
    forfeit = system.status(sheet, house).forfeit
    changes_hands = forfeit != system.status(before, house).forfeit
    npc = (forfeit or character.owner_id is None) if changes_hands else character.npc
    # With an older sheet's defaults spelled out, only what differs counts as changed.
    character.sheet = before.stored()
    write.change(character, sheet=sheet.stored(), npc=npc)


def roll_id(campaign_id: UUID, key: str) -> UUID:
    return uuid5(campaign_id, key) if key else uuid4()


def record_lines(
    write: CampaignWrite,
    lines: Sequence[Line],
    characters: Iterable[Character],
    run: ProcedureRun | None = None,
    visibility: str = Visibility.PUBLIC,
    *,
    whole_move: bool = False,
) -> None:
    """`visibility` is what was asked for the rolls among them, and holds for all that they tell.

    A `whole_move` on a redacted card is redacted with it. Other lines on one are the GMs' for good.
    """
    cast = {str(character.id): character for character in characters}
    keyed = [
        roll_id(write.campaign.id, line.roll_key) for line in lines if _may_be_stored(write, line)
    ]
    known = Roll.objects.select_related("event").only(*ROLL_FIELDS).in_bulk(keyed)
    redacted = {roll.key for roll in known.values() if roll.redacted}
    redacted_cards = {line.card for line in lines if line.card and line.roll_key in redacted}
    sums_up = run and any(line.sums_up_rolls for line in lines)
    tainted = sums_up and Roll.objects.filter(run=run, undone=False, event__redacted=True).exists()
    redacted_cards |= redacted_among(write, {line.card for line in lines} if run else ())
    if write.redacted or (whole_move and redacted_cards):
        write.redacted, redacted_cards, tainted = True, set(), False
    made: dict[UUID, Roll] = {}
    for line in lines:
        # After a blind roll, any word of what came of it would tell the result.
        tells = visibility == Visibility.BLIND and made and not line.roll
        hushed = line.card in redacted_cards or (tainted and line.sums_up_rolls)
        asked = Visibility.SECRET if tells or hushed else visibility
        log_line, seen = kept(addressed(line, cast), asked)
        if line.roll:
            key = roll_id(write.campaign.id, line.roll_key)
            if key in known:
                write.change(known[key], result=line.roll.stored())
            else:
                made[key] = new_roll(write, line, log_line, cast.get(line.about or ""), key, seen)
                made[key].run = run
            log_line = log_line.but(attached=("rolls", key))
        write.say(log_line)
    if made:
        write.add(*made.values())


def record_news(
    write: CampaignWrite, character: Character, text: str, *, private: bool = False
) -> None:
    """One line about a character, for those who may see it."""
    record_lines(write, [Line(text, about=str(character.id), private=private)], [character])


def new_roll(
    write: CampaignWrite,
    line: Line,
    log_line: LogLine,
    character: Character | None,
    key: UUID,
    visibility: str,
) -> Roll:
    assert line.roll
    return Roll(
        id=key,
        campaign=write.campaign,
        event_id=write.id,
        character=character,
        result=line.roll.stored(),
        key=line.roll_key,
        visibility=visibility,
        player_id=next(iter(log_line.readers), None),
        closed=bool(character and keeps_its_numbers(character)),
        hidden_difficulty=line.hidden_difficulty,
    )


def _may_be_stored(write: CampaignWrite, line: Line) -> bool:
    """A key that is made from this write's token is new, unless the write has just used it."""
    fresh = write.id.hex in line.roll_key
    return (
        roll_id(write.campaign.id, line.roll_key) in write.touched if fresh else bool(line.roll_key)
    )
