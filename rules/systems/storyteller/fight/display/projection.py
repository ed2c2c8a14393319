"""A fight as one viewer may see it."""

from collections.abc import Iterator

from rules.dice.rolls import total
from rules.procedures.encounters.moves import SetSide
from rules.procedures.encounters.procedure import UNSPRUNG_HEADLINE
from rules.procedures.protocol import Offer
from rules.sheets.actions import Action
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.display.choices import declaration, next_move
from rules.systems.storyteller.fight.display.prompts import prompt
from rules.systems.storyteller.fight.display.shapes import (
    LadderMove,
    LadderView,
    OpenCard,
    OpenRoll,
)
from rules.systems.storyteller.fight.display.ticks import tick_rows
from rules.systems.storyteller.fight.pools import defences_against
from rules.systems.storyteller.fight.reader import FightReader, tick_name
from rules.systems.storyteller.fight.rulings import deals_wounds, steps_of
from rules.systems.storyteller.fight.state import Exchange, Step
from rules.systems.storyteller.rolls.dice import Stakes
from rules.values.card_parts import read_part
from rules.visibility import Permissions

ASIDES: dict[type[Action], tuple[str, ...]] = {
    moves.ArmWillpower: ("roll",),
    moves.UseHeldAction: (),
    moves.GiveUpSpell: (),
    moves.Flee: (),
    moves.FizzleSpell: (),
    moves.SetTick: ("tick",),
    moves.GoFirst: (),
    moves.SetWounds: ("wounds",),
    SetSide: ("side",),
    moves.LeaveLadder: (),
}
"""The moves that rows list, with what each asks for besides its character."""


def view_for(reader: FightReader, perms: Permissions, ambush: tuple[Offer, ...]) -> LadderView:
    """`ambush` has the offers of one that is not yet sprung."""
    fight = reader.fight
    if fight.over:
        ladder = tuple(tick_rows(reader, perms, None, None))
        return LadderView(headline="Over", over=True, turn=fight.turn, phase="over", rungs=ladder)
    if ambush:
        ladder = tuple(tick_rows(reader, perms, None, None))
        view = LadderView(headline=UNSPRUNG_HEADLINE, turn=1, phase="declaring", rungs=ladder)
        return view.but(offers=(*ambush, *_asides(view)))
    wait, tick, pending = reader.wait(perms), reader.tick_for(perms), reader.pending
    view = LadderView(
        headline=f"Turn {fight.turn} · declaring",
        turn=fight.turn,
        phase="declaring" if tick is None else "ticks",
        tick=tick,
        waiting=(wait,),
        decided=perms.gm and _one_side_is_down(reader),
        rungs=tuple(tick_rows(reader, perms, tick, wait.character)),
        open_cards=tuple(
            _open_card(reader, each) for each in fight.exchanges if perms.gm and reader.intact(each)
        ),
    )
    if tick is None:
        own = (key for key in reader.fighters if perms.controls(key))
        standing = (key for key in own if reader.takes_turn(key))
        view = view.but(declarations=tuple(declaration(reader, key) for key in standing))
    else:
        view = view.but(headline=f"Turn {fight.turn} · {tick_name(tick)} · {wait.text}")
        if wait.character and perms.controls(wait.character):
            if pending:
                view = view.but(prompt=prompt(reader, perms, *pending))
            else:
                view = view.but(move=next_move(reader, perms, wait.character, tick))
    return view.but(offers=tuple(_offers(reader, perms, view)))


def _open_card(reader: FightReader, exchange: Exchange) -> OpenCard:
    what = exchange.casting.spell.name if exchange.casting else exchange.label.lower()
    if exchange.target and (exchange.share or read_part(exchange.card)):
        what += f" on {reader.name(exchange.target)}"
    return OpenCard(
        card=exchange.card,
        title=f"{reader.name(exchange.actor)}'s {what}",
        steps=steps_of(exchange),
        target=exchange.target,
        kind=exchange.kind,
        answered=exchange.guard is not None,
        rolls=tuple(open_roll(exchange, step) for step in steps_of(exchange)),
        wounds=wounds_dealt(exchange),
        other_defences=_other_defences(exchange),
    )


