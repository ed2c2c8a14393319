"""Programs written against a released API find all that it offered."""

import json
from pathlib import Path

HERE = Path(__file__).parent


def offered(document):
    """What a generated client names its functions, classes and fields after, and must send."""
    names = {
        f"{method.upper()} {path} {operation['operationId']}": (
            [each["name"] for each in operation.get("parameters", ())],
            [each["name"] for each in operation.get("parameters", ()) if each.get("required")],
        )
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }
    for name, schema in document["components"]["schemas"].items():
        names[name] = [*schema.get("properties", ()), *schema.get("enum", ())], []
    return names


def test_every_operation_shape_and_field_of_version_1_is_still_there():
    released = json.loads((HERE / "api-1.json").read_text())
    now = offered(json.loads((HERE.parents[1] / "docs/openapi.json").read_text()))
    assert set(released) - set(now) == set()
    lost = {name: set(fields) - set(now[name][0]) for name, (fields, _) in released.items()}
    demanded = {name: set(now[name][1]) - set(needed) for name, (_, needed) in released.items()}
    assert [each for each in (*lost.items(), *demanded.items()) if each[1]] == []
