"""The form that picks who fights, for starting, preparing and adding."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from django.http import QueryDict

from campaigns.access.viewers import Viewer
from characters.models import Character
from characters.selectors import visible_characters
from combat.aftermath import CombatantFate
from combat.bestiary import bestiary_of
from combat.lineups import Lineup
from rules.systems.registry import AnySystem
from rules.values.refusals import BadInput
from web.bodies import form_data, parse_form, with_types

L = TypeVar("L", bound=Lineup)


def lineup_choices(
    viewer: Viewer, present: Collection[Character] = (), returning: Sequence[CombatantFate] = ()
) -> dict[str, Any]:
    """`returning` are those of an earlier fight, whose foes are on no cast list."""
    cast = [row for row in visible_characters(viewer) if row not in present]
    back = {each.id: each.side for each in returning if each.npc and each.fate != "down"}
    return {
        "candidates": [
            {name: getattr(row, name) for name in ("id", "name", "npc", "hidden")}
            | {"side": back.get(row.id), "dead": row.is_dead(viewer.campaign)}
            for row in cast
        ],
        "returning": [each for each in returning if not each.in_cast],
        "kinds": [(entry, None) for entry in bestiary_of(viewer)],
        "stat_block": viewer.campaign.system.stat_block,
        "template": viewer.campaign.template,
    }


def as_picked(lineup: Lineup, choices: Mapping[str, Any]) -> dict[str, Any]:
    """What makes the form open on this line-up."""

    def side(row: Mapping[str, Any]) -> str | None:
        if row["id"] in lineup.characters or (lineup.party and not row["npc"]):
            return lineup.sides.get(row["id"], "foes")
        return None

    groups = {group.name: group for group in lineup.foes}
    return {
        "candidates": [row | {"side": side(row)} for row in choices["candidates"]],
        "kinds": [(entry, groups.get(entry.id)) for entry, _ in choices["kinds"]],
        "picked": True,
    }


def read_lineup(form: QueryDict, model: type[L], system: AnySystem) -> L:
    """A ticked foe brings the count and side beside it, and “a new kind” brings the stat block."""
    data = form_data(form)
    stat_block = with_types(system.stat_block, data.pop("stat_block", {}))
    foes: list[dict[str, object]] = [
        {"name": key, "count": form.get(f"_count_{key}") or 1, "side": _side(form, key)}
        for key in form.getlist("_foes")
    ]
    if "_new" in form:
        if not form.get("_new_name", "").strip():
            raise BadInput("Give the new kind of foe a name.", field="_new_name")
        count = form.get("_new_count") or 1
        foes.append(
            {
                "name": form["_new_name"],
                "count": count,
                "stat_block": stat_block,
                "side": _side(form, "new"),
            }
        )
    picked = (key for key in form.getlist("characters[]") if f"_side_{key}" in form)
    if "ambush" in data:
        data.setdefault("hidden", "false")
    else:
        data.pop("surprised", None)
    return parse_form(model, {**data, "foes": foes, "sides": {k: _side(form, k) for k in picked}})


def _side(form: QueryDict, key: str) -> str:
    return form.get(f"_side_{key}") or "foes"
