"""Who may make which move, and what it sets off.

Every refusal comes before the server's dice, so that none can throw away a bad roll.
"""

from hashlib import blake2s

from rules.dice.throwing import Dice, TypedDice
from rules.procedures.board.state import (
    check_unsurprised,
    controlled_member,
    having_acted,
    visible_member,
)
from rules.procedures.protocol import MoveResult
from rules.sheets.actions import has_real_dice
from rules.systems.unknown import harm
from rules.systems.unknown.fight.moves import (
    Answer,
    DealDamage,
    Harm,
    Rally,
    Resist,
    Strike,
    Survive,
)
from rules.systems.unknown.fight.pools import (
    attack_named,
    attack_roll,
    chosen_skill,
    damage_of,
    damage_pool,
    damage_roll,
    defence_roll,
)
from rules.systems.unknown.fight.resolver import AttackResolver
from rules.systems.unknown.fight.state import Blow, FightGame, FightState, Stage
from rules.systems.unknown.gear import UnknownAttack
from rules.systems.unknown.harm import UnknownCharacter
from rules.systems.unknown.rolls.pools import PreparedRoll
from rules.systems.unknown.rolls.rolling import make_roll
from rules.systems.unknown.sheet import UnknownSheet
from rules.systems.unknown.tracks import TRACKS, is_out
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import Permissions

Result = MoveResult[FightState, UnknownSheet]
CHANGEABLE = ("attribute", "resisted_with", "track", "damage_dice")
GMS_NUMBER = "Only the GM can give damage as a number."


def strike(game: FightGame, perms: Permissions, move: Strike, dice: Dice) -> Result:
    defender = visible_member(game, perms, move.defender, "defender")
    attackers = [
        controlled_member(game, perms, key, "attackers") for key in dict.fromkeys(move.attackers)
    ]
    _check_terms(perms, move, len(attackers))
    attacks = [checked_attack(game, perms, move, attacker, defender) for attacker in attackers]
    resolver, state = AttackResolver(game, dice), game.state
    for attacker, (attack, prepared) in zip(attackers, attacks, strict=True):
        # Those whose target is already past harm keep their action.
        if harm.beyond_harm(resolver.cast[defender.id].sheet, TRACKS[attack.track]):
            continue
        roll = make_roll(prepared, dice, move.faces, opposition="opposed")
        blow = Blow(
            id=_blow_id(game, attacker),
            attacker=attacker.id,
            defender=defender.id,
            attack=attack,
            successes=roll.successes or 0,
            damage=move.damage,
            damage_faces=move.damage_faces,
            hold_damage=move.hold_damage or move.faces is not None,
            damage_pool=damage_pool(attacker.sheet, attack, game.house),
        )
        resolver.begin(blow, roll, move.defence_faces, again=attacker.id in state.acted)
        state = having_acted(state, attacker)
    resolver.advance_all()
    return resolver.result(state)


def _blow_id(game: FightGame, attacker: UnknownCharacter) -> str:
    """It neither names nor counts attackers: a player may hold a card that a hidden one began."""
    return blake2s(f"{game.token} {attacker.id}".encode(), digest_size=12).hexdigest()


def _check_terms(perms: Permissions, move: Strike, attackers: int) -> None:
    if move.damage is not None and not perms.gm:
        raise NotAllowed(GMS_NUMBER, field="damage")
    if move.damage is not None and move.damage_faces is not None:
        raise BadInput("Give damage as a number or as dice, not both.", field="damage")
    if move.defence_faces is not None and not perms.controls(move.defender):
        raise NotAllowed("The defence is not yours to roll.", field="defence_faces")
    if attackers > 1 and has_real_dice(move):
        raise BadInput("Real dice go with one attacker at a time.", field="attackers")


