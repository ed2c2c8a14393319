"""Making a roll, changing it afterwards, and revealing it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Annotated, cast
from uuid import UUID, uuid4

from django.db.models import Q, QuerySet
from pydantic import BaseModel, Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character, Roll, RunKind, Visibility
from characters.procedures import driver
from characters.procedures.calls import call_in
from characters.procedures.loading import LoadedRun, load_runs
from characters.recording import check_real_dice, check_visibility, new_roll, save_sheet
from characters.rolls.history import card_of, resistances_to
from characters.rolls.selectors import (
    RollView,
    leaves_to_the_sheet,
    load_rolls,
    project_rolls,
    reveal_label,
    rolls_in,
)
from characters.selectors import require_control, writing_character
from rules.dice import rolls
from rules.procedures.calls import MadeRoll
from rules.sheets.actions import Line
from rules.systems.registry import AnySystem
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, NotFound, NotNow
from rules.visibility import LogLine, Sight, Source, addressed, kept, narrowest, table_sight
from web.api.shapes import with_fields

NO_SHEET = "Traits and points belong to a character. Roll as one, or from a sheet."


class Secrecy(Model):
    visibility: Visibility = Field(Visibility.PUBLIC, title="Who sees it")
    hidden_difficulty: bool | Annotated[int, Field(ge=0, le=100)] = Field(
        False,
        description="For the GM: true hides the roll's difficulty, and a number sets and hides it.",
    )


class Repeat(Model):
    visibility: Visibility | None = Field(None, description="Without it, that of the last roll.")
    hidden_difficulty: bool = Field(False, description="For the GM. One that was hidden stays so.")


@dataclass(frozen=True)
class RequestedRoll:
    request: rolls.RollRequest
    visibility: Visibility = Visibility.PUBLIC
    hidden_difficulty: bool = False
    repeatable: bool = True
    """Whether the request alone would make the same roll again."""
    source: Source = field(default_factory=Source)


def read_roll(viewer: Viewer, data: Json) -> RequestedRoll:
    """A roll form holds the system's fields, and who may see the result."""
    system, fields = viewer.campaign.system, dict(data)
    ours = {name: fields.pop(name) for name in Secrecy.model_fields if name in fields}
    secrecy = parse(Secrecy, {k: v for k, v in ours.items() if v is not None})
    hidden = secrecy.hidden_difficulty
    if hidden is not False:
        viewer.require_gm("hide a difficulty")
    if not isinstance(hidden, bool):
        fields[system.difficulty_field] = hidden
    request = parse(system.roll_request, fields)
    return RequestedRoll(request, secrecy.visibility, hidden is not False)


def roll_fields(system: AnySystem) -> type[BaseModel]:
    """All that `read_roll` takes."""
    return with_fields(system.roll_request, Secrecy)


def preview_roll(
    viewer: Viewer, character: Character | None, asked: RequestedRoll
) -> rolls.Preview:
    system = viewer.campaign.system
    if character:
        require_control(viewer, character)
    sheet = viewer.campaign.read_sheet(character.sheet if character else {})
    return system.priced_preview(sheet, asked.request, viewer.campaign.house)


def read_and_roll(
    user: User, character_id: UUID, read: Callable[[Viewer], RequestedRoll]
) -> RollView:
    """For a request whose fields depend on the system: it looks the campaign up only once."""
    with writing_character(user, character_id) as (write, character):
        return log_roll(write, make_roll(write, character, read(write.viewer)))


def roll_bare(user: User, campaign_id: UUID, asked: RequestedRoll) -> RollView:
    """A roll by someone at the table, with no character."""
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_player("roll")
        return log_roll(write, make_roll(write, None, asked))


def log_roll(write: CampaignWrite, roll: Roll) -> RollView:
    roll.event = write.log("roll", title=str(roll))
    return project_rolls(write.viewer, [roll])[0]


def check_dice(write: CampaignWrite, asked: RequestedRoll) -> None:
    check_real_dice(write, asked.request)
    check_visibility(write, asked.visibility, asked.request)
    if narrowest(asked.visibility, asked.source.visibility) != Visibility.BLIND:
        return
    # A field with an amendment's name orders it ahead, and what that cost would tell of the dice.
    for amendment in write.campaign.system.amendments:
        if getattr(asked.request, amendment.name, None):
            reason = f"{amendment.name.title()} can't be spent on a blind roll."
            raise BadInput(reason, field=amendment.name)


