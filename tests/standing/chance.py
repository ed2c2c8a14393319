"""Random requests for a system's actions. The rules are tried first, so that most are allowed."""

from contextlib import suppress
from dataclasses import replace

from rules.values.model import parse
from rules.values.refusals import Refusal
from rules.visibility import Permissions
from tests.rules.dice.scripted import SeededDice
from web.bodies import schema_of

GM = Permissions(gm=True)
TRIES = 6
OFTEN_SET = {"character", "target", "faces", "difficulty", "hold_damage", "specialisation", "skill"}
WORDS = {"spell": "Firebolt", "strain": "ribs", "label": "Ça va 🎲", "skill": "Melee"}
NEVER_SET = {"force", "card", "blow"}


def offers_in(value):
    """All that an answer of the API holds."""
    if isinstance(value, dict) and {"action", "fields", "asks"} <= value.keys():
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from offers_in(each)


def made_up(chance, action, cast, options=None):
    """A value for each required field, and for some of the others."""
    schema, body = schema_of(action), {}
    for name, field in schema["properties"].items():
        odds = 0 if name in NEVER_SET else 0.5 if name in OFTEN_SET else 0.1
        if name in schema.get("required", ()) or chance.random() < odds:
            offered = [each.value for each in (options or {}).get(name, ())]
            value = chance.choice(offered) if offered else _value(chance, name, field, cast)
            body |= {} if value is None else {name: value}
    return body


def _value(chance, name, field, cast):
    field = field.get("anyOf", [field])[0]
    if "enum" in field:
        return chance.choice(field["enum"])
    match field.get("type"):
        case "boolean":
            return chance.random() < 0.5
        case "integer":
            least = max(field.get("minimum", 0), 0)
            return chance.randint(least, min(field.get("maximum", 100), least + 4))
        case "array" if name.endswith("faces"):
            return [chance.randint(1, 10) for _ in range(chance.randint(1, 6))]
        case "array":
            return [chance.choice(cast)] if name == "attackers" and cast else None
        case "string" if name in ("character", "target", "defender"):
            return chance.choice(cast) if cast else None
        case "string":
            return WORDS.get(name)
    return None


def _moves(chance, procedure, game, moves, cast, offers=()):
    """For each of these moves that is allowed now: it, some fields for it, and the game after."""
    for move in moves:
        offered = [offer for offer in offers if offer.action == move.name]
        picked = [chance.choice(offered) if offered else None for _ in range(TRIES)]
        requests = [
            (offer.fields if offer else {}) | made_up(chance, move, cast, offer and offer.options)
            for offer in picked
        ]
        for body in (*requests, *(offer.fields for offer in offered)):
            with suppress(Refusal):
                result = procedure.play(game, GM, parse(move, body), SeededDice(0))
                changed = {
                    key: replace(game.cast[key], sheet=sheet)
                    for key, sheet in result.sheets.items()
                }
                yield move, body, replace(game, state=result.state, cast={**game.cast, **changed})
                break


def _actions(chance, characters, house, actions):
    """For each of these sheet actions that someone may take: it, its fields, and they after it."""
    for action in actions:
        for who in chance.sample(characters, len(characters)):
            with suppress(Refusal):
                body = made_up(chance, action, [])
                done = parse(action, body).apply(who, house, SeededDice(0))
                yield action, body, replace(who, sheet=done.sheet)
                break


def _best(allowed, untried, next_from):
    """The first that is untried, or opens the way to one that is. Failing that, the first."""
    first = None
    for action, body, after in allowed:
        if not untried or action in untried or any(next_from(body, after)):
            return action, body, after
        first = first or (action, body, after)
    return first


def move_in(chance, run, moves, untried):
    """One of these moves that the run allows now, and its fields."""
    procedure, game = run.procedure, run.game("trial")

    def next_from(body, after):
        named = [who for who in game.cast if who in body.values()]
        over = procedure.over(after.state)
        return () if over else _moves(chance, procedure, after, untried, named)

    # The last few need just the right fields in the move before, such as whom to attack.
    tried = moves * (3 if len(untried) <= 2 else 1)
    offers = procedure.view(game, GM).all_offers()
    allowed = _moves(chance, procedure, game, tried, list(game.cast), offers)
    best = _best(allowed, untried, next_from)
    return best and best[:2]


def action_on(chance, characters, house, actions, untried):
    """One of these actions that some character's sheet allows, with whose, and its fields."""
    allowed = _actions(chance, characters, house, actions)
    best = _best(allowed, untried, lambda _, who: _actions(chance, [who], house, untried))
    return best and (best[0], best[2].id, best[1])
