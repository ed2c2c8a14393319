"""The people of every test, and the table that they sit at."""

import json
from functools import cached_property

from django.test import Client

from accounts.models import User
from accounts.tokens import issue_token
from campaigns.models import Campaign, Member


class Person:
    """Calls the API with `get`, `post`, `patch` and `delete`, and pages with `page` and `submit`.

    Each insists on success, or on `status` if one is given.
    """

    def __init__(self, name):
        self.name = name
        self.user = User.objects.create(name=name)
        self.id = str(self.user.id)

    @cached_property
    def token(self):
        return issue_token(self.user, "tests")

    @cached_property
    def api(self):
        return Client(headers={"Authorization": f"Bearer {self.token}"})

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.user)
        return client

    def call(self, method, path, body=None, status=None, headers=None):
        url = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        data = "" if body is None else json.dumps(body)
        response = self.api.generic(method, url, data, "application/json", headers=headers)
        return checked(response, status)

    def get(self, path, **options):
        return self.call("GET", path, **options).json()

    def post(self, path, body=None, **options):
        response = self.call("POST", path, body, **options)
        return response.json() if response.content else None

    def patch(self, path, body, **options):
        return self.call("PATCH", path, body, **options).json()

    def delete(self, path, **options):
        return self.call("DELETE", path, **options)

    def page(self, url, status=None):
        return checked(self.browser.get(url), status).content.decode()

    def submit(self, url, form=None, status=None, headers=None):
        headers = {"HX-Request": "true", **(headers or {})}
        return checked(self.browser.post(url, form or {}, headers=headers), status)


def checked(response, status):
    fine = response.status_code == status if status else response.status_code < 300
    assert fine, f"{response.status_code}: {response.content.decode()[:600]}"
    return response


class Table:
    def __init__(self, system="storyteller"):
        self.campaign = Campaign.objects.create(name="The Darokin Road", system_key=system)
        self.id = str(self.campaign.id)
        self.path = f"campaigns/{self.id}/"
        self.url = f"/{self.path}"
        self.gm = self.seat("Greta", "gm")
        self.player = self.seat("Pia", "player")
        self.other = self.seat("Otto", "player")
        self.spectator = self.seat("Sam", "spectator")
        self.outsider = Person("Xan")

    def seat(self, name, role):
        person = Person(name)
        Member.objects.create(campaign=self.campaign, user=person.user, role=role)
        return person

    def character(self, maker, name, sheet=None, **fields):
        """Make a character and give its id."""
        body = {"name": name, "sheet": sheet or {}, **fields}
        return maker.post(f"{self.path}characters/", body)["id"]

    def events(self, person, query=""):
        return person.get(f"{self.path}events/?limit=500&{query}")["results"]

    def log(self, person):
        """All that the log tells this person, oldest first."""
        return "\n".join(event["text"] for event in reversed(self.events(person)))

    def undo(self, person=None, **options):
        """Undo the newest event that stands."""
        person = person or self.gm
        newest = next(e for e in self.events(person) if not e["undone"] and e["kind"] != "undo")
        return person.post(f"events/{newest['id']}/undo/", **options)