def needs_a_sheet(request: rolls.RollRequest) -> bool:
    return bool(request.traits) or request.repeated() != request.without_real_dice()


def make_roll(write: CampaignWrite, character: Character | None, asked: RequestedRoll) -> Roll:
    """Roll and pay for it. The caller has checked who plays the character, and logs the move."""
    system, request = write.campaign.system, asked.request
    check_dice(write, asked)
    if character is None and needs_a_sheet(request):
        raise BadInput(NO_SHEET, field="traits")
    sheet = character.read_sheet(write.campaign) if character else system.sheet()
    sheet, rolled = system.roll_and_pay(sheet, request, write.campaign.house, write.dice)
    roll = record_roll(write, character, rolled, asked)
    if character:
        save_sheet(write, character, sheet)
        driver.sync_runs_of(write, character)
    return roll


def record_roll(
    write: CampaignWrite,
    character: Character | None,
    rolled: rolls.RollResult,
    asked: RequestedRoll,
) -> Roll:
    key, who = uuid4(), str(character.id) if character else None
    name = character.name if character else write.viewer.user.name
    line = Line(
        f"{name} rolls {rolled.label}",
        about=who,
        roll=rolled,
        hidden_difficulty=asked.hidden_difficulty or asked.source.hidden_difficulty,
        card=key.hex,
    )
    log_line = addressed(line, {who: character} if who and character else {})
    if character is None:
        log_line = log_line.but(readers=(asked.source.roller or write.viewer.user.id,))
    log_line, visibility = kept(log_line, asked.visibility, asked.source)
    roll = new_roll(write, line, log_line, character, key, visibility)
    roll.request = asked.request.repeated().stored() if asked.repeatable else None
    write.add(roll)
    write.say(log_line.but(attached=("rolls", key)))
    return roll


def _own_rolls(viewer: Viewer, character: Character) -> QuerySet[Roll]:
    """Those from this sheet that the viewer made and still sees, the newest first."""
    made = character.rolls.filter(event__actor=viewer.user)
    if not viewer.gm:
        made = made.filter(event__redacted=False).exclude(visibility=Visibility.SECRET)
    return made.select_related("event").order_by("-at")


def _repeatable(viewer: Viewer) -> Q:
    return Q(request__isnull=False) & (Q() if viewer.gm else Q(hidden_difficulty=False))


def last_roll(viewer: Viewer, character: Character) -> Roll | None:
    """Their newest roll, if they can make it again. A bare “Again” must never mean an older one."""
    rolls = _own_rolls(viewer, character)
    return rolls.filter(_repeatable(viewer), id__in=rolls.values("id")[:1]).first()


def roll_again(user: User, character_id: UUID, chosen: Repeat) -> RollView:
    with writing_character(user, character_id) as (write, character):
        last = _own_rolls(write.viewer, character).filter(_repeatable(write.viewer)).first()
        if last is None:
            raise NotNow(f"You have made no roll for {character.name} yet.")
        hidden = last.hidden_difficulty or chosen.hidden_difficulty
        asked = read_roll(write.viewer, {**(last.request or {}), "hidden_difficulty": hidden})
        source = Source.of_roll(last)
        if chosen.visibility and chosen.visibility != source.visibility:
            asked = replace(asked, visibility=chosen.visibility)
        else:
            asked = replace(asked, source=source)
        return log_roll(write, make_roll(write, character, asked))


@contextmanager
def writing_roll(user: User, roll_id: UUID) -> Iterator[tuple[CampaignWrite, Roll]]:
    with campaign_write(user, campaign_of(Roll, roll_id)) as write:
        yield write, found(next(iter(rolls_in(write.viewer, [roll_id])), None))


def run_of(write: CampaignWrite, roll: Roll) -> LoadedRun | None:
    """The fight, call or spell that it was made in."""
    return load_runs([write.campaign], [roll.run])[0] if roll.run else None