def open_roll(exchange: Exchange, step: Step) -> OpenRoll:
    dice = difficulty = successes = None
    if step in exchange.counted:
        roll = exchange.thrown[step].roll
        dice, successes = max(0, total(roll.pool)), roll.successes or 0
        difficulty = Stakes.model_validate(roll.question).difficulty
    elif (ask := exchange.asks) and ask.kind == "dice":
        dice, difficulty = total(ask.pool), ask.stakes.difficulty
    return OpenRoll(
        roll=step,
        dice=exchange.ruled_dice.get(step, dice),
        difficulty=exchange.ruled_difficulty.get(step, difficulty),
        successes=exchange.ruled_successes.get(step, successes),
    )


def wounds_dealt(exchange: Exchange) -> int | None:
    if not deals_wounds(exchange):
        return None
    before, after = exchange.target_wounds or (0, 0)
    return abs(after - before) if exchange.ruled_wounds is None else exchange.ruled_wounds


def _other_defences(exchange: Exchange) -> tuple[str, ...]:
    if not (exchange.guard and exchange.weapon and exchange.connected):
        return ()
    ways = (*defences_against(exchange.weapon), "take")
    return tuple(way for way in ways if way != exchange.guard.way)


def _offer(move: type[Action], *asks: str, main: bool = False, **fields: object) -> Offer:
    return Offer.of(move, **fields).but(asks=asks, main=main)


def _offers(reader: FightReader, perms: Permissions, view: LadderView) -> Iterator[Offer]:
    if view.prompt:
        yield from view.prompt.answers
    if view.move:
        yield from _with_an_action(view.move)
    if any(not each.handed_in for each in view.declarations):
        yield _offer(moves.DeclareActions, "character", "actions")
        yield _offer(moves.OwnInitiative, "character", "faces")
    if perms.gm and view.tick is None and not all(row.down for row in view.rows):
        yield _offer(moves.RollInitiative, main=not view.decided)
    yield from _asides(view)
    if view.open_cards:
        yield _offer(moves.OverrideCard, "roll", "dice", "difficulty", "successes", "wounds")
    if any(card.target for card in view.open_cards):
        yield _offer(moves.CorrectAttack, "target", "kind")
    if perms.gm:
        yield _offer(moves.EndLadder, main=view.decided)


def _asides(view: LadderView) -> Iterator[Offer]:
    listed = {name for row in view.rows if row.controls for name in row.controls.actions}
    for move, asks in ASIDES.items():
        if move.name in listed:
            yield _offer(move, "character", *asks)


def _with_an_action(move: LadderMove) -> Iterator[Offer]:
    who, weapon = move.character, move.weapons[0]
    if move.group:
        yield _offer(moves.GroupAttack, "characters", "target")
    if not move.warning:
        if weapon.foes or weapon.allies:
            attack = _offer(moves.LadderAttack, "target", "weapon", main=True, character=who)
            yield attack.but(preview=weapon.preview)
        if move.spells:
            several = ["targets"] if any(each.most_targets > 1 for each in move.spells) else []
            yield _offer(moves.CastSpell, "spell", "target", *several, character=who)
        yield _offer(moves.Flee, character=who)
    yield _offer(moves.OtherRoll, "traits", "difficulty", character=who)
    yield _offer(moves.HoldAction, character=who)
    yield _offer(moves.PassAction, character=who)


def _one_side_is_down(reader: FightReader) -> bool:
    fighting = [key for key in reader.fighters if reader.side(key) != "neutral"]
    standing = [key for key in fighting if not reader.sheet(key).down]
    return set(map(reader.side, fighting)) != set(map(reader.side, standing))
