"""Who takes part: joining, leaving and being deleted, at any moment of a turn."""

from rules.systems.storyteller.fight import exchanges
from rules.systems.storyteller.fight.draft import Bout
from rules.systems.storyteller.fight.initiative import arrive_late
from rules.systems.storyteller.fight.state import Fighter
from rules.values import limits
from rules.values.refusals import BadInput


def muster(bout: Bout, *, quietly: bool = False) -> None:
    """Bring the ladder in line with the cast and its sheets."""
    if len(bout.cast) > limits.COMBATANTS:
        most = limits.COMBATANTS
        raise BadInput(f"A fight holds at most {most} combatants, not {len(bout.cast)}.")
    for fighter in bout.fight.fighters:
        if fighter.id not in bout.cast:
            remove(bout, fighter.id)
    for character in bout.cast:
        if character not in bout.fighters:
            _join(bout, character, quietly=quietly)
    if bout.pending:
        # A changed sheet or standing order may have answered what was asked.
        exchanges.resume(bout, bout.pending[0])


def remove(bout: Bout, character: str) -> None:
    bout.fighters.pop(character, None)
    fight = bout.fight
    if not all(map(bout.intact, fight.exchanges)):
        newest = fight.exchanges[-1]
        if newest.asks and not bout.intact(newest):
            bout.say("It comes to nothing", card=newest.card, gm_only=True)
        bout.record(exchanges=(newest,) if bout.pending else ())
    bout.record(
        initiatives={who: each for who, each in fight.initiatives.items() if who != character},
        departed=(*fight.departed, character),
    )


def _join(bout: Bout, character: str, *, quietly: bool) -> None:
    bout.fighters[character] = Fighter(id=character)
    if not quietly:
        bout.say(f"{bout.name(character)} joins the fight.", character)
    fresh = character not in bout.fight.departed and not bout.sheet(character).down
    if bout.fight.tick is not None and fresh:
        arrive_late(bout, character)
