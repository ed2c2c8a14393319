"""Asks of imported plays and rolls what pages will ask.

A state can fit its schema and still make no sense, as when a blow waits on someone who is not in
the fight. Only the rules can tell, and they tell by failing.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from campaigns.log.writing import Move
from campaigns.models import Tracked
from characters.models import Play
from characters.procedures.loading import Laid, lay
from rules.dice.rolls import Roll
from rules.dice.throwing import ServerDice
from rules.procedures.protocol import Seat
from rules.systems.registry import AnySystem
from rules.values import limits
from rules.values.refusals import BadInput, NotNow, Refusal


@contextmanager
def _or_refuse(refusal: Refusal) -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        raise refusal from failure


def rehearse_roll(system: AnySystem, roll: Roll) -> None:
    if len(roll.marks) != len(roll.faces) or not 0 <= roll.rerolled <= len(roll.faces):
        raise BadInput("A roll's faces, marks and re-rolls don't match.", field="result")
    if len(roll.faces) > 2 * limits.DICE_WITH_REROLLS:
        raise BadInput("A roll has too many dice.", field="result.faces")
    with _or_refuse(BadInput(f"That is no roll of {system.name}.", field="result")):
        system.veil(roll)
        for amendment in system.amendments:
            with suppress(Refusal):
                system.amend(amendment.name, system.sheet(), roll)


def rehearse_play(laid: Laid) -> None:
    procedure, table = laid.procedure, laid.table("rehearsal")
    party = frozenset(str(row.id) for row in laid.characters if not row.npc)
    with _or_refuse(BadInput("No play could have come to that state.", field="state")):
        procedure.waiting(table)
        for seat in (Seat(gm=True), Seat(), Seat(plays=party)):
            procedure.amendments(table, seat)
            if procedure.shown(table, seat):
                procedure.view(table, seat).model_dump_json()
        if not (laid.play.over or laid.play.deleted):
            procedure.settle(table, ServerDice())


def after_undo(move: Move, rows: Sequence[Tracked]) -> None:
    """An import rehearses each play as it stands. Its earlier states wait until they are wanted."""
    ids = [row.id for row in rows if isinstance(row, Play)]
    for laid in lay([move.campaign], list(Play.objects.filter(id__in=ids, deleted=False))):
        with _or_refuse(NotNow("What that would go back to is damaged, so it can't be undone.")):
            rehearse_play(laid)
