"""The systems on offer: every package here that has a `system.py`, and any registered."""

import importlib
from functools import cache
from pathlib import Path
from typing import Any

from rules.systems.protocol import System
from rules.values.model import suggestion
from rules.values.refusals import NotFound

AnySystem = System[Any, Any, Any]


@cache
def systems() -> dict[str, AnySystem]:
    packages = sorted(path.parent.name for path in Path(__file__).parent.glob("*/system.py"))
    found = [importlib.import_module(f"rules.systems.{name}.system").SYSTEM for name in packages]
    return {system.key: system for system in found}


def register(system: AnySystem) -> None:
    systems()[system.key] = system


def system_named(key: str) -> AnySystem:
    if key not in systems():
        raise NotFound(f"There is no system “{key}”.{suggestion(key, systems())}", field="system")
    return systems()[key]
