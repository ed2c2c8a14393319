"""The moves that a seat has in a fight."""

from collections.abc import Iterable, Iterator, Sequence

from rules.board import present
from rules.procedures import Offer, Option, Seat
from rules.unknown import harm, odds
from rules.unknown.fight import forecast
from rules.unknown.fight.moves import DealDamage, Harm, Rally, Resist, Strike, Survive
from rules.unknown.fight.pools import attack_attempt, attacks_of, damage_attempt, defence_attempt
from rules.unknown.fight.state import Blow, Fight
from rules.unknown.gear import UNARMED, UnknownAttack
from rules.unknown.harm import Someone
from rules.unknown.pools import Edges
from rules.unknown.tracks import HEALTH, TRACKS, is_out
from rules.words import counted, percent

EDGES = tuple(Edges.model_fields)
MOST_SHORTCUTS = 3
"""One-tap attacks on a row. The rest are in the full form."""


def attacks_on(table: Fight, seat: Seat, target: Someone, ready: Sequence[Someone]) -> list[Offer]:
    """One tap each. A player's characters strike at foes; the GM's foes take turns."""
    rivals = [each for each in ready if each.npc != target.npc and seat.controls(each.id)]
    if HEALTH.is_gone(target.sheet) or (target.npc and is_out(target.sheet)):
        return []
    if seat.gm:
        rivals = sorted((each for each in rivals if each.npc), key=lambda each: each.hidden)
    pairs = [
        (attacker, attack)
        for attacker in (rivals[:1] if seat.gm else rivals)
        for attack in attacks_of(attacker.sheet)
        if not harm.beyond_harm(target.sheet, TRACKS[attack.track])
    ]
    offers = [_attack(table, seat, *pair, target) for pair in pairs[:MOST_SHORTCUTS]]
    # One tap must not spring an ambush.
    pack = [each.id for each in rivals if not each.hidden]
    if seat.gm and offers and len(pack) > 1:
        fields = {"attackers": pack, "defender": target.id}
        offers.append(Offer(action=Strike.name, label=f"All {len(pack)} attack", fields=fields))
    return offers


def _attack(
    table: Fight, seat: Seat, attacker: Someone, attack: UnknownAttack, target: Someone
) -> Offer:
    tried = attack_attempt(attacker.sheet, attack, table.house)
    shown = forecast.of_attack(seat, tried, attack, target, table.house)
    hint = f"{percent(shown.success)} {shown.against}"
    if seat.reads(target):
        hint = forecast.prospects(shown.success, attacker.sheet, attack, target.sheet, table.house)
    who = f"{attacker.name} attacks" if seat.gm or len(seat.plays) > 1 else "Attack"
    label = f"{who}: {attack.name}"
    return Offer(
        action=Strike.name,
        label=f"{label} (Chance roll)" if shown.dice <= 0 else label,
        fields={"attackers": [attacker.id], "defender": target.id, "attack": attack.name},
        preview=shown,
        hint=hint,
        main=True,
    )


def own_moves(
    table: Fight, seat: Seat, who: Someone, targets: Sequence[Someone]
) -> Iterator[Offer]:
    """What someone that this seat plays can do, unasked."""
    sheet = who.sheet
    for track in TRACKS.values():
        if harm.may_rally(sheet, track) and (who.id, track.key) not in table.state.rallied:
            rallying = harm.rally_attempt(sheet, track, table.house)
            hopeless = harm.hopelessness(rallying)
            yield Offer(
                action=Rally.name,
                label=f"Roll to {track.rally}",
                fields={"character": who.id, "track": track.key},
                asks=(*EDGES, "faces") if hopeless else (),
                options=_items(who),
                preview=odds.preview(rallying),
                hint=hopeless,
                main=not hopeless,
            )
    # A foe lists only the party, or a large board's offers would grow with its square.
    others = [each for each in targets if each.id != who.id and not (each.npc and who.npc)]
    if others and not is_out(sheet) and (seat.gm or who.id not in table.state.acted):
        yield _full_attack(table, seat, who, sorted(others, key=lambda each: each.npc == who.npc))
    if seat.gm and not HEALTH.is_gone(sheet):
        asks = ("track", "damage", "faces")
        yield Offer(
            action=Harm.name, label=Harm.title, fields={"character": who.id}, asks=asks, minor=True
        )


