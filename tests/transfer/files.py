"""Taking a campaign out and bringing it in, in tests."""

import json
import re
from pathlib import Path

from tests.cast import checked

SAMPLES = Path(__file__).with_name("samples")
ANY_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24,32}")


def send(person, path, data, status=None, headers=None):
    """Post a file as it stands. A dict is sent as JSON."""
    body = json.dumps(data) if isinstance(data, dict) else data
    kind = "application/octet-stream"
    response = person.api.generic("POST", f"/api/v1/{path}", body, kind, headers=headers)
    return checked(response, status).json()


def download(person, path):
    return person.call("GET", f"{path}export/").content


def imported(person, data):
    return f"campaigns/{send(person, 'campaigns/import/', data, 201)['id']}/"


def reseat(gm, path, *people):
    """Invite each of them, and hand them the place that has their name."""
    code = gm.post(f"{path}invites/", {"role": "player"})["code"]
    places = {each["name"]: each["id"] for each in gm.get(f"{path}stand-ins/")["results"]}
    for person in people:
        person.post(f"invites/{code}/accept/")
        gm.post(f"{path}stand-ins/{places[person.name]}/hand-over/", {"to": person.id})


def renumbered(value):
    """Ids give way to numbers in the order of their first mention, so that copies are equal."""
    numbers = {}

    def number(found):
        return f"#{numbers.setdefault(found[0].replace('-', ''), len(numbers))}"

    return json.loads(ANY_ID.sub(number, json.dumps(value, default=str)))
