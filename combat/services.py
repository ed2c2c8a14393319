"""Starting an encounter, bringing combatants into it, and making its moves."""

from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.log.writing import Move, moving
from characters.models import PlayKind
from characters.procedures import driver
from characters.procedures.loading import Laid, procedure_of
from characters.recording import tell
from combat.lineups import Lineup, muster
from combat.selectors import EncounterView, project_encounter
from rules.dice.rolls import Preview
from rules.sheets.actions import Line, before_the_dice
from rules.values import limits
from rules.values.model import Json, Label, Model, parse
from rules.values.refusals import BadInput, NotFound, NotNow
from rules.values.words import listed

ENCOUNTER = PlayKind.ENCOUNTER
NAMES_IN_A_LINE = 8


class NewEncounter(Lineup):
    name: Label = Field("", description="Players read it, so leave surprises out.")


class Revealing(Model):
    characters: tuple[UUID, ...] | None = Field(
        None, max_length=limits.COMBATANTS, description="Left out, everyone who is hidden."
    )


def start_encounter(
    user: User, campaign_id: UUID, new: NewEncounter, *, strict: bool = True
) -> EncounterView:
    with moving(user, campaign_id) as move:
        return start(move, new, strict=strict)


def start(move: Move, new: NewEncounter, *, strict: bool = True) -> EncounterView:
    move.viewer.require_gm("start a fight")
    combatants = muster(move, new, strict=strict)
    if not combatants:
        raise BadInput("Pick who fights: the party, characters or foes.", field="characters")
    opening = procedure_of(move.campaign.system, ENCOUNTER).opening()
    number = move.campaign.plays.filter(kind=ENCOUNTER, deleted=False).count() + 1
    laid = driver.start(move, ENCOUNTER, new.name or f"Fight {number}", opening, combatants)
    return _logged(move, laid, "Start")


def add_combatants(
    user: User, encounter_id: UUID, lineup: Lineup, *, strict: bool = True
) -> EncounterView:
    with driver.moving_in(user, ENCOUNTER, encounter_id) as (move, laid):
        move.viewer.require_gm("add combatants")
        if laid.play.over:
            raise NotNow("This fight is over.")
        newcomers = muster(move, lineup, laid.characters, strict=strict)
        if not newcomers:
            raise BadInput("Pick somebody who isn't in the fight yet.", field="characters")
        driver.settle(move, laid, newcomers)
        return _logged(move, laid, "Add")


def reveal(user: User, encounter_id: UUID, revealing: Revealing) -> EncounterView:
    with driver.moving_in(user, ENCOUNTER, encounter_id) as (move, laid):
        move.viewer.require_gm("reveal a foe")
        members = {row.id: row for row in laid.characters}
        wanted = members if revealing.characters is None else revealing.characters
        if not members.keys() >= set(wanted):
            raise NotFound("There is no such combatant in this fight.", field="characters")
        hidden = [row for key, row in members.items() if key in wanted and row.hidden]
        if not hidden:
            raise NotNow("Nobody there is hidden.")
        for row in hidden:
            move.change(row, hidden=False)
        names = [row.name for row in hidden]
        if len(names) > NAMES_IN_A_LINE:
            names[NAMES_IN_A_LINE - 1 :] = [f"{len(names) - NAMES_IN_A_LINE + 1} more"]
        text = f"{listed(names)} {'appear' if names[1:] else 'appears'}."
        tell(move, [Line(text, naming=tuple(str(row.id) for row in hidden))], hidden)
        move.stirs = True
        driver.settle(move, laid)
        return _logged(move, laid, "Reveal")


def make_move(user: User, encounter_id: UUID, action: str, fields: Json) -> EncounterView:
    move, laid = driver.make_move(user, ENCOUNTER, encounter_id, action, fields)
    return project_encounter(move.viewer, _remaining(laid), move.id)


def preview_move(
    user: User, encounter_id: UUID, action: str, fields: Json, *, strict: bool = True
) -> Preview:
    viewer, laid = driver.play_for(user, ENCOUNTER, encounter_id)
    kind = driver.action_named(laid.procedure.moves, action, viewer)
    move = parse(kind, before_the_dice(fields), strict=strict)
    return laid.procedure.preview(laid.table(), laid.seat(viewer), move)


def _remaining(laid: Laid) -> Laid:
    """Whoever has just left was kept in the cast only so that the move's lines could name them."""
    members = set(laid.procedure.members(laid.state))
    laid.characters = [row for row in laid.characters if str(row.id) in members]
    return laid


def _logged(move: Move, laid: Laid, title: str) -> EncounterView:
    move.log(ENCOUNTER.value, title=title)
    return project_encounter(move.viewer, laid, move.id)
