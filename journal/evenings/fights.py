"""How the evening's fights ended, as the whole table saw it."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, get_args
from uuid import UUID

from django.db.models.functions import Coalesce

from campaigns.access.viewers import Viewer
from campaigns.log.changes import put
from campaigns.models import Change
from characters.models import Character, RunKind
from characters.procedures.loading import LoadedRun, load_runs
from characters.selectors import project_character
from rules.procedures.board.display import BoardView
from rules.procedures.encounters.state import Side
from rules.values.words import listed
from rules.visibility import sight

REWOUND = ("sheet", "hidden", "deleted")
StoredChange = tuple[int, UUID, list[str], list[Any]]
"""Its event's number, its row, its path, and what was there before. An undo counts where what it
took back did, as it mends what happened then."""


@dataclass(frozen=True)
class Combatant:
    name: str
    side: Side
    out: bool
    condition: str = ""
    """If it is worth a mention."""
    bested: bool = False


def fights_among(table: Viewer, runs: Collection[UUID]) -> list[tuple[str, str]]:
    """The name and the ending of each of these runs that is a fight, the oldest first."""
    rows = table.campaign.runs.filter(id__in=runs, kind=RunKind.ENCOUNTER, deleted=False)
    fights = load_runs([table.campaign], list(rows.order_by("created")))
    endings = Change.objects.filter(row__in=[each.row.id for each in fights], path=["over"])
    ended = dict(endings.order_by("id").values_list("row", "event__number"))
    since = _changes_since(min(ended.values()), fights) if ended else []
    told = []
    for fight in fights:
        later = [each for each in since if each[0] > ended.get(fight.row.id, each[0])]
        then = replace(fight, characters=[_rewound(each, later) for each in fight.characters])
        if then.procedure.shown(then.game(), then.perms(table)):
            ending = _ending(list(_combatants(table, then))) if fight.row.over else "Not over yet."
            told.append((fight.row.name, ending))
    return told


def _changes_since(number: int, fights: Sequence[LoadedRun]) -> list[StoredChange]:
    cast = {each.id for fight in fights for each in fight.characters}
    changes = Change.objects.filter(row__in=cast, event__number__gt=number, patch__isnull=True)
    first = Coalesce("event__undoes__undoes__number", "event__undoes__number", "event__number")
    return list(changes.order_by("-id").values_list(first, "row", "path", "before"))


def _rewound(character: Character, later: Sequence[StoredChange]) -> Character:
    """As the fight left them, before any healing. Whoever is hidden now stays so."""
    then = copy(character)
    for _, row, (field, *path), before in later:
        if row == character.id and field in REWOUND:
            setattr(then, field, put(getattr(then, field), path, before))
    then.hidden |= character.hidden
    return then


def _combatants(table: Viewer, fight: LoadedRun) -> Iterator[Combatant]:
    seen = {}
    for character in fight.characters:
        if sight(table, character) and not character.deleted:
            status = project_character(table, character, fights=()).status
            condition = "" if status.tone in ("plain", "good") else status.condition.lower()
            side = fight.state.side_of(character.in_play(table.campaign))
            seen[str(character.id)] = Combatant(character.name, side, status.out, condition)
    view = fight.view(table)
    if not isinstance(view, BoardView):
        yield from seen.values()
        return
    # A board may have opponents with no sheet, and the GM may call one with a sheet defeated.
    for row in view.rows:
        known = seen.get(row.id, Combatant(row.name, row.side, row.out))
        yield replace(known, out=row.out, bested=row.bested)


def _standing(combatants: Sequence[Combatant]) -> list[str]:
    return [
        f"{each.name} ({each.condition})" if each.condition else each.name
        for each in combatants
        if not (each.out or each.bested)
    ]


def _ending(combatants: Sequence[Combatant]) -> str:
    party, foes, neutral = ([e for e in combatants if e.side == side] for side in get_args(Side))
    won, lost = (bool(side) and all(each.out for each in side) for side in (foes, party))
    out = [each.name for each in combatants if each.out]
    bested = [each.name for each in combatants if each.bested]
    standing, foes_standing = _standing([*party, *neutral]), _standing(foes)
    sentences = (
        "The party fell." if lost else "The party won." if won else "",
        f"Out of the fight: {listed(out)}." if out else "",
        f"Bested: {listed(bested)}." if bested else "",
        f"Still standing: {listed(standing)}." if standing else "",
        f"Foes still standing: {listed(foes_standing)}." if foes_standing else "",
    )
    return " ".join(filter(None, sentences)) or "It ended."
