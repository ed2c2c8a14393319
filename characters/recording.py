"""Puts what the rules say happened into a move: sheets, rolls, and each line's audience."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID, uuid4, uuid5

from campaigns.access.audience import LogLine, Sight, table_sight
from campaigns.log.writing import CampaignWrite
from characters.models import Character, ProcedureRun, Roll, Visibility
from rules.sheets.actions import Line, has_real_dice
from rules.sheets.sheet import Sheet
from rules.values.model import Model
from rules.values.refusals import NotAllowed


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
    # A sheet may change for all to see through a roll that they don't.
    seen = table_sight(character)
    if seen == Sight.SUMMARY:
        write.refreshes_players |= (
            system.status(sheet, house).condition != system.status(before, house).condition
        )
    elif seen:
        write.refreshes_players |= any(
            getattr(sheet, name) != getattr(before, name) for name in system.shared
        )
    write.refreshes_players |= changes_hands and not character.hidden


def roll_id(campaign_id: UUID, key: str) -> UUID:
    return uuid5(campaign_id, key) if key else uuid4()


def addressed(line: Line, cast: Mapping[str, Character]) -> LogLine:
    named = [cast[each] for each in (line.about, *line.naming) if each and each in cast]
    subject = cast.get(line.about or "")
    hidden = [each for each in named if table_sight(each) == Sight.NOTHING]
    player = subject.player_id if subject else None
    if line.gm_only or any(each.player_id != player for each in hidden):
        player = None
    public: str | None = line.text
    if line.gm_only or line.private or hidden:
        public = None
    elif subject and line.vague is not None and table_sight(subject) == Sight.SUMMARY:
        public = line.vague or None
    return LogLine(
        text=line.text,
        public=public,
        readers=(player,) if player else (),
        about=tuple(each.id for each in named),
        tone=line.tone,
        card=line.card,
    )


def record_lines(
    write: CampaignWrite,
    lines: Sequence[Line],
    characters: Iterable[Character],
    stored: ProcedureRun | None = None,
) -> None:
    cast = {str(character.id): character for character in characters}
    keyed = [roll_id(write.campaign.id, line.roll_key) for line in lines if line.roll_key]
    known = Roll.objects.in_bulk(keyed)
    made: dict[UUID, Roll] = {}
    for line in lines:
        told = addressed(line, cast)
        if line.roll:
            key = roll_id(write.campaign.id, line.roll_key)
            if key in known:
                write.change(known[key], result=line.roll.stored())
            else:
                made[key] = new_roll(write, line, told, cast.get(line.about or ""), key, stored)
            told = told.but(attached=("rolls", key))
        write.say(told)
    if made:
        write.add(*made.values())


def new_roll(
    write: CampaignWrite,
    line: Line,
    told: LogLine,
    character: Character | None,
    key: UUID,
    stored: ProcedureRun | None = None,
) -> Roll:
    assert line.roll
    return Roll(
        id=key,
        campaign=write.campaign,
        event_id=write.id,
        character=character,
        result=line.roll.stored(),
        run=stored,
        key=line.roll_key,
        visibility=Visibility.GM if told.public is None else Visibility.PUBLIC,
        player_id=next(iter(told.readers), None),
        closed=bool(character and character.npc and not character.open),
        hidden_difficulty=line.hidden_difficulty,
    )
