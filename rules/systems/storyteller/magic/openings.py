"""A casting or a hazard as an exchange, which is then played as it would be in a fight."""

from rules.dice.rolls import extra_dice, total
from rules.dice.throwing import check_pool, throw
from rules.procedures.effects import EFFECT_CARD
from rules.systems.storyteller.fight import exchanges
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects import shares
from rules.systems.storyteller.fight.effects.spells import chosen_targets
from rules.systems.storyteller.fight.on_turn import pick, ready, spell_cost
from rules.systems.storyteller.fight.pools import spell_pool
from rules.systems.storyteller.fight.state import NO_TURN, Casting, Exchange, Pool
from rules.systems.storyteller.gear import Spell
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.magic.requests import StorytellerCast, StorytellerHazard
from rules.systems.storyteller.rolls.pools import soak_pool, with_ticks
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values import limits
from rules.values.refusals import BadInput, NotNow


def casting_pool(
    sheet: StorytellerSheet, spell: Spell, asked: StorytellerCast, house: StorytellerHouseRules
) -> Pool:
    pool = with_ticks(sheet, spell_pool(sheet, spell, house), asked.using, house)
    pool += extra_dice(asked.modifier)
    check_pool(total(pool))
    return pool


def cast(draft: FightDraft, caster: str, asked: StorytellerCast) -> dict[str, int]:
    """Gives what it cost."""
    sheet = draft.sheet(caster)
    spell = pick(sheet.spells, asked.spell, "spell")
    targets = chosen_targets(draft, spell, None, [str(each) for each in asked.targets])
    if sheet.down:
        raise NotNow(f"{draft.name(caster)} is down, and can't cast.")
    pool, cost = (
        casting_pool(sheet, spell, asked, draft.house),
        spell_cost(sheet, spell, asked.spend),
    )
    draft.pay(caster, cost)
    typed = ready(draft, caster, "spell", pool, asked.faces, willpower=asked.willpower)
    if asked.effect_faces is not None:
        if spell.effect == "none":
            raise BadInput(f"{spell.name} rolls no damage or healing.", field="effect_faces")
        if spell.per_success and (asked.faces is None or spell.resistible):
            reason = f"How many dice {spell.name} has isn't known yet, so the server rolls them."
            raise BadInput(reason, field="effect_faces")
        typed[spell.effect] = asked.effect_faces
    exchange = _exchange(draft, caster, spell, targets)
    exchanges.begin(draft, exchange.but(label=pool[0].label, pool=pool, typed=typed))
    if draft.pending and asked.effect_faces is not None:
        # Only typed dice that don't fit can stop it, and this says how many it takes.
        ask, faces = draft.pending[1], asked.effect_faces
        throw(total(ask.pool), draft.dice, faces, again=ask.stakes.again, field="effect_faces")
    return cost


def befall(draft: FightDraft, source: str, asked: StorytellerHazard) -> None:
    victims = tuple(each for each in draft.fighters if each != source)
    spell = Spell(
        name=draft.name(source),
        effect="damage",
        dice=asked.dice,
        kind=asked.kind,
        targets=limits.COMBATANTS,
    )
    exchange = _exchange(draft, source, spell, victims).but(hazard=True)
    if asked.faces is not None:
        throw(asked.dice, draft.dice, asked.faces, again=10)
        exchange = exchange.but(typed={"damage": asked.faces})
    if asked.soak_faces is not None and exchange.casting:
        if len(victims) > 1:
            raise BadInput("Real soak dice are for one victim at a time.", field="soak_faces")
        dice = min(limits.POOL, total(soak_pool(draft.sheet(victims[0]), asked.kind)))
        throw(dice, draft.dice, asked.soak_faces, again=10, field="soak_faces")
        (share,) = shares.line_up(draft, exchange, exchange.casting)
        draft.record(shelved=(share.but(typed={"soak": asked.soak_faces}),))
    exchanges.begin(draft, exchange)


def _exchange(draft: FightDraft, actor: str, spell: Spell, targets: tuple[str, ...]) -> Exchange:
    card, first = f"{EFFECT_CARD}{draft.game.token}", next(iter(targets), None)
    spell = spell.but(description="")
    return Exchange(
        card=card,
        turn=NO_TURN,
        tick=0,
        actor=actor,
        target=first if spell.targets == 1 else None,
        label=spell.name,
        pool=(),
        difficulty=spell.difficulty,
        casting=Casting(
            spell=spell, target=first, others=targets[1:], action=0, modifier=0, due=0, card=card
        ),
        kind=spell.kind,
        # Nobody is asked about a botch: Luck is a tap on the card, as for any roll from a sheet.
        botches_kept=("spell",),
    )
