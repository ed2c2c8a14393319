"""Starting an encounter, bringing combatants into it, and making its moves."""

from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import RunKind
from characters.procedures import driver
from characters.procedures.foe_numbers import number_revealed, numbers_seen
from characters.procedures.loading import LoadedRun, procedure_of
from characters.recording import record_lines
from combat.lineups import Lineup, new_combatants
from combat.selectors import EncounterView, project_encounter
from rules.dice.rolls import Preview
from rules.sheets.actions import Action, Line
from rules.values import limits
from rules.values.model import Label, Model
from rules.values.refusals import BadInput, NotFound, NotNow
from rules.values.words import listed

ENCOUNTER = RunKind.ENCOUNTER
NAMES_IN_A_LINE = 8


class NewEncounter(Lineup):
    name: Label = Field("", description="Players read it, so leave surprises out.")


class Revealing(Model):
    characters: tuple[UUID, ...] | None = Field(
        None, max_length=limits.COMBATANTS, description="Left out, everyone who is hidden."
    )


def start_encounter(user: User, campaign_id: UUID, new: NewEncounter) -> EncounterView:
    with campaign_write(user, campaign_id) as write:
        return start(write, new)


def start(write: CampaignWrite, new: NewEncounter) -> EncounterView:
    write.viewer.require_gm("start a fight")
    combatants, numbers = new_combatants(write, new, (), {})
    if not combatants:
        raise BadInput("Pick who fights: the party, characters or foes.", field="characters")
    opening = procedure_of(write.campaign.system, ENCOUNTER).opening()
    number = write.campaign.runs.filter(kind=ENCOUNTER, deleted=False).count() + 1
    run = driver.start(write, ENCOUNTER, new.name or f"Fight {number}", opening, combatants)
    write.change(run.row, foe_numbers=numbers)
    return _logged(write, run, "Start")


def add_combatants(user: User, encounter_id: UUID, lineup: Lineup) -> EncounterView:
    with driver.writing_run(user, ENCOUNTER, encounter_id) as (write, run):
        write.viewer.require_gm("add combatants")
        if run.row.over:
            raise NotNow("This fight is over.")
        newcomers, numbers = new_combatants(write, lineup, run.characters, numbers_seen(run))
        if not newcomers:
            raise BadInput("Pick somebody who isn't in the fight yet.", field="characters")
        write.change(run.row, foe_numbers=numbers)
        driver.sync_cast(write, run, newcomers)
        return _logged(write, run, "Add")


def reveal(user: User, encounter_id: UUID, revealing: Revealing) -> EncounterView:
    with driver.writing_run(user, ENCOUNTER, encounter_id) as (write, run):
        write.viewer.require_gm("reveal a foe")
        members = {row.id: row for row in run.characters}
        wanted = members if revealing.characters is None else revealing.characters
        if not members.keys() >= set(wanted):
            raise NotFound("There is no such combatant in this fight.", field="characters")
        hidden = [row for key, row in members.items() if key in wanted and row.hidden]
        if not hidden:
            raise NotNow("Nobody there is hidden.")
        for row in hidden:
            write.change(row, hidden=False)
        number_revealed(write, run, hidden)
        names = [row.name for row in hidden]
        if len(names) > NAMES_IN_A_LINE:
            names[NAMES_IN_A_LINE - 1 :] = [f"{len(names) - NAMES_IN_A_LINE + 1} more"]
        text = f"{listed(names)} {'appear' if names[1:] else 'appears'}."
        record_lines(write, [Line(text, naming=tuple(str(row.id) for row in hidden))], hidden)
        driver.sync_cast(write, run)
        return _logged(write, run, "Reveal")


def make_move(user: User, encounter_id: UUID, action: Action, step: object = None) -> EncounterView:
    write, run = driver.make_move(user, ENCOUNTER, encounter_id, action, step)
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
