"""What there is to forecast: a line-up that is only being tried, or a fight as it stands."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from accounts.models import User
from campaigns.access.viewers import Viewer
from characters.procedures import driver, foe_numbers
from characters.procedures.loading import procedure_of
from combat import bestiary
from combat.lineups import NewEncounter, characters_in, check_size, chosen_sides
from combat.services import ENCOUNTER
from rules.dice.throwing import TypedDice
from rules.procedures.encounters.forecast import AnyGame, AnyTactics, Scenario
from rules.procedures.encounters.procedure import Encounter
from rules.procedures.encounters.state import EncounterOpening
from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember
from rules.systems.registry import AnySystem
from rules.values.refusals import BadInput, NotNow
from rules.visibility import Permissions

ONE_SIDED = "A forecast needs somebody with the party, and somebody with the foes."


def tactics_of(system: AnySystem) -> AnyTactics | None:
    return system.encounter.tactics() if isinstance(system.encounter, Encounter) else None


def tactics_for(viewer: Viewer) -> AnyTactics:
    viewer.require_gm("see a forecast")
    if tactics := tactics_of(viewer.campaign.system):
        return tactics
    raise BadInput(f"There are no forecasts in {viewer.campaign.system.name}.")


def of_lineup(viewer: Viewer, new: NewEncounter) -> Scenario:
    tactics, campaign = tactics_for(viewer), viewer.campaign
    characters = characters_in(campaign, new)
    sides = chosen_sides(new, characters)
    check_size(len(characters) + sum(group.count for group in new.foes))
    cast: dict[str, CastMember[Any]] = {str(row.id): row.in_play(campaign) for row in characters}
    known = bestiary.bestiary_of(viewer)
    for group in new.foes:
        if group.stat_block is None:
            entry = bestiary.entry_named(known, group.name, "foes")
        else:
            known.append(entry := bestiary.unkept(viewer, group.name, group.stat_block))
        sheet, kind = campaign.read_sheet(entry.sheet), foe_numbers.kind_of(entry.name)
        taken = foe_numbers.counting({kind: 0}, (who.name for who in cast.values()))
        for name in foe_numbers.numbered(entry.name, group.count, taken[kind]):
            key = f"new-{len(cast) + 1}"
            cast[key], sides[key] = CastMember(key, name, sheet, npc=True), group.side
    opening = EncounterOpening(sides=sides, surprised=new.surprised)
    begun = procedure_of(campaign.system, ENCOUNTER).start(
        opening, cast, campaign.house, Permissions(gm=True), TypedDice(()), ""
    )
    if scenario := _two_sided(tactics, GameState(begun.state, cast, campaign.house)):
        return scenario
    raise BadInput(ONE_SIDED, field="foes")


def of_encounter(user: User, encounter_id: UUID) -> Scenario:
    viewer, run = driver.run_for(user, ENCOUNTER, encounter_id)
    tactics = tactics_for(viewer)
    if run.row.over:
        raise NotNow("This fight is over.")
    if scenario := _two_sided(tactics, run.game()):
        return scenario
    raise NotNow(ONE_SIDED)


def _two_sided(tactics: AnyTactics, game: AnyGame) -> Scenario | None:
    scenario = Scenario.of(tactics, game)
    return scenario if scenario.on_side("party") and scenario.on_side("foes") else None


def commonest_foes(scenario: Scenario) -> tuple[str, list[str]]:
    """The kind of which most are standing, going by their names, and who they are."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for who in scenario.on_side("foes"):
        if not scenario.tactics.is_down(who.sheet):
            numbered = foe_numbers.NUMBERED.fullmatch(who.name)
            kinds[numbered[1] if numbered else who.name].append(who.id)
    # Among equals the last, as foes from the bestiary follow the campaign's own villains.
    return max(reversed(kinds.items()), key=lambda kind: len(kind[1]), default=("", []))
