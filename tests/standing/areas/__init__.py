"""What a part of the product adds to the standing suites. Each module here may have:

- `furnish(world)`, which gives a `World` its ids and secrets;
- `readings()` and `doings(world)`, its routes, as in `routes.py`;
- `ONLY_IN_A_BROWSER` and `NOT_PLAY`, its routes that are excused, by reason;
- functions of a `RandomPlay` that are marked with `@deed`.
"""

import pkgutil
from importlib import import_module


def modules():
    return [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]


def parts(name):
    return [getattr(module, name) for module in modules() if hasattr(module, name)]
