"""Puts what the rules say happened into a write: sheets, rolls, and each line's audience."""

from collections.abc import Iterable, Sequence
from uuid import UUID, uuid4, uuid5

from campaigns.log.writing import CampaignWrite
from characters.models import Character, ProcedureRun, Roll, Visibility
from rules.sheets.actions import Line, has_real_dice
from rules.sheets.sheet import Sheet
from rules.values.model import Model
from rules.values.refusals import NotAllowed
from rules.visibility import LogLine, addressed, keeps_its_numbers


def check_real_dice(write: CampaignWrite, request: Model) -> None:
    if has_real_dice(request) and not write.viewer.types_dice:
        raise NotAllowed("At this table only the GM types real dice.", field="faces")


def save_sheet(write: CampaignWrite, character: Character, sheet: Sheet) -> None:
    system, house = write.campaign.system, write.campaign.house
    before = system.sheet.model_validate(character.sheet)
    if sheet == before:
        return
    forfeit = system.status(sheet, house).forfeit
    changes_hands = forfeit != system.status(before, house).forfeit
    npc = (forfeit or character.owner_id is None) if changes_hands else character.npc
    write.change(character, sheet=sheet.stored(), npc=npc)


def roll_id(campaign_id: UUID, key: str) -> UUID:
    return uuid5(campaign_id, key) if key else uuid4()


def record_lines(
    write: CampaignWrite,
    lines: Sequence[Line],
    characters: Iterable[Character],
    run: ProcedureRun | None = None,
) -> None:
    cast = {str(character.id): character for character in characters}
    keyed = [roll_id(write.campaign.id, line.roll_key) for line in lines if line.roll_key]
    known = Roll.objects.in_bulk(keyed)
    made: dict[UUID, Roll] = {}
    for line in lines:
        log_line = addressed(line, cast)
        if line.roll:
            key = roll_id(write.campaign.id, line.roll_key)
            if key in known:
                write.change(known[key], result=line.roll.stored())
            else:
                made[key] = new_roll(write, line, log_line, cast.get(line.about or ""), key, run)
            log_line = log_line.but(attached=("rolls", key))
        write.say(log_line)
    if made:
        write.add(*made.values())


def new_roll(
    write: CampaignWrite,
    line: Line,
    log_line: LogLine,
    character: Character | None,
    key: UUID,
    run: ProcedureRun | None = None,
) -> Roll:
    assert line.roll
    return Roll(
        id=key,
        campaign=write.campaign,
        event_id=write.id,
        character=character,
        result=line.roll.stored(),
        run=run,
        key=line.roll_key,
        visibility=Visibility.GM if log_line.public is None else Visibility.PUBLIC,
        player_id=next(iter(log_line.readers), None),
        closed=bool(character and keeps_its_numbers(character)),
        hidden_difficulty=line.hidden_difficulty,
    )
