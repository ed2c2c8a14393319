"""Starting a call: from fields, from typed text, or as an earlier one was asked for."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field, StringConstraints

from accounts.models import User
from campaigns import registry
from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer, found
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Character, Place
from characters.procedures import driver
from characters.procedures.calls import CALL, CallDetail, call_in, project_call, redacted_openings
from characters.procedures.loading import LoadedRun, permissions_of
from characters.selectors import controlled_by, living_party, require_control, visible_characters
from rules.dice.rolls import Preview
from rules.dice.throwing import ServerDice
from rules.procedures.calls import Call, Progress, Tally
from rules.procedures.protocol import GameState
from rules.systems.plain_call import RollCall, call_of
from rules.systems.plain_call.typed import CallReader
from rules.systems.typed_rolls import LONGEST
from rules.values import limits
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, NotNow
from rules.values.words import as_words
from rules.visibility import sight


class Whom(Model):
    characters: tuple[UUID, ...] = Field(
        (),
        max_length=limits.COMBATANTS,
        description="With none, the GM asks all of the party who live, and a player their own.",
    )
    text: Annotated[str, StringConstraints(max_length=LONGEST)] = Field(
        "",
        description="Where the system rolls pools: the call as text. Other fields add to it.",
        examples=["milya's dex + stealth vs guard's per + alertness"],
    )


@dataclass(frozen=True)
class AskedCall:
    opening: Model
    characters: Sequence[UUID] = ()


class AskedPool(Model):
    character: str
    name: str
    preview: Preview | None


class CallReading(Model):
    """What would be asked for."""

    headline: str
    facts: tuple[str, ...]
    pools: tuple[AskedPool, ...]
    progress: Progress | None = secret()
    tally: Tally | None = secret()


def call_for(viewer: Viewer) -> Call[Any, Any, Any]:
    """The kind of call that this viewer may start."""
    call = call_of(viewer.campaign.system)
    viewer.require_player(f"ask for {call.noun}")
    if not call.request_fields:
        viewer.require_gm(f"ask for {call.noun}")
    return call


def read_call(viewer: Viewer, data: Json) -> AskedCall:
    """`data` holds the fields of the system's opening, and of `Whom`."""
    call, fields = call_for(viewer), dict(data)
    whom = parse(Whom, {name: fields.pop(name) for name in Whom.model_fields if name in fields})
    if not whom.text.strip():
        return AskedCall(parse(call.opening, fields), whom.characters)
    if not isinstance(call, RollCall):
        raise BadInput(f"{call.title} isn't typed as text.", field="text")
    campaign, against = viewer.campaign, fields.get("against")
    rows = (*controlled_by(viewer), *visible_characters(viewer, Place.FOE))
    everyone = {str(row.id): row.in_play(campaign) for row in rows}
    actors = [row.in_play(campaign) for row in _asked(viewer, whom.characters)]
    resister = everyone.get(str(against.get("character"))) if isinstance(against, dict) else None
    settled = call.opening.model_fields
    reader = CallReader(campaign.system, settled, [*everyone.values()], actors, resister)
    typed = reader.understand(whom.text)
    characters = (*whom.characters, *map(UUID, typed.characters))
    return AskedCall(parse(call.opening, _joined(typed.fields, fields)), characters)


def _joined(typed: Json, given: Json) -> Json:
    joined = given | typed
    for name in typed.keys() & given.keys():
        ours, theirs = typed[name], given[name]
        if isinstance(ours, dict) and isinstance(theirs, dict):
            joined[name] = _joined(ours, theirs)
        elif isinstance(ours, list) and isinstance(theirs, list):
            joined[name] = ours + [each for each in theirs if each not in ours]
        elif ours != theirs:
            reason = f"{as_words(name)} is typed one way and set another. Clear one of them."
            raise BadInput(reason, field=name)
    return joined


def start_call(user: User, campaign_id: UUID, asked: AskedCall) -> CallDetail:
    with campaign_write(user, campaign_id) as write:
        return _logged(write, open_call(write, asked))


def open_call(write: CampaignWrite, asked: AskedCall) -> LoadedRun:
    """The caller logs the move."""
    call = call_for(write.viewer)
    return driver.start(write, CALL, call.title, asked.opening, _cast(write.viewer, asked))


def _logged(write: CampaignWrite, run: LoadedRun) -> CallDetail:
    title = call_of(write.campaign.system).called(run.state)
    return project_call(write.viewer, run, write.log(CALL.value, title=title).id)


def ask_again(user: User, call_id: UUID) -> CallDetail:
    with driver.writing_run(user, CALL, call_id) as (write, run):
        write.viewer.require_gm("ask again")
        call, present = call_in(run), run.game().cast
        if not run.row.over:
            raise NotNow("That is still under way.")
        if redacted_openings([run]).get(run.row.id):
            raise NotNow("That is redacted, and asking again would show it. Ask anew.")
        fields, characters = call.reopening(run.state) or ({}, ())
        opening = parse(call.opening, fields)
        asked = [UUID(each) for each in characters if each in present]
        if not asked or not present.keys() >= set(call.also_cast(opening)):
            raise NotNow("That can't be asked for as it was. Ask anew.")
        again = open_call(write, AskedCall(opening, asked))
        for react in registry.after_asking_again:
            react(call_id, again.row.id)
        return _logged(write, again)


def preview_call(viewer: Viewer, asked: AskedCall) -> CallReading:
    call, campaign, rows = call_for(viewer), viewer.campaign, _cast(viewer, asked)
    cast, perms = {str(row.id): row.in_play(campaign) for row in rows}, permissions_of(viewer, rows)
    unrolled = (
        asked.opening.but(roll_for_npcs=False) if isinstance(call, RollCall) else asked.opening
    )
    state = call.start(unrolled, cast, campaign.house, perms, ServerDice(), "preview").state
    view = call.view(GameState(state, cast, campaign.house), perms)
    pools = (
        AskedPool(
            character=row.character,
            name=row.name,
            preview=next((offer.preview for offer in row.offers), None),
        )
        for row in view.rows
    )
    return CallReading(
        headline=view.headline,
        facts=view.facts,
        pools=tuple(pools),
        progress=view.progress,
        tally=view.tally,
    )


def _cast(viewer: Viewer, asked: AskedCall) -> list[Character]:
    """Whoever the opening names comes last, and isn't among “the whole party”."""
    named = [_id_of(each) for each in call_of(viewer.campaign.system).also_cast(asked.opening)]
    if set(named) & set(asked.characters):
        raise BadInput("Nobody can resist themselves.", field="against")
    actors = [row for row in _asked(viewer, asked.characters) if row.id not in named]
    return actors + (_asked(viewer, named) if named else [])


def _id_of(character: str) -> UUID:
    with suppress(ValueError):
        if str(UUID(character)) == character:
            return UUID(character)
    raise BadInput("That is no character's id.", field="against.character")


def _asked(viewer: Viewer, ids: Sequence[UUID]) -> list[Character]:
    if not ids:
        return [row for row in living_party(viewer) if viewer.gm or row.player_id == viewer.user.id]
    rows = viewer.campaign.characters.filter(deleted=False).in_bulk(ids)
    seen = {key: row for key, row in rows.items() if sight(viewer, row)}
    asked = [found(seen.get(key)) for key in dict.fromkeys(ids)]
    for character in asked:
        require_control(viewer, character)
    return asked
