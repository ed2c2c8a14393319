"""The campaigns of `serve --demo`.

A system has one when this package has a module named for its key. The module gives the campaign's
`NAME`, and a `build(demo)` that fills it through the services.
"""

import importlib
import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID, uuid5

from django.db import transaction

from accounts import services
from accounts.models import User
from campaigns.log.writing import CampaignWrite
from campaigns.models import Campaign, Member, Role
from campaigns.services import NewCampaign, create_campaign
from rules.dice.throwing import TypedDice
from rules.systems.registry import systems

NAMES = ("Morgan", "Ann", "Ben", "Cleo")
# Fixed ids find the demo's accounts again, whatever they have been renamed to.
IDS = tuple(uuid5(UUID("5d0c7f0e-3b1a-4c56-9a10-7e4f01dde110"), name) for name in NAMES)


@dataclass(frozen=True)
class Demo:
    campaign: Campaign
    gm: User
    players: tuple[User, User, User]


@contextmanager
def dice_showing(faces: str) -> Iterator[None]:
    """The server's dice, scripted, so that a demo tells the same story every time."""
    fair, script = CampaignWrite.dice, TypedDice([int(face) for face in faces.split()])
    CampaignWrite.dice = script
    try:
        yield
    finally:
        CampaignWrite.dice = fair
    script.finish()


@transaction.atomic
def install() -> tuple[User, User] | None:
    """Build the demo, once. Gives its GM and its first player, unless one has been deleted."""
    if not User.with_placeholders.filter(id=IDS[0]).exists():
        gm, first, second, third = map(_account, IDS, NAMES)
        for key in systems():
            _build(key, gm, (first, second, third))
    guests = User.objects.in_bulk(IDS[:2])
    return (guests[IDS[0]], guests[IDS[1]]) if len(guests) == 2 else None


def _account(user_id: UUID, name: str) -> User:
    user = services.new_account(f"{name} (demo)" if User.objects.named(name).exists() else name)
    user.id = user_id
    return services.open_account(user)


def _build(key: str, gm: User, players: tuple[User, User, User]) -> None:
    if importlib.util.find_spec(f"{__name__}.{key}") is None:
        return
    module = importlib.import_module(f"{__name__}.{key}")
    campaign = create_campaign(gm, NewCampaign(name=module.NAME, system=key)).campaign
    for player in players:
        Member.objects.create(campaign=campaign, user=player, role=Role.PLAYER)
    module.build(demo := Demo(campaign, gm, players))
    if not campaign.pages.exists():
        importlib.import_module(f"{__name__}.journal").a_first_page(demo)
