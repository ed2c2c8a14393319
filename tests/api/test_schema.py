import json

import pytest
from django.core.management import call_command
from jsonschema import Draft202012Validator

from config.openapi.document import operations_in
from config.openapi.examples import CHOSEN
from rules.systems.registry import systems

REMAKE = "uv run python manage.py spectacular --format openapi-json --file docs/openapi.json"


def test_the_committed_schema_is_valid_current_and_built_without_warnings(root, schema, tmp_path):
    built = tmp_path / "openapi.json"
    options = ("--format=openapi-json", f"--file={built}", "--validate", "--fail-on-warn")
    call_command("spectacular", *options)
    assert json.loads(built.read_bytes()) == schema
    if json.loads((root / "docs/openapi.json").read_bytes()) != schema:
        pytest.fail(f"docs/openapi.json is stale. Remake it:\n{REMAKE}", pytrace=False)


def test_the_schema_is_served_without_a_token(client, schema):
    assert client.get("/api/v1/schema/").json() == schema


def test_every_json_body_is_typed_and_has_examples_that_fit(schema):
    shown = set()
    for operation in operations_in(schema["paths"]):
        if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
            assert body["examples"], operation["operationId"]
            for model, example in body["examples"].items():
                typed = {"$ref": f"#/components/schemas/{model}", **schema}
                Draft202012Validator(typed).validate(example["value"])
                shown.add(model.partition("With")[0].removesuffix("-Input"))
    assert set(CHOSEN) <= shown


@pytest.mark.parametrize("key", ["storyteller", "unknown", "challenges"])
def test_each_action_is_its_own_operation_and_each_sheet_its_own_type(schema, key):
    system, models = systems()[key], schema["components"]["schemas"]
    places = {"characters/{character_id}": system.actions}
    places["encounters/{encounter_id}"] = system.encounter.moves
    for place, actions in places.items():
        for action in actions:
            operation = schema["paths"][f"/api/v1/{place}/actions/{action.name}/"]["post"]
            bodies = operation["requestBody"]["content"]["application/json"]["examples"]
            fields = [set(models[each]["properties"]) - {"step"} for each in bodies]
            assert set(action.model_fields) in fields
    for holder, name in [("NewCharacter", "-Input"), ("CharacterPatch", "Patch")]:
        sheet = {"$ref": f"#/components/schemas/{system.sheet.__name__}{name}"}
        assert sheet in models[holder]["properties"]["sheet"]["anyOf"]


def test_a_patch_has_no_default_for_a_generated_client_to_send(schema):
    for name, model in schema["components"]["schemas"].items():
        if name.endswith("Patch"):
            assert not any("default" in each for each in model.get("properties", {}).values())
