"""The ladder itself, row by row. Of a closed NPC it tells a name, a tick and a condition."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from rules.procedures.protocol import Seat
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.display.shapes import (
    LadderControls,
    LadderRow,
    LadderRung,
    LadderSpell,
    LadderTag,
)
from rules.systems.storyteller.fight.reader import Due, Position
from rules.systems.storyteller.fight.state import LAST_PHASE, Fighter
from rules.systems.storyteller.status import condition
from rules.values.words import counted, signed


def rungs(position: Position, seat: Seat, now: int | None, up: str | None) -> list[LadderRung]:
    rows: dict[int | None, list[LadderRow]] = defaultdict(list)
    spells: dict[int | None, list[LadderSpell]] = defaultdict(list)
    places = [
        (_rung_of(position, seat, fighter, now), fighter)
        for fighter in position.fighters.values()
        if seat.sees(position.cast[fighter.id])
    ]
    places.sort(key=lambda place: position.precedence(Due(place[0] or 0, place[1].id)))
    for tick, fighter in places:
        who = position.cast[fighter.id]
        rows[tick].append(_row(position, seat, fighter, now, up=fighter.id == up))
        if now is not None and fighter.casting and seat.reads(who):
            spell = fighter.casting.spell
            listed = LadderSpell(name=spell.name, level=spell.level, caster=who.name)
            spells[fighter.casting.due].append(listed)
    ticks = sorted({*rows, *spells}, key=lambda tick: LAST_PHASE - 1 if tick is None else tick)
    return [
        LadderRung(
            tick=tick, state=_state(tick, now), spells=tuple(spells[tick]), rows=tuple(rows[tick])
        )
        for tick in reversed(ticks)
    ]


def _rung_of(position: Position, seat: Seat, fighter: Fighter, now: int | None) -> int | None:
    """Where they act next, if the seat may know how many actions they have."""
    if now is None:
        return None
    who = position.cast[fighter.id]
    ahead = position.slots(fighter) if seat.reads(who) and not who.sheet.down else []
    return ahead[0] if ahead else fighter.tick


def _state(tick: int | None, now: int | None) -> Literal["done", "now", "ahead"]:
    if tick is None or now is None or tick < now:
        return "ahead"
    return "now" if tick == now else "done"


def _row(
    position: Position, seat: Seat, fighter: Fighter, now: int | None, *, up: bool
) -> LadderRow:
    who, ticking = position.cast[fighter.id], now is not None
    sheet, reads = who.sheet, seat.reads(who)
    tags = list(_seen_tags(position, fighter, ticking=ticking))
    if reads:
        tags += _read_tags(position, fighter, ticking=ticking, up=up)
    controls = None
    if seat.controls(who.id) and not position.fight.over:
        controls = LadderControls(
            willpower=sheet.willpower.temporary,
            luck=sheet.luck.temporary,
            permanent_luck=sheet.luck.permanent,
            armed=fighter.armed,
            orders=position.orders(who.id),
            open=who.open,
            conditions=sheet.conditions,
            actions=tuple(_asides(position, seat, fighter)),
        )
    return LadderRow(
        id=who.id,
        name=who.name,
        npc=who.npc,
        tick=fighter.tick if ticking else None,
        hidden=who.hidden,
        up=up,
        down=sheet.down,
        condition=condition(sheet, position.house),
        wounds=sheet.wounds if reads else None,
        wound_levels=sheet.wound_levels if reads else None,
        actions_left=fighter.unspent if reads and ticking else None,
        tags=tuple(tags),
        controls=controls,
    )


def _seen_tags(position: Position, fighter: Fighter, *, ticking: bool) -> Iterator[LadderTag]:
    who = position.cast[fighter.id]
    if who.hidden:
        yield LadderTag(label="hidden")
    if who.sheet.down:
        yield LadderTag(label="down", tone="bad")
    elif ticking and fighter.tick == LAST_PHASE:
        yield LadderTag(label="botched", tone="bad")
    if ticking and fighter.casting:
        yield LadderTag(label="casting", tone="magic")


def _read_tags(
    position: Position, fighter: Fighter, *, ticking: bool, up: bool
) -> Iterator[LadderTag]:
    sheet = position.sheet(fighter.id)
    if not ticking:
        if fighter.declared > 1:
            yield LadderTag(label=counted(fighter.declared, "action"))
    elif up and fighter.actions > 1 and fighter.unspent and not position.pending:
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


def _asides(position: Position, seat: Seat, fighter: Fighter) -> Iterator[str]:
    ticking, sheet = position.fight.tick is not None, position.sheet(fighter.id)
    if sheet.willpower.temporary or fighter.armed:
        yield moves.ArmWillpower.name
    if ticking and position.may_cut_in(fighter.id) and not (position.pending or fighter.cutting_in):
        yield moves.UseHeldAction.name
    if fighter.casting:
        yield moves.GiveUpSpell.name
    if not (ticking or sheet.down or sheet.pinned):
        yield moves.Flee.name
    if seat.gm:
        if fighter.casting:
            yield moves.FizzleSpell.name
        if ticking:
            yield from (moves.SetTick.name, moves.GoFirst.name)
        yield from (moves.SetWounds.name, moves.LeaveLadder.name)