def _full_attack(table: Fight, seat: Seat, who: Someone, targets: Sequence[Someone]) -> Offer:
    attacks = dict.fromkeys(attack.name for attack in (*attacks_of(who.sheet), UNARMED))
    fields = {"attackers": [who.id], "extra_action": who.id in table.state.acted}
    first = ("defender", "attack", "skill")
    unasked = {*fields, *first, *(() if seat.gm else ("damage", "defence_faces"))}
    return Offer(
        action=Strike.name,
        label="Attack again" if fields["extra_action"] else "Other attack",
        fields=fields,
        asks=(*first, *(name for name in Strike.model_fields if name not in unasked)),
        options={
            "defender": _people(targets),
            "attack": _named(attacks),
            "skill": _skills(who),
            **_items(who),
        },
        minor=seat.gm,
    )


def group_attack(ready: Sequence[Someone], targets: Sequence[Someone]) -> Iterator[Offer]:
    foes = [each for each in ready if each.npc]
    if foes and len(targets) > 1:
        yield Offer(
            action=Strike.name,
            label="Pick attackers",
            asks=("attackers", "defender", "circumstance", "advantage", "modifier", "damage"),
            options={
                "attackers": _people(foes),
                "defender": _people(sorted(targets, key=lambda each: each.npc)),
            },
        )


def targets(table: Fight, seat: Seat) -> list[Someone]:
    return [each for each in present(table) if seat.sees(each) and not HEALTH.is_gone(each.sheet)]


def answers(table: Fight, blow: Blow) -> Iterator[Offer]:
    """To a blow that waits."""
    who = table.cast[blow.answerer]
    if blow.stage == "defence":
        return _defences(table, who, table.state.waiting_for(who.id, "defence"))
    return (_damage if blow.stage == "damage" else _survival)(table, who, blow)


def _survival(table: Fight, who: Someone, blow: Blow) -> Iterator[Offer]:
    track = TRACKS[blow.attack.track]
    shown = forecast.of_survival(who.sheet, blow, table.house)
    roll = Offer(action=Survive.name, label=f"Roll to {track.survive}", fields=_about(blow))
    yield roll.but(preview=shown, hint=f"{percent(shown.success)} to make it", main=True)
    yield roll.but(label="Roll another way", asks=(*EDGES, "faces"), options=_items(who))


def _defences(table: Fight, who: Someone, blows: Sequence[Blow]) -> Iterator[Offer]:
    blow, fields = blows[0], {"character": who.id}
    usual = defence_attempt(who.sheet, blow.attack, table.house)
    traits = " + ".join(term.label for term in usual.pool if not term.rule)
    shown = forecast.of_defence(who.sheet, blow, table.house)
    every = f" against {counted(len(blows), 'attack')}" if len(blows) > 1 else ""
    yield Offer(
        action=Resist.name,
        label=f"{'Take a Chance roll' if usual.dice <= 0 else traits}{every}",
        fields=fields,
        preview=shown,
        hint=f"{percent(shown.success)} to avoid {'the first' if every else 'it'}",
        main=True,
    )
    yield Offer(
        action=Resist.name,
        label="Defend another way",
        fields=_about(blow),
        asks=("skill", *EDGES, "faces"),
        options={"skill": _skills(who), **_items(who)},
    )
    yield Offer(action=Resist.name, label="Take it", fields={**_about(blow), "take_it": True})


def _damage(table: Fight, who: Someone, blow: Blow) -> Iterator[Offer]:
    shown = odds.preview(damage_attempt(who.sheet, blow.attack, table.house))
    roll = Offer(action=DealDamage.name, label=DealDamage.title, fields=_about(blow))
    yield roll.but(label=f"{shown.button} for damage", preview=shown, main=True)
    yield roll.but(label="Other damage", asks=("faces", "damage", *EDGES), options=_items(who))
    if shown.dice <= 0:
        yield roll.but(label="No damage", fields={**_about(blow), "damage": 0})


def _about(blow: Blow) -> dict[str, str]:
    return {"character": blow.answerer, "blow": blow.id}


def _people(people: Iterable[Someone]) -> tuple[Option, ...]:
    return tuple(Option(value=each.id, label=each.name) for each in people)


def _named(names: Iterable[str]) -> tuple[Option, ...]:
    return tuple(Option(value=name, label=name) for name in names)


def _skills(who: Someone) -> tuple[Option, ...]:
    skills = sorted(who.sheet.skills.items(), key=lambda skill: (-skill[1], skill[0]))
    return tuple(Option(value=name, label=f"{name} {rating}") for name, rating in skills)


def _items(who: Someone) -> dict[str, tuple[Option, ...]]:
    items = sorted(who.sheet.items.items())
    usable = (Option(value=key, label=item.name) for key, item in items if item.bears_on_rolls)
    return {"using": tuple(usable)}
