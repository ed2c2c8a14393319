"""The condition that a spell leaves on its target."""

import hashlib

from rules.sheets.modifiers import Condition
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.resolution import Resolution
from rules.systems.storyteller.fight.state import ConditionChange, Effect, Exchange
from rules.systems.storyteller.gear import in_words
from rules.values import limits
from rules.values.folding import folded


def leave(resolution: Resolution, target: str, condition: Condition) -> None:
    """It takes the place of one of the same name, so casting twice doesn't double it."""
    draft, name = resolution.draft, resolution.draft.name(target)
    borne, wanted = draft.sheet(target).conditions, folded(condition.name)
    same = (key for key, each in sorted(borne.items()) if folded(each.name) == wanted)
    key = next(same, f"spell-{hashlib.blake2b(wanted.encode(), digest_size=4).hexdigest()}")
    if resolution.exchange.condition_set:
        resolution.say(f"{name}'s conditions stay as they were set", target, vague="")
        return
    if key not in borne and len(borne) >= limits.ENTRIES:
        resolution.say(f"{name}'s sheet has no room for another condition", target, vague="")
        return
    change = ConditionChange(key=key, before=borne.get(key), after=condition)
    resolution.apply(Effect(character=target, condition=change))
    if counted := draft.fighters[target].acted_under:
        draft.mark(target, acted_under={k: turns for k, turns in counted.items() if k != key})
    text = f"{name} is now {in_words(condition)}"
    resolution.say(text, target, vague=f"The spell takes hold of {name}", tone="magic")


def keep_conditions(draft: FightDraft) -> None:
    """No open card takes back, or leaves again, a condition that was changed or ended since."""
    expected: dict[tuple[str, str], Condition | None] = {}

    def kept(exchange: Exchange) -> Exchange:
        for effect in exchange.effects:
            if (change := effect.condition) and effect.character in draft.fighters:
                place = effect.character, change.key
                now = expected.get(place, draft.sheet(effect.character).conditions.get(change.key))
                if now != change.after:
                    others = tuple(each for each in exchange.effects if each is not effect)
                    return exchange.but(condition_set=True, effects=others)
                expected[place] = change.before
        return exchange

    newest_first = [kept(each) for each in reversed(draft.fight.exchanges)]
    draft.record(exchanges=tuple(reversed(newest_first)))
