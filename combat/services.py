"""Starting an encounter, bringing combatants into it, and making its moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character, Place, RunKind
from characters.procedures import driver
from characters.procedures.foe_numbers import number_revealed, numbers_seen
from characters.procedures.loading import LoadedRun, share_when_committed
from characters.recording import record_lines
from combat.aftermath import encounter_of, everyone_in
from combat.lineups import NOBODY_PICKED, Lineup, NewEncounter, new_combatants
from combat.selectors import EncounterView, encounters_of, project_encounter
from rules.dice.rolls import Preview
from rules.procedures.encounters.moves import SpringAmbush
from rules.procedures.encounters.procedure import UNSPRUNG, names_with
from rules.procedures.encounters.state import Ambush, EncounterOpening
from rules.sheets.actions import Action, Line
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput, NotFound, NotNow, Refusal
from rules.visibility import addressed

ENCOUNTER = RunKind.ENCOUNTER


class Keeping(Model):
    characters: tuple[UUID, ...] = Field(min_length=1, max_length=limits.COMBATANTS)


class Revealing(Model):
    characters: tuple[UUID, ...] | None = Field(
        None, max_length=limits.COMBATANTS, description="Left out, everyone who is hidden."
    )


def start_encounter(user: User, campaign_id: UUID, new: NewEncounter) -> EncounterView:
    with campaign_write(user, campaign_id) as write:
        return start(write, new)


def start(write: CampaignWrite, new: NewEncounter) -> EncounterView:
    write.viewer.require_gm("start a fight")
    joining = new_combatants(write, new, (), {}, in_ambush=new.ambush)
    if not joining.characters:
        raise BadInput(NOBODY_PICKED, field="characters")
    ambush = Ambush(lurking=joining.lurking) if new.ambush else None
    opening = EncounterOpening(sides=joining.sides, surprised=new.surprised, ambush=ambush)
    # A fight's number must not count an ambush that the players know nothing of.
    number = sum(not each.ambush for each in encounters_of(write.viewer)) + 1
    name = new.name or ("Ambush" if ambush else f"Fight {number}")
    run = driver.start(write, ENCOUNTER, name, opening, joining.characters)
    write.change(run.row, foe_numbers=joining.numbers)
    return _logged(write, run, "Start")


def add_combatants(user: User, encounter_id: UUID, lineup: Lineup) -> EncounterView:
    with driver.writing_run(user, ENCOUNTER, encounter_id) as (write, run):
        write.viewer.require_gm("add combatants")
        if run.row.over:
            raise NotNow("This fight is over.")
        ambush, seen = run.state.ambush, numbers_seen(run)
        joining = new_combatants(write, lineup, run.characters, seen, in_ambush=bool(ambush))
        if not joining.characters:
            raise BadInput("Pick somebody who isn't in the fight yet.", field="characters")
        write.change(run.row, foe_numbers=joining.numbers)
        members = (row.in_play(write.campaign) for row in joining.characters)
        sides = [(who, joining.sides[who.id]) for who in members if who.id in joining.sides]
        run.state = run.state.taking_sides(sides)
        if ambush:
            run.state = run.state.but(ambush=Ambush(lurking=ambush.lurking + joining.lurking))
        driver.sync_cast(write, run, joining.characters)
        return _logged(write, run, "Add")


def reveal(user: User, encounter_id: UUID, revealing: Revealing) -> EncounterView:
    with driver.writing_run(user, ENCOUNTER, encounter_id) as (write, run):
        write.viewer.require_gm("reveal a foe")
        if run.state.ambush:
            raise NotNow(UNSPRUNG)
        members = {row.id: row for row in run.characters}
        wanted = members if revealing.characters is None else revealing.characters
        if not members.keys() >= set(wanted):
            raise NotFound("There is no such combatant in this fight.", field="characters")
        hidden = [row for key, row in members.items() if key in wanted and row.hidden]
        if not hidden:
            raise NotNow("Nobody there is hidden.")
        _bring_into_sight(write, run, hidden)
        text = names_with((row.in_play(write.campaign) for row in hidden), "appears", "appear")
        record_lines(write, [Line(text, naming=tuple(str(row.id) for row in hidden))], hidden)
        driver.sync_cast(write, run)
        return _logged(write, run, f"Showing the hidden foe{'s' if hidden[1:] else ''}")


def _bring_into_sight(write: CampaignWrite, run: LoadedRun, hidden: list[Character]) -> None:
    for row in hidden:
        write.change(row, hidden=False)
    number_revealed(write, run, hidden)


def keep(user: User, encounter_id: UUID, keeping: Keeping) -> EncounterView:
    """Foes made from a stat block become NPCs on the cast list, as they are now."""
    with driver.writing_run(user, ENCOUNTER, encounter_id) as (write, run):
        write.viewer.require_gm("keep a foe")
        if run.state.ambush:
            raise NotNow(UNSPRUNG)
        known = {row.id: row for row in everyone_in(run)}
        for key in dict.fromkeys(keeping.characters):
            if key not in known:
                raise NotFound("There is no such combatant in this fight.", field="characters")
            row = known[key]
            if row.place != Place.FOE:
                raise NotNow(f"{row.name} is already among the characters.", field="characters")
            write.change(row, place=Place.CAST)
            line = Line(f"{row.name} is kept as an NPC.", str(key))
            write.say(addressed(line, {str(key): row}))
        write.run_id = None  # It is no move, so the fight's Undo passes over it.
        write.log("character", title="Keeping an NPC")
        return project_encounter(write.viewer, run, write.id)


def read_move(
    user: User, encounter_id: UUID, name: str, read: Callable[[type[Action]], Action]
) -> Action:
    """A request for a move, as `read` finds it."""
    with unless_concealed(user, encounter_id):
        return read(driver.move_named(user, ENCOUNTER, encounter_id, name))


@contextmanager
def unless_concealed(user: User, encounter_id: UUID) -> Iterator[None]:
    """A bad request to an unsprung ambush gets the refusal of one to no fight at all."""
    try:
        yield
    except Refusal:
        driver.run_for(user, ENCOUNTER, encounter_id)
        raise


def play(
    user: User, encounter_id: UUID, action: Action, step: object = None
) -> tuple[CampaignWrite, LoadedRun]:
    with driver.writing_run(user, ENCOUNTER, encounter_id) as (write, run):
        driver.check_move(write.viewer, run, action, step)
        if (ambush := run.state.ambush) and isinstance(action, SpringAmbush):
            waiting = (row for row in run.characters if row.hidden and not row.deleted)
            leaping = set(ambush.lurking) - set(action.held_back)
            _bring_into_sight(write, run, [row for row in waiting if str(row.id) in leaping])
        elif ambush and isinstance(action, encounter_of(run).ending):
            # One that is called off never was, so no list or recap of past fights can tell of it.
            write.change(run.row, deleted=True)
        driver.take_move(write, run, action)
        if not run.row.deleted:
            share_when_committed(run)
        return write, run


def make_move(user: User, encounter_id: UUID, action: Action, step: object = None) -> EncounterView:
    write, run = play(user, encounter_id, action, step)
    return project_encounter(write.viewer, _remaining(run), write.id)


def preview_move(user: User, encounter_id: UUID, move: Action) -> Preview:
    viewer, run = driver.run_for(user, ENCOUNTER, encounter_id)
    return run.procedure.preview(run.game(), run.perms(viewer), move)


def _remaining(run: LoadedRun) -> LoadedRun:
    """Whoever has just left was kept in the cast only so that the move's lines could name them."""
    members = set(run.procedure.members(run.state))
    run.characters = [row for row in run.characters if str(row.id) in members]
    return run


def _logged(write: CampaignWrite, run: LoadedRun, title: str) -> EncounterView:
    write.log(ENCOUNTER.value, title=title)
    return project_encounter(write.viewer, run, write.id)
