"""The ladder itself, row by row. Of a closed NPC it tells a name, a tick and a condition."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from rules.procedures.encounters.moves import SetSide
from rules.procedures.encounters.state import SIDE_NAMES, Side, usual_side
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.display.shapes import (
    LadderControls,
    LadderRow,
    LadderSpell,
    LadderTag,
    LadderTick,
)
from rules.systems.storyteller.fight.reader import FightReader, Upcoming
from rules.systems.storyteller.fight.rulings import why_no_tick
from rules.systems.storyteller.fight.state import LAST_PHASE, Fighter
from rules.systems.storyteller.status import condition
from rules.values.model import Tone
from rules.values.words import counted, signed
from rules.visibility import Permissions

SIDE_TONES: Mapping[Side, Tone] = {"party": "good", "foes": "bad", "neutral": "plain"}


def tick_rows(
    reader: FightReader, perms: Permissions, now: int | None, up: str | None
) -> list[LadderTick]:
    rows: dict[int | None, list[LadderRow]] = defaultdict(list)
    spells: dict[int | None, list[LadderSpell]] = defaultdict(list)
    places = [
        (_tick_of(reader, perms, fighter, now), fighter)
        for fighter in reader.fighters.values()
        if perms.sees(reader.cast[fighter.id])
    ]
    places.sort(key=lambda place: reader.precedence(Upcoming(place[0] or 0, place[1].id)))
    for tick, fighter in places:
        who = reader.cast[fighter.id]
        rows[tick].append(_row(reader, perms, fighter, now, up=fighter.id == up))
        if now is not None and fighter.casting and perms.reads(who):
            spell = fighter.casting.spell
            aimed = (reader.cast[key] for key in fighter.casting.targets if key in reader.fighters)
            targets = tuple(each.name for each in aimed if perms.sees(each))
            listed = LadderSpell(
                name=spell.name, level=spell.level, caster=who.name, targets=targets
            )
            spells[fighter.casting.due].append(listed)
    ticks = sorted({*rows, *spells}, key=lambda tick: LAST_PHASE - 1 if tick is None else tick)
    return [
        LadderTick(
            tick=tick, state=_state(tick, now), spells=tuple(spells[tick]), rows=tuple(rows[tick])
        )
        for tick in reversed(ticks)
    ]


def _tick_of(
    reader: FightReader, perms: Permissions, fighter: Fighter, now: int | None
) -> int | None:
    """Where they act next, if the viewer may know how many actions they have."""
    if now is None:
        return None
    who = reader.cast[fighter.id]
    ahead = reader.slots(fighter) if perms.reads(who) and not who.sheet.down else []
    return ahead[0] if ahead else fighter.tick


def _state(tick: int | None, now: int | None) -> Literal["done", "now", "ahead"]:
    if tick is None or now is None or tick < now:
        return "ahead"
    return "now" if tick == now else "done"


def _row(
    reader: FightReader, perms: Permissions, fighter: Fighter, now: int | None, *, up: bool
) -> LadderRow:
    who, ticking = reader.cast[fighter.id], now is not None
    sheet, reads = who.sheet, perms.reads(who)
    tags = list(_seen_tags(reader, fighter, ticking=ticking))
    if reads:
        tags += _read_tags(reader, fighter, ticking=ticking, up=up)
    controls = None
    if perms.controls(who.id) and not reader.fight.over:
        controls = LadderControls(
            willpower=sheet.willpower.temporary,
            luck=sheet.luck_on_offer,
            permanent_luck=0 if "Luck" in sheet.template.hidden else sheet.luck.permanent,
            armed=reader.armed(who.id),
            orders=reader.orders(who.id),
            open=who.open,
            conditions=sheet.conditions,
            actions=tuple(_asides(reader, perms, fighter)),
            declared=fighter.actions if ticking else fighter.declared,
            due=now in reader.slots(fighter),
        )
    return LadderRow(
        id=who.id,
        name=who.name,
        npc=who.npc,
        side=reader.side(who.id),
        tick=fighter.tick if ticking else None,
        hidden=who.hidden,
        up=up,
        surprised=reader.surprised(who.id),
        down=sheet.down,
        condition=condition(sheet, reader.house),
        wounds=sheet.wounds if reads else None,
        wound_levels=sheet.wound_levels if reads else None,
        actions_left=fighter.unspent if reads and ticking else None,
        tags=tuple(tags),
        controls=controls,
        tracks=sheet.track_gauges() if reads else (),
    )


def _seen_tags(reader: FightReader, fighter: Fighter, *, ticking: bool) -> Iterator[LadderTag]:
    who = reader.cast[fighter.id]
    if who.hidden:
        yield LadderTag(label="hidden")
    if (side := reader.side(who.id)) != usual_side(who):
        yield LadderTag(label=SIDE_NAMES[side].lower(), tone=SIDE_TONES[side])
    if who.sheet.down:
        yield LadderTag(label="down", tone="bad")
    elif reader.surprised(who.id) and not reader.fight.over:
        yield LadderTag(label="surprised", tone="bad")
    elif ticking and fighter.tick == LAST_PHASE and not fighter.moved:
        yield LadderTag(label="botched", tone="bad")
    if ticking and fighter.casting:
        yield LadderTag(label="casting", tone="magic")


def _read_tags(
    reader: FightReader, fighter: Fighter, *, ticking: bool, up: bool
) -> Iterator[LadderTag]:
    sheet = reader.sheet(fighter.id)
    if not ticking:
        if fighter.declared > 1:
            yield LadderTag(label=counted(fighter.declared, "action"))
    elif up and fighter.actions > 1 and fighter.unspent and not reader.pending:
        yield LadderTag(label=f"action {fighter.spent + 1} of {fighter.actions}", tone="gold")
    elif sheet.down:
        pass
    elif fighter.held:
        yield LadderTag(label="holding")
    elif fighter.unspent > 1:
        yield LadderTag(label=counted(fighter.unspent, "action"))
    elif fighter.actions and not (fighter.unspent or fighter.casting or up):
        yield LadderTag(label="acted")
    if sheet.pinned:
        yield LadderTag(label="pinned", tone="bad")
    elif sheet.armour:
        yield LadderTag(label=sheet.armour.name.lower())
    for _, each in sorted(sheet.conditions.items()):
        label = f"{each.name} {signed(each.dice)}" if each.dice else each.name
        lasts = f", {counted(each.turns, 'turn')}" if each.turns else ""
        yield LadderTag(label=label + lasts, tone="bad" if each.dice < 0 else "plain")


def _asides(reader: FightReader, perms: Permissions, fighter: Fighter) -> Iterator[str]:
    ticking, sheet = reader.fight.tick is not None, reader.sheet(fighter.id)
    if reader.fight.ambush:
        yield from (SetSide.name, moves.LeaveLadder.name)
        return
    if sheet.willpower.temporary or fighter.armed:
        yield moves.ArmWillpower.name
    if ticking and reader.may_cut_in(fighter.id) and not (reader.pending or fighter.cutting_in):
        yield moves.UseHeldAction.name
    if fighter.casting:
        yield moves.GiveUpSpell.name
    if reader.takes_turn(fighter.id) and not (ticking or sheet.pinned):
        yield moves.Flee.name
    if perms.gm:
        if fighter.casting:
            yield moves.FizzleSpell.name
        if ticking and not why_no_tick(reader, fighter.id):
            yield moves.SetTick.name
        if ticking:
            yield moves.GoFirst.name
        yield from (moves.SetWounds.name, SetSide.name, moves.LeaveLadder.name)
