"""The moves that a viewer has in a fight."""

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from rules.dice.rolls import Preview
from rules.procedures.board.state import members_present
from rules.procedures.protocol import Offer, Option
from rules.procedures.spending import roller_options, worth_asking
from rules.systems.unknown import harm
from rules.systems.unknown.fight import previews
from rules.systems.unknown.fight.moves import DealDamage, Harm, Rally, Resist, Strike, Survive
from rules.systems.unknown.fight.pools import attack_roll, attacks_of, damage_of
from rules.systems.unknown.fight.state import Blow, FightGame
from rules.systems.unknown.gear import UNARMED, UnknownAttack
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.rolls import odds
from rules.systems.unknown.rolls.pools import Bonuses
from rules.systems.unknown.tracks import HEALTH, TRACKS, Track, is_out
from rules.values.words import dice_count, listed, percent
from rules.visibility import Permissions

BONUSES = tuple(Bonuses.model_fields)
MOST_SHORTCUTS = 3
"""One-tap attacks on a row. The rest are in the full form."""
NO_ATTACKS = "To attack with a weapon in one tap, open the sheet and choose Edit, then Add attack."


def attacks_on(
    game: FightGame, perms: Permissions, target: UnknownCharacter, ready: Sequence[UnknownCharacter]
) -> list[Offer]:
    """One tap each. A player's characters strike at the other side; the GM's take turns."""
    state = game.state
    rivals = [
        each
        for each in ready
        if perms.controls(each.id)
        and state.opposed(each, target)
        and state.side_of(each) != "neutral"
    ]
    if HEALTH.is_gone(target.sheet) or (target.npc and is_out(target.sheet)):
        return []
    if perms.gm:
        rivals = sorted((each for each in rivals if each.npc), key=lambda each: each.hidden)
    pairs = [
        (attacker, attack)
        for attacker in (rivals[:1] if perms.gm else rivals)
        for attack in attacks_of(attacker.sheet)
        if not harm.beyond_harm(target.sheet, TRACKS[attack.track])
    ]
    offers = [_attack(game, perms, *pair, target) for pair in pairs[:MOST_SHORTCUTS]]
    # One tap must not spring an ambush.
    pack = [each.id for each in rivals if not each.hidden]
    if perms.gm and offers and len(pack) > 1:
        label = "Both attack" if len(pack) == 2 else f"All {len(pack)} attack"
        offers.append(Offer.of(Strike, label, attackers=pack, defender=target.id))
    return offers


def _attack(
    game: FightGame,
    perms: Permissions,
    attacker: UnknownCharacter,
    attack: UnknownAttack,
    target: UnknownCharacter,
) -> Offer:
    prepared = attack_roll(attacker.sheet, attack, game.house)
    shown = previews.of_attack(perms, prepared, attack, target, game.house)
    hint = f"{percent(shown.success)} {shown.against}"
    if perms.reads(target):
        hint = previews.attack_odds_in_words(
            shown.success, attacker.sheet, attack, target.sheet, game.house
        )
    if shown.dice > 0:
        hint = f"{dice_count(shown.dice)} · {hint}"
    if attack.skill and not attacker.sheet.skill_named(attack.skill):
        hint = f"{attack.skill} 0 · {hint}"
    who = f"{attacker.name} attacks" if perms.gm or len(perms.plays) > 1 else "Attack"
    label = f"{who}: {attack.name}"
    return Offer(
        action=Strike.name,
        label=f"{label} (Chance roll)" if shown.dice <= 0 else label,
        fields={"attackers": [attacker.id], "defender": target.id, "attack": attack.name},
        preview=shown,
        hint=hint,
        main=True,
    )


def rallies_left(game: FightGame, who: UnknownCharacter) -> list[Track]:
    return [
        track
        for track in TRACKS.values()
        if harm.may_rally(who.sheet, track) and (who.id, track.key) not in game.state.rallied
    ]


def own_moves(
    game: FightGame, perms: Permissions, who: UnknownCharacter, targets: Sequence[UnknownCharacter]
) -> Iterator[Offer]:
    """What someone that this viewer plays can do, unasked."""
    sheet = who.sheet
    for track in rallies_left(game, who):
        rallying = harm.rally_roll(sheet, track, game.house)
        hopeless = harm.why_hopeless(rallying)
        roll = Offer.of(Rally, f"Roll to {track.rally}", character=who.id, track=track.key)
        full = roll.but(asks=(*BONUSES, "faces"), options=roller_options(who.sheet), hint=hopeless)
        if hopeless:
            yield full
        else:
            yield roll.but(preview=odds.preview(rallying), main=True)
            yield full.but(label=f"{roll.label} another way", minor=True)
    # A foe lists no other foe, or a large board's offers would grow with its square.
    state = game.state
    lone = not who.npc or state.side_of(who) != "foes"
    others = [
        each
        for each in targets
        if each.id != who.id and (lone or not each.npc or state.side_of(each) != "foes")
    ]
    free = perms.gm or who.id not in state.acted
    if others and free and not (is_out(sheet) or state.is_surprised(who.id)):
        others.sort(key=lambda each: (not state.opposed(who, each), is_out(each.sheet)))
        yield _full_attack(game, perms, who, others)
    if perms.gm and not HEALTH.is_gone(sheet):
        yield Offer.of(Harm, character=who.id).but(asks=("track", "damage", "faces"), minor=True)


