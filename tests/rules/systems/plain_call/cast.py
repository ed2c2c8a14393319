"""People who roll as many dice as they have Wits."""

from rules.sheets.sheet import CastMember
from rules.systems.plain_call import call_of
from rules.systems.registry import system_named
from tests.rules.procedures.calls import GM, Run


def called(system="storyteller", house=None, *, ann=3, flags=None, others=None, **opening):
    """`others` has each one's Wits by name, and `flags` makes some of them NPCs."""
    rules = system_named(system)

    def someone(name, wits):
        sheet = rules.sheet(attributes={"wits": wits})
        return CastMember(name, name.title(), sheet, **(flags or {}).get(name, {}))

    cast = [someone(*each) for each in ({"ann": ann} | (others or {})).items()]
    opening = {"traits": ["Wits"], **opening}
    return Run(call_of(rules), rules.house_rules(**house or {}), cast, GM, **opening)


def contest(system="storyteller", house=None, *, bob=2, **opening):
    against = {"character": "bob", "traits": ["Wits"]}
    return called(system, house, others={"bob": bob}, against=against, **opening)


def rolls(call, **faces):
    for who, typed in faces.items():
        call.play(GM, "roll", character=who, faces=typed)


def tally(call, perms=GM):
    told = call.view(perms).tally
    return told and told.stored()
