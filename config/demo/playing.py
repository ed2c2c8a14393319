"""The demo's moves, written as the API's bodies are."""

from uuid import UUID

from accounts.models import User
from characters.models import RunKind
from characters.procedures import driver
from characters.rolls import services as rolls
from characters.sheets import actions
from rules.values.model import Json, parse


def roll_character(user: User, character: UUID, fields: Json) -> None:
    rolls.read_and_roll(user, character, lambda viewer: rolls.read_roll(viewer, fields))


def act(user: User, character: UUID, name: str, fields: Json) -> None:
    actions.act(user, character, parse(actions.action_for(user, character, name), fields))


def act_on_party(user: User, campaign: UUID, name: str, fields: Json) -> None:
    kind = actions.party_action_for(user, campaign, name)
    actions.act_on_party(user, campaign, parse(kind, fields))


def make_move(
    user: User, run: UUID, name: str, fields: Json, kind: RunKind = RunKind.ENCOUNTER
) -> None:
    driver.make_move(user, kind, run, parse(driver.move_named(user, kind, run, name), fields))
