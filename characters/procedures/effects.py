"""Spells, falls and traps outside a fight. Each is found again through any event on its card."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.log.reading import EventView, project_event
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Event
from characters.models import Character, Place, RunKind
from characters.procedures import driver
from characters.procedures.loading import LoadedRun, open_runs
from characters.selectors import controlled_for, whole_party, writing_character
from rules.dice.rolls import Preview
from rules.procedures.effects import Cast, Effects, Hazard
from rules.sheets.actions import Action
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput, NotNow
from rules.visibility import Permissions, sight

EFFECT = RunKind.EFFECT


class Victims(Model):
    characters: tuple[UUID, ...] = Field(
        (), max_length=limits.COMBATANTS, description="With none, the whole party."
    )


def effects_for(viewer: Viewer) -> Effects[Any, Any, Any]:
    system = viewer.campaign.system
    if system.effects is None:
        raise BadInput(f"{system.name} has no spells or rolled harm. Use the sheet's actions.")
    return system.effects


def hazard_for(user: User, campaign_id: UUID) -> type[Hazard]:
    viewer = viewer_of(user, campaign_id)
    viewer.require_gm("deal harm")
    return effects_for(viewer).hazard


def casting_for(user: User, character_id: UUID) -> type[Cast]:
    return effects_for(controlled_for(user, character_id)[0]).casting


def fight_of(viewer: Viewer, character: Character) -> LoadedRun | None:
    """The fight that they are in, if the players know of it."""
    for run in open_runs(viewer.campaign, kind=RunKind.ENCOUNTER):
        if character in run.characters and run.procedure.shown(run.game(), Permissions()):
            return run
    return None


def cast(user: User, character_id: UUID, asked: Cast) -> EventView:
    with writing_character(user, character_id) as (write, caster):
        if fight_of(write.viewer, caster):
            raise NotNow(
                f"{caster.name} is in a fight, where a spell takes an action. Cast it there."
            )
        others = _in_sight(write.viewer, (each for each in asked.targets if each != caster.id))
        return _play(write, asked, [caster, *others])


def preview_cast(user: User, character_id: UUID, asked: Cast) -> Preview:
    viewer, caster = controlled_for(user, character_id)
    campaign = viewer.campaign
    return effects_for(viewer).preview_cast(caster.in_play(campaign), campaign.house, asked)


def harm(user: User, campaign_id: UUID, victims: Iterable[UUID], hazard: Hazard) -> EventView:
    """With no victims, it befalls the party."""
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("deal harm")
        return _play(write, hazard, _in_sight(write.viewer, victims) or whole_party(write.viewer))


def _in_sight(viewer: Viewer, ids: Iterable[UUID]) -> list[Character]:
    wanted = list(dict.fromkeys(ids))
    rows = viewer.campaign.characters.filter(deleted=False).exclude(place=Place.BESTIARY)
    seen = {key: row for key, row in rows.in_bulk(wanted).items() if sight(viewer, row)}
    return [found(seen.get(key)) for key in wanted]


def _play(write: CampaignWrite, opening: Action, characters: list[Character]) -> EventView:
    driver.start(write, EFFECT, opening.title, opening, characters)
    driver.sync_runs_of(write, *characters)
    return project_event(write.viewer, write.log(EFFECT.value, title=opening.title))


def effect_of(user: User, event_id: UUID) -> tuple[Viewer, LoadedRun]:
    viewer = viewer_of(user, campaign_of(Event, event_id))
    viewer.require_gm("overrule a spell or harm")
    run_id = Event.objects.filter(id=event_id).values_list("run_id", flat=True).first()
    return viewer, driver.run_in(viewer, EFFECT, found(run_id))


def ruling_named(user: User, event_id: UUID, name: str) -> type[Action]:
    return driver.action_named(effect_of(user, event_id)[1].procedure.moves, name)


def rule(user: User, event_id: UUID, ruling: Action) -> EventView:
    with driver.writing_run(user, EFFECT, effect_of(user, event_id)[1].row.id) as (write, run):
        return project_event(write.viewer, take_ruling(write, run, ruling))


def take_ruling(write: CampaignWrite, run: LoadedRun, ruling: Action) -> Event:
    write.run_id = run.row.id
    game, perms = run.game(write.id.hex), run.perms(write.viewer)
    write.redacted = write.campaign.events.filter(run_id=run.row.id, redacted=True).exists()
    driver.apply(write, run, run.procedure.play(game, perms, ruling, write.dice))
    driver.sync_runs_of(write, *run.characters)
    return write.log(EFFECT.value, title=ruling.title)


def rest_of_cards(events: Collection[Event]) -> Iterable[UUID]:
    """The other events of these spells and hazards, for a redaction to take with them."""
    runs = {event.run_id for event in events if event.kind == EFFECT}
    return Event.objects.filter(run_id__in=runs).values_list("id", flat=True) if runs else ()
