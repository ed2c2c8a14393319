"""What an event stores of the values that it changed, and the way back to them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from campaigns.log.patches import (
    DamagedPatch,
    is_long_text,
    packed,
    patch_between,
    patched,
    unpacked,
)
from campaigns.models import Change, Tracked
from rules.values.model import Path

Slot = list[Any]
"""A value in a list, or an empty list where there is none."""


def differences(before: Slot, after: Slot, path: Path = ()) -> Iterator[tuple[Path, Slot, Slot]]:
    if before and after and isinstance(before[0], dict) and isinstance(after[0], dict):
        for key in {**before[0], **after[0]}:
            yield from differences(_slot(before[0], key), _slot(after[0], key), (*path, key))
    elif before != after:
        yield path, before, after


def _slot(values: dict[str, Any], key: str) -> Slot:
    return [values[key]] if key in values else []


def put(value: Any, path: Sequence[str], slot: Slot) -> Any:
    """A copy of `value` with `slot` at `path`."""
    if not path:
        return slot[0]
    result = dict(value) if isinstance(value, dict) else {}
    if slot or path[1:]:
        result[path[0]] = put(result.get(path[0]), path[1:], slot)
    else:
        result.pop(path[0], None)
    return result


def overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    return all(a == b for a, b in zip(one, other, strict=False))


def changes_to(row: Tracked, name: str, value: object) -> Iterator[Change]:
    """What to store as this field is set to this value."""
    before, after = [_plain(getattr(row, name))], [_plain(value)]
    parts = differences(before, after) if name in row.merging else [((), before, after)]
    for path, old, new in parts:
        change = Change(model=row.stored_label(), row=row.id, path=[name, *path])
        keep(change, old, new, as_patch=name in row.patched)
        yield change


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return str(value) if isinstance(value, UUID) else value


def keep(change: Change, before: Slot, after: Slot, *, as_patch: bool = False) -> None:
    """Of a large value, only the way back from `after` is kept."""
    texts = [each for each in (*before, *after) if isinstance(each, str)]
    if as_patch or (len(texts) == 2 and any(map(is_long_text, texts))):
        way_back = packed(patch_between(after[0], before[0]))
        change.before, change.after, change.patch = [], [], way_back
    else:
        change.before, change.after, change.patch = before, after, None


def value_before(change: Change, now: Any) -> Slot:
    """What a stored change replaced. `now` is all of its field, as the log has left it.

    A patch fits only the very value that it was made from, and an undo may leave another, as when
    a fight loses someone who was deleted meanwhile. So it goes back through all that came since.
    """
    if change.patch is None:
        return list(change.before)
    since = Change.objects.filter(row=change.row, id__gte=change.id).order_by("-id")
    for path, before, patch in since.values_list("path", "before", "patch").iterator():
        if overlap(path, change.path):
            slot = before if patch is None else [_earlier(_at(now, path[1:]), patch)]
            now = put(now, path[1:], slot)
    return [_at(now, change.path[1:])]


def _earlier(value: Any, patch: Any) -> Any:
    earlier = patched(value, unpacked(patch))
    if type(earlier) is not type(value):
        raise DamagedPatch
    return earlier


def _at(value: Any, path: Sequence[str]) -> Any:
    for key in path:
        if not isinstance(value, dict) or key not in value:
            raise DamagedPatch
        value = value[key]
    return value
