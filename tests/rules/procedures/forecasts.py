"""Fights to forecast, in any system."""

from rules.procedures.encounters.forecast import Scenario, Tally
from rules.procedures.encounters.state import EncounterOpening
from rules.procedures.protocol import GameState
from rules.sheets.sheet import CastMember
from rules.sheets.template import NO_TEMPLATE
from rules.visibility import Permissions
from tests.rules.dice.scripted import scripted

GM = Permissions(gm=True)


def fight(system, party, foes, house=None, template=NO_TEMPLATE, **opening):
    """Each side is its sheets' values by name."""
    cast = {
        name: CastMember(name, name, system.new_sheet(values, template), npc=name in foes)
        for name, values in (party | foes).items()
    }
    house = system.house_rules(**house or {})
    begun = system.encounter.start(EncounterOpening(**opening), cast, house, GM, scripted(), "")
    return GameState(begun.state, cast, house, "start")


def after(system, game, move, dice):
    result = system.encounter.play(game, GM, move, dice)
    cast = {
        key: CastMember(key, who.name, result.sheets.get(key, who.sheet), who.npc, who.hidden)
        for key, who in game.cast.items()
    }
    return GameState(result.state, cast, game.house, f"{game.token}+")


def scenario(system, game):
    return Scenario.of(system.encounter.tactics(), game)


def tally(system, game, runs):
    ready, counted = scenario(system, game), Tally()
    for number in range(runs):
        counted.add(ready.run(1, number))
    return counted


def near(count, runs, chance):
    """Within three standard errors."""
    return abs(count / runs - chance) <= 3 * (chance * (1 - chance) / runs) ** 0.5