def checked_attack(
    game: FightGame,
    perms: Permissions,
    move: Strike,
    attacker: UnknownCharacter,
    defender: UnknownCharacter,
) -> tuple[UnknownAttack, PreparedRoll]:
    """The attack as this move makes it, once nothing speaks against it."""
    if attacker.id == defender.id:
        raise BadInput(f"{attacker.name} can't be both attacker and target.", field="defender")
    if is_out(attacker.sheet):
        raise NotNow(f"{attacker.name} is out of the fight.", field="attackers")
    if not (perms.gm and move.extra_action):
        check_unsurprised(game.state, attacker, "attackers")
        if attacker.id in game.state.acted:
            raise NotNow(f"{attacker.name} has already acted this round.", field="attackers")
    given = ((name, getattr(move, name)) for name in CHANGEABLE)
    changes = {name: value for name, value in given if value is not None}
    if move.skill is not None:
        changes["skill"] = chosen_skill(attacker.sheet, move.skill)
    attack = attack_named(attacker.sheet, move.attack)
    attack = attack.but(**changes) if changes else attack
    harm.refuse_if_beyond_harm(defender, TRACKS[attack.track])
    if move.defence_faces is not None:
        defence = defence_roll(defender.sheet, attack, game.house)
        make_roll(defence, TypedDice(()), move.defence_faces, field="defence_faces")
    if move.damage_faces is not None:
        damage = damage_roll(attacker.sheet, attack, game.house)
        make_roll(damage, TypedDice(()), move.damage_faces, field="damage_faces")
    return attack, attack_roll(attacker.sheet, attack, game.house, move)


def blows_awaiting(
    game: FightGame, perms: Permissions, move: Answer, stage: Stage
) -> tuple[UnknownCharacter, list[Blow]]:
    who = controlled_member(game, perms, move.character, "character")
    blows = [blow for blow in game.state.waiting_for(who.id, stage) if move.blow in ("", blow.id)]
    if not blows:
        raise NotNow(f"No such {stage} roll is due from {who.name}.")
    return who, blows


def resist(game: FightGame, perms: Permissions, move: Resist, dice: Dice) -> Result:
    who, blows = blows_awaiting(game, perms, move, "defence")
    if move.take_it and move.faces is not None:
        raise BadInput("Making no defence takes no dice.", field="faces")
    skill = chosen_skill(who.sheet, move.skill)
    resolver = AttackResolver(game, dice)
    for blow in blows if move.faces is None else blows[:1]:
        sheet = resolver.cast[who.id].sheet
        if is_out(sheet) or harm.beyond_harm(sheet, TRACKS[blow.attack.track]):
            continue
        defence = defence_roll(sheet, blow.attack, game.house, skill, move)
        resolver.defend(blow, None if move.take_it else defence, move.faces)
    resolver.advance_all()
    return resolver.result()


def deal_damage(game: FightGame, perms: Permissions, move: DealDamage, dice: Dice) -> Result:
    who, (blow, *_) = blows_awaiting(game, perms, move, "damage")
    resolver = AttackResolver(game, dice)
    if move.damage is None:
        damage = damage_of(blow, who.sheet, game.house, move)
        resolver.roll_damage(blow, damage, move.faces)
    elif move.damage and not perms.gm:
        raise NotAllowed(GMS_NUMBER, field="damage")
    elif move.faces is not None:
        raise BadInput("Give damage as a number or as dice, not both.", field="damage")
    else:
        resolver.set_damage(blow, move.damage)
    resolver.advance_all()
    return resolver.result()


def survive(game: FightGame, perms: Permissions, move: Survive, dice: Dice) -> Result:
    blow = blows_awaiting(game, perms, move, "survival")[1][0]
    resolver = AttackResolver(game, dice)
    resolver.apply_damage(blow, move, move.faces)
    resolver.advance_all()
    return resolver.result()


def rally(game: FightGame, perms: Permissions, move: Rally, dice: Dice) -> Result:
    who, track = controlled_member(game, perms, move.character, "character"), TRACKS[move.track]
    rallied = game.state.rallied
    if (who.id, track.key) in rallied and not perms.gm:
        raise NotNow(f"{who.name} has already rolled to {track.rally} this round.")
    resolver = AttackResolver(game, dice)
    resolver.record(who, harm.rally(who, track, game.house, dice, move, move.faces))
    return resolver.result(game.state.but(rallied=(*rallied, (who.id, track.key))))


def inflict(game: FightGame, perms: Permissions, move: Harm, dice: Dice) -> Result:
    who, track = visible_member(game, perms, move.character, "character"), TRACKS[move.track]
    resolver = AttackResolver(game, dice)
    resolver.record(who, harm.suffer(who, track, move.damage, game.house, dice, typed=move.faces))
    resolver.advance_all()
    return resolver.result()
