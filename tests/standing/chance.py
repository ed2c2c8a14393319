"""Random requests for a system's actions. The rules are tried first, so that most are allowed."""

from contextlib import suppress

from rules.values.model import parse
from rules.values.refusals import Refusal
from rules.visibility import Permissions
from tests.rules.dice.scripted import SeededDice
from web.bodies import schema_of

GM = Permissions(gm=True)
TRIES = 6
OFTEN_SET = {"character", "target", "faces", "difficulty", "hold_damage", "specialisation"}
WORDS = {"spell": "Firebolt", "strain": "ribs", "label": "Ça va 🎲", "aim": "Across"}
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


def allowed(action, requests, attempt):
    """The first of these requests that the rules don't refuse."""
    for body in requests:
        with suppress(Refusal):
            attempt(parse(action, body), SeededDice(0))
            return body
    return None


def move_in(chance, run, moves):
    """The first of these moves that the run allows now, and its fields."""
    game = run.game("trial")
    offers, cast = run.procedure.view(game, GM).all_offers(), list(game.cast)

    def requests(move):
        offered = [offer for offer in offers if offer.action == move.name]
        for _ in range(TRIES):
            offer = chance.choice(offered) if offered else None
            body = made_up(chance, move, cast, offer and offer.options)
            yield (offer.fields if offer else {}) | body
        yield from (offer.fields for offer in offered)

    def attempt(move, dice):
        run.procedure.play(game, GM, move, dice)

    for move in moves:
        if (body := allowed(move, requests(move), attempt)) is not None:
            return move, body
    return None


def action_on(chance, characters, house, actions):
    """The first of these actions that some character's sheet allows, with whose, and its fields."""
    for action in actions:
        for who in chance.sample(characters, len(characters)):
            requests = (made_up(chance, action, []) for _ in range(2))
            body = allowed(action, requests, lambda it, dice, who=who: it.apply(who, house, dice))
            if body is not None:
                return action, who.id, body
    return None
