"""Routes whose bodies depend on the campaign's system."""

import inspect
from collections import defaultdict
from collections.abc import Iterable

from django.urls import URLPattern, path
from pydantic import BaseModel

from rules.sheets.actions import Action
from web.api.routes import Handler, Operation, any_of, resource
from web.api.shapes import with_fields


def action_routes(
    prefix: str,
    name: str,
    handler: Handler,
    actions: Iterable[type[Action]],
    extra: type[BaseModel] | None = None,
) -> list[URLPattern]:
    """One documented operation for each action, at `prefix` + its name. `handler` gets `action`."""
    by_name = defaultdict(list)
    for action in dict.fromkeys(actions):
        by_name[action.name].append(action)
    routes = []
    for action_name, models in by_name.items():
        operation_id = f"{name}_{action_name}"
        bodies = [with_fields(model, extra) if extra else model for model in models]
        operation = Operation(
            handler,
            name=operation_id,
            description=_description(prefix, action_name, models),
            body=any_of(operation_id.title().replace("_", "") + "Request", bodies),
        )
        route = f"{prefix}{action_name}/"
        routes.append(path(route, resource(post=operation), {"action": action_name}, name=name))
    # Any other name gets its refusal from the service, as does a system registered later.
    other = resource(post=Operation(handler, listed=False))
    return [*routes, path(f"{prefix}<slug:action>/", other, name=name)]


def _description(prefix: str, name: str, models: list[type[Action]]) -> str:
    if prefix.endswith("/odds/"):
        return (
            f"The pool and the odds that `actions/{name}/` would have with this body. "
            "Nothing is rolled, spent or changed."
        )
    return "\n\n".join(inspect.getdoc(model) or model.title for model in models)
