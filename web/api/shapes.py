"""Tells the API's schema what a loosely typed field holds. Parsing and forms take no notice."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, create_model
from pydantic_core import CoreSchema

from rules.systems.registry import AnySystem, systems
from rules.values.model import Json


@dataclass(frozen=True)
class Shapes:
    """As in `Annotated[Json, Shapes(lambda: [A, B])]`. With `patch`, a merge patch of one."""

    models: Callable[[], Iterable[type[BaseModel]]]
    patch: bool = False

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> Json:
        describe = getattr(handler.generate_json_schema, "shapes_schema", None)
        described: Json = describe(self) if describe else handler(schema)
        return described


def per_system(
    model_of: Callable[[AnySystem], type[BaseModel] | None], *, patch: bool = False
) -> Shapes:
    return Shapes(lambda: filter(None, map(model_of, systems().values())), patch)


_joined: dict[object, type[BaseModel]] = {}


def with_fields(model: type[BaseModel], extra: type[BaseModel]) -> type[BaseModel]:
    """Documents a body that the service splits in two. A pair is one model in the schema."""
    if (model, extra) not in _joined:
        fields: dict[str, Any] = {k: (f.annotation, f) for k, f in extra.model_fields.items()}
        name = f"{model.__name__}With{extra.__name__}"
        _joined[model, extra] = create_model(name, __base__=model, **fields)
    return _joined[model, extra]


AnySheet = Annotated[Json, per_system(lambda system: system.sheet)]
AnySheetPatch = Annotated[Json, per_system(lambda system: system.sheet, patch=True)]
AnyStatBlock = Annotated[Json, per_system(lambda system: system.stat_block)]
AnyHouseRules = Annotated[Json, per_system(lambda system: system.house_rules)]
AnyHouseRulesPatch = Annotated[Json, per_system(lambda system: system.house_rules, patch=True)]
AnyCatalogue = Annotated[Json, per_system(lambda system: system.catalogue)]