def _full_attack(
    game: FightGame, perms: Permissions, who: UnknownCharacter, targets: Sequence[UnknownCharacter]
) -> Offer:
    attacks = dict.fromkeys(attack.name for attack in (*attacks_of(who.sheet), UNARMED))
    fields = {"attackers": [who.id], "extra_action": who.id in game.state.acted}
    first = ("defender", "attack", "skill") if who.sheet.attacks else ("defender", "skill")
    unasked = {*fields, *first, "attack", *(() if perms.gm else ("damage", "defence_faces"))}
    return Offer(
        action=Strike.name,
        label="Attack again" if fields["extra_action"] else "Other attack",
        fields=fields,
        asks=(
            *first,
            *worth_asking(who.sheet, (n for n in Strike.model_fields if n not in unasked)),
        ),
        options={
            "defender": _people(targets),
            "attack": _named(attacks),
            "skill": _skills(who),
            **roller_options(who.sheet),
        },
        no_default=() if game.state.opposed(who, targets[0]) else ("defender",),
        hint="" if who.sheet.attacks or who.npc else NO_ATTACKS,
        minor=perms.gm,
    )


def group_attack(
    game: FightGame, ready: Sequence[UnknownCharacter], targets: Sequence[UnknownCharacter]
) -> Iterator[Offer]:
    foes = [each for each in ready if each.npc]
    if foes and len(targets) > 1:
        targets = sorted(targets, key=lambda each: game.state.side_of(each) != "party")
        likely = all(game.state.opposed(each, targets[0]) for each in foes)
        yield Offer(
            action=Strike.name,
            label="Pick attackers",
            asks=("attackers", "defender", "circumstance", "advantage", "modifier", "damage"),
            options={"attackers": _people(foes), "defender": _people(targets)},
            no_default=() if likely else ("defender",),
        )


def targets(game: FightGame, perms: Permissions) -> list[UnknownCharacter]:
    return [
        each
        for each in members_present(game)
        if perms.sees(each) and not HEALTH.is_gone(each.sheet)
    ]


def answers(game: FightGame, blows: Sequence[Blow]) -> Iterator[Offer]:
    """To blows that wait for the same roll from the same character."""
    blow, who = blows[0], game.cast[blows[0].answerer]
    if blow.stage == "defence":
        return _defences(game, who, blows)
    return (_damage if blow.stage == "damage" else _survival)(game, who, blow)


def _survival(game: FightGame, who: UnknownCharacter, blow: Blow) -> Iterator[Offer]:
    track = TRACKS[blow.attack.track]
    shown = previews.of_survival(who.sheet, blow, game.house)
    roll = Offer.of(Survive, f"Roll to {track.survive}", **_about(blow))
    yield roll.but(preview=shown, hint=f"{percent(shown.success)} to make it", main=True)
    yield roll.but(
        label="Roll another way", asks=(*BONUSES, "faces"), options=roller_options(who.sheet)
    )


def _defences(game: FightGame, who: UnknownCharacter, blows: Sequence[Blow]) -> Iterator[Offer]:
    blow, several = blows[0], len(blows) > 1
    shown = [previews.of_defence(who.sheet, each, game.house) for each in blows]
    pools = dict.fromkeys(map(_defence_name, shown))
    every = f" against {len(blows)} attacks" if several else ""
    avoids = percent(prod(each.success for each in shown))
    yield Offer(
        action=Resist.name,
        label=f"Defend: {listed(list(pools))}{every}",
        fields={"character": who.id},
        preview=shown[0],
        hint=f"{avoids} to avoid {'them all' if several else 'it'}",
        main=True,
    )
    yield Offer(
        action=Resist.name,
        label="Defend one at a time" if several else "Defend another way",
        fields=_about(blow),
        hint=f"Against {game.cast[blow.attacker].name} first." if several else "",
        asks=worth_asking(who.sheet, ("skill", *BONUSES, "spend", "faces")),
        options={"skill": _skills(who), **roller_options(who.sheet)},
    )
    taking = "Take the first" if several else "Take it"
    yield Offer.of(Resist, taking, **_about(blow), take_it=True)


def _defence_name(shown: Preview) -> str:
    terms = (term for term in shown.pool if not term.rule)
    traits = " + ".join(term.label if term.dice else f"{term.label} 0" for term in terms)
    return f"{traits} (Chance roll)" if shown.dice <= 0 else traits


def _damage(game: FightGame, who: UnknownCharacter, blow: Blow) -> Iterator[Offer]:
    shown = odds.preview(damage_of(blow, who.sheet, game.house))
    roll = Offer.of(DealDamage, **_about(blow))
    yield roll.but(label=f"{shown.button} for damage", preview=shown, main=True)
    yield roll.but(
        label="Other damage", asks=("faces", "damage", *BONUSES), options=roller_options(who.sheet)
    )
    if shown.dice <= 0:
        yield roll.but(label="No damage", fields={**_about(blow), "damage": 0})


def _about(blow: Blow) -> dict[str, str]:
    return {"character": blow.answerer, "blow": blow.id}


def _people(people: Iterable[UnknownCharacter]) -> tuple[Option, ...]:
    return tuple(Option(value=each.id, label=each.name) for each in people)


def _named(names: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(value=name, label=name) for name in names)


def _skills(who: UnknownCharacter) -> tuple[Option, ...]:
    skills = sorted(who.sheet.every_skill().items(), key=lambda skill: (-skill[1], skill[0]))
    return tuple(Option(value=name, label=f"{name} {rating}") for name, rating in skills)
