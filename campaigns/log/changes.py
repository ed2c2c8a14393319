"""Differences between JSON values, and the way back."""

from collections.abc import Iterator, Sequence
from typing import Any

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