def amend_roll(user: User, roll_id: UUID, name: str) -> RollView:
    with writing_roll(user, roll_id) as (write, roll):
        system, character = write.campaign.system, roll.character
        amendment = next((each for each in system.amendments if each.name == name), None)
        if amendment is None:
            raise NotFound(f"{system.name} has no “{name}” for a roll.")
        write.viewer.require_player("change a roll")
        if character is None or character.deleted:
            raise NotNow("No character stands behind this roll to pay for that.")
        require_control(write.viewer, character)
        if roll.undone:
            raise NotNow("That roll was undone.")
        if roll.visibility == Visibility.BLIND:
            raise NotNow("A blind roll can't be changed.")
        run = run_of(write, roll)
        write.run_id, write.redacted = roll.run_id, roll.redacted
        if run and not leaves_to_the_sheet(run):
            game, perms = run.game(write.id.hex), run.perms(write.viewer)
            driver.apply(write, run, run.procedure.amend(game, perms, name, roll.key, write.dice))
            if run.row.kind == RunKind.EFFECT:  # Its targets may be in a fight.
                driver.sync_runs_of(write, *run.characters)
        else:
            sheet, rolled = system.amend(name, character.read_sheet(write.campaign), roll.rolled)
            save_sheet(write, character, sheet)
            if run:
                _change_in_call(write, run, roll, rolled)
            else:
                write.change(roll, result=rolled.stored())
                write.say(line_showing(write, roll))
        follow_casting(write, roll, cast(Roll, write.touched.get(roll.id, roll)).rolled)
        driver.sync_runs_of(write, character)
        write.log(name, title=amendment.label)
        return load_rolls(write.viewer, [roll_id])[roll_id]


def follow_casting(write: CampaignWrite, casting: Roll, now: rolls.RollResult) -> None:
    """Those who have resisted a roll that has changed now meet its new successes."""
    rules = write.campaign.system.resistance
    if rules and rules.is_casting(now):
        for roll in resistances_to(write.campaign.id, [casting.id]).filter(undone=False):
            write.change(roll, result=rules.against(roll.rolled, now).stored())


def _change_in_call(
    write: CampaignWrite, run: LoadedRun, roll: Roll, rolled: rolls.RollResult
) -> None:
    game, who = run.game(write.id.hex), str(roll.character_id)
    if who not in game.cast:
        raise NotNow(f"{roll.character} is no longer in that call.")
    changed = call_in(run).roll_changed(game, MadeRoll(roll.key, who, rolled))
    driver.apply(write, run, changed, keeps_step=True)


def reveal_roll(user: User, roll_id: UUID) -> RollView:
    """First a secret roll or verdict; then, asked again, a closed NPC's dice."""
    with writing_roll(user, roll_id) as (write, roll):
        write.viewer.require_gm("reveal a roll")
        if roll.redacted:
            raise NotNow("That roll is redacted. Undo the redaction first.")
        if not reveal_label(roll):
            raise NotNow("The players already see all of this roll.")
        if roll.character and table_sight(roll.character) == Sight.NOTHING:
            raise NotNow(f"{roll.character.name} is hidden. Reveal the character first.")
        if roll.visibility != Visibility.PUBLIC or roll.result_hidden:
            write.change(roll, visibility=Visibility.PUBLIC.value, released=roll.hidden_difficulty)
            write.say(line_showing(write, roll))
            if run := run_of(write, roll):
                released = run.procedure.roll_released(run.game(), roll.key)
                driver.apply(write, run, released, keeps_step=True)
        else:
            write.change(roll, closed=False)
            write.say(line_showing(write, roll))
        write.log("reveal", title="Revealing a roll")
        return load_rolls(write.viewer, [roll_id])[roll_id]


def line_showing(write: CampaignWrite, roll: Roll) -> LogLine:
    """Shows the roll anew, to those who now may see it, or will once a redaction is undone."""
    name = roll.character or roll.player or "Someone"
    text = f"{name} rolls {roll}"
    line = LogLine(
        text=text,
        public=text,
        readers=(roll.player_id,) if roll.player_id else (),
        about=(roll.character_id,) if roll.character_id else (),
        card=card_of(roll) if roll.key and not roll.run_id else roll.id.hex,
        attached=("rolls", roll.id),
    )
    unseen = roll.character and table_sight(roll.character) == Sight.NOTHING
    source = Source.of_roll(roll, redacted_too=write.redacted)
    return kept(line, Visibility.GM if unseen else Visibility.PUBLIC, source)[0]
