"""Several NPCs on one tick, attacking with one press. Each attack is an exchange of its own."""

from itertools import takewhile

from rules.dice.rolls import extra_dice
from rules.systems.storyteller.fight import exchanges, moves
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects.attacks import HELPLESS
from rules.systems.storyteller.fight.pools import action_penalty, arsenal, attack_pool
from rules.systems.storyteller.fight.reader import FightReader, tick_name
from rules.systems.storyteller.fight.state import Exchange, Group
from rules.values.card_parts import part_key
from rules.values.refusals import BadInput, NotNow

OPEN_ATTACKS = 6
"""How many of a group's attacks stay open to Luck and rulings. Each keeps its dice in the state."""


def ready_together(reader: FightReader) -> list[str]:
    """The NPC who is up, and those like them who act before any player character does."""
    queue = [] if reader.pending else reader.queue()
    if not queue or reader.fighters[queue[0].character].cutting_in:
        return []
    tick, lead = queue[0].tick, reader.cast[queue[0].character]
    ahead = takewhile(lambda due: due.tick == tick and reader.cast[due.character].npc, queue)
    return [
        who.id
        for who in (reader.cast[due.character] for due in ahead if not due.spell)
        if (reader.side(who.id), who.hidden) == (reader.side(lead.id), lead.hidden)
        and not who.sheet.pinned
    ]


def enemies_of(reader: FightReader, attacker: str) -> list[str]:
    """Those to spread out over. Nobody is picked at random who is out of sight."""
    return [
        key
        for key in reader.fighters
        if reader.opposed(attacker, key) and not (reader.sheet(key).down or reader.cast[key].hidden)
    ]


def attack(draft: FightDraft, move: moves.GroupAttack) -> None:
    tick, ready = draft.require_tick(), ready_together(draft)
    if not ready:
        raise draft.refuse("No NPC is up to lead a group attack.")
    named = ready if move.characters is None else move.characters
    for key in named:
        if draft.find(key, "characters") not in ready:
            text = f"{draft.name(key)} isn't among those who can attack together now."
            raise NotNow(text, field="characters")
    attackers = tuple(key for key in ready if key in named)
    if not attackers:
        raise BadInput("Tick who attacks.", field="characters")
    target = draft.find(move.target, "target") if move.target else None
    if target in attackers:
        raise BadInput(f"{draft.name(target)} is among the attackers.", field="target")
    if target and draft.sheet(target).down:
        raise NotNow(f"{draft.name(target)} is already down.", field="target")
    if not (target or enemies_of(draft, attackers[0])):
        raise NotNow("They have no enemy standing in sight. Pick a target.", field="target")
    draft.close_luck()
    card = draft.game.token
    heading = f"A group attack · {tick_name(tick)}"
    draft.say(heading, attackers[0], card=part_key(card, 0))
    group = Group(card=card, tick=tick, waiting=attackers, target=target, modifier=move.modifier)
    draft.record(group=group)


def go_on(draft: FightDraft) -> bool:
    """Play the next attack that needs no move, and say whether anything was done."""
    if taken_back := next((each for each in draft.fight.shelved if each.weapon), None):
        _play_again(draft, taken_back)
        return True
    if (group := draft.fight.group) is None:
        return False
    # The GM may have moved, felled or removed some of them while a player was asked.
    due = {each.character for each in draft.queue() if each.tick == group.tick and not each.spell}
    waiting = [key for key in group.waiting if key in due and not draft.sheet(key).pinned]
    target = _target_for(draft, group, waiting[0]) if waiting else None
    if target is None:
        draft.record(group=None)
        return True
    group = group.but(waiting=tuple(waiting[1:]), attacked=(*group.attacked, target))
    draft.record(group=group)
    _strike(draft, group, waiting[0], target)
    return True


def close_older(draft: FightDraft) -> None:
    attacks = sum(1 for each in draft.fight.exchanges if each.weapon)
    if attacks > OPEN_ATTACKS:
        draft.record(exchanges=draft.fight.exchanges[attacks - OPEN_ATTACKS :])


def _target_for(draft: FightDraft, group: Group, attacker: str) -> str | None:
    """Whoever has been attacked least. Among those, their own opponent."""
    if group.target:
        standing = group.target in draft.fighters and not draft.sheet(group.target).down
        return group.target if standing else None
    opponent = draft.fighters[attacker].opponent
    # Across ticks and turns too, so that the first of the party doesn't take every odd blow.
    engaged = [each.opponent for each in draft.fighters.values() if not draft.cast[each.id].hidden]
    return min(
        enemies_of(draft, attacker),
        key=lambda key: (group.attacked.count(key), key != opponent, engaged.count(key)),
        default=None,
    )


def _strike(draft: FightDraft, group: Group, who: str, target: str) -> None:
    sheet, fighter = draft.sheet(who), draft.fighters[who]
    weapon = next(iter(arsenal(sheet).values()))
    pool = attack_pool(sheet, weapon, draft.house)
    pool += action_penalty(fighter.spent + 1, fighter.actions) + extra_dice(group.modifier)
    draft.spend_action(who, due=True)
    draft.mark(who, real_dice=False)
    draft.engage(who, target)
    exchange = Exchange(
        card=part_key(group.card, len(group.attacked)),
        turn=draft.fight.turn,
        tick=group.tick,
        actor=who,
        target=target,
        label="Attack",
        pool=pool,
        difficulty=weapon.difficulty,
        weapon=weapon,
        kind=weapon.kind,
    )
    exchanges.begin(draft, exchange)


def _play_again(draft: FightDraft, exchange: Exchange) -> None:
    """Its action stays spent. Its defence is decided anew if the target's state has changed."""
    draft.unshelve(exchange)
    if not (exchange.target and draft.intact(exchange)):
        return
    guard = exchange.guard
    if guard and (guard.remark.startswith(HELPLESS) or draft.sheet(exchange.target).down):
        exchange = exchange.without("defence").but(guard=None)
    exchanges.begin_again(draft, exchange)
