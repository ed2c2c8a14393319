"""Schemathesis sends what the schema allows and what it doesn't, to things that exist."""

import json
import os
import subprocess
import sys

import pytest

from tests.standing.random_campaigns import OWN_WAYS
from tests.standing.world import World

EXAMPLES = os.environ.get("SCHEMATHESIS_EXAMPLES", "3")
CHECKS = "not_a_server_error status_code_conformance content_type_conformance "
CHECKS += "response_schema_conformance response_headers_conformance"
# What these take away, the others need. A stream has no end to wait for.
LEFT_OUT = "delete_me delete_campaign delete_character update_campaign change_role stream_events"


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("system", OWN_WAYS)
def test_no_generated_request_breaks_the_server_or_the_schema(table, server, tmp_path, settings):
    settings.RATE_LIMITS = False
    ids = World(table).ids
    fixed = "".join(f'"path.{name}" = "{value}"\n' for name, value in ids.items())
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{fixed}")
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/schema/"),
        *("--header", f"Authorization: Bearer {table.gm.token}"),
        *("--checks", ",".join(CHECKS.split()), "--phases", "examples,fuzzing"),
        *("--seed", "1", "--max-examples", EXAMPLES, "--generation-database", "none"),
        *("--suppress-health-check", "all", "--no-shrink", "--no-color", "--warnings", "off"),
        *(f"--exclude-operation-id={each}" for each in LEFT_OUT.split()),
        *("--report", "har", "--report-har-path", "sent.har"),
    ]
    env = {**os.environ, "NO_PROXY": "127.0.0.1"}
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    sent = json.loads((tmp_path / "sent.har").read_bytes())["log"]["entries"]
    statuses = [each["response"]["status"] for each in sent]
    print({status: statuses.count(status) for status in sorted(set(statuses))})
    assert sum(status < 300 for status in statuses) > 100
