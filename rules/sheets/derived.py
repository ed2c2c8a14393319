"""A sheet never changes, so what follows from one need be worked out only once."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from rules.sheets.sheet import Sheet

F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound=Sheet)
MOST_KEPT = 2000
_SLOT: Any = vars(Sheet)["derived"]


def _kept_on(sheet: Sheet) -> dict[Hashable, Any]:
    try:
        kept: dict[Hashable, Any] = _SLOT.__get__(sheet)
    except AttributeError:
        _SLOT.__set__(sheet, kept := {})
    return kept


def _keep(kept: dict[Hashable, Any], key: Hashable, value: Any) -> Any:
    if len(kept) >= MOST_KEPT:
        kept.clear()
    kept[key] = value
    return value


def per_sheet(derive: F) -> F:
    """Caches a function of a sheet and other frozen values on that sheet. Don't alter its result.

    They are told apart by identity, as hashing a model takes about as long as making a pool.
    """

    @wraps(derive)
    def cached(sheet: Sheet, *others: object, **named: object) -> Any:
        if named:
            return derive(sheet, *others, **named)
        key = (derive, *map(id, others)) if others else derive
        try:
            return _SLOT.__get__(sheet)[key][0]
        except (AttributeError, KeyError):
            pass
        # With the result go the values themselves, so that no other can come by one of their ids.
        return _keep(_kept_on(sheet), key, (derive(sheet, *others), others))[0]

    return cast(F, cached)


def met_before(original: S, sheet: S, likeness: Hashable) -> S:
    """An equal sheet that came of the same original earlier, and has its cache; else this one."""
    kept = _kept_on(original)
    earlier: S = kept.get(likeness) or _keep(kept, likeness, sheet)
    return earlier if earlier == sheet else sheet
