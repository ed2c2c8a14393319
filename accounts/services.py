"""Making accounts and changing them."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import IntegrityError, transaction

from accounts.models import Site, User
from accounts.zones import known_zones
from rules.values import limits
from rules.values.folding import folded
from rules.values.model import suggestion
from rules.values.refusals import BadInput, NotAllowed, NotFound, NotNow
from web.problems import NOTHING_HERE

# Joiners are invisible too, but Persian, the Indic scripts and emoji need them.
JOINERS = "\u200c\u200d"


def tidy_name(typed: str) -> str:
    name = " ".join(User.normalize_username(typed).split())
    if not name.strip(JOINERS):
        raise BadInput("A name can't be blank.", field="name")
    if len(name) > limits.NAME:
        raise BadInput(f"A name has at most {limits.NAME} characters.", field="name")
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in JOINERS for c in name):
        raise BadInput("A name can't hold invisible characters.", field="name")
    return name


@contextmanager
def _claiming(name: str, held: str = "") -> Iterator[None]:
    """A new name may not fold like another account's. One that is already held is kept."""
    taken = BadInput(f"The name “{name}” is taken. Choose another.", field="name")
    wanted, names = folded(name), User.objects.values_list("name", flat=True)
    if wanted != folded(held) and wanted in map(folded, names.iterator()):
        raise taken
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise taken from None


def new_account(name: str, password: str | None = None, *, admin: bool = False) -> User:
    """Not yet saved, as hashing is slow and must hold no lock."""
    user = User(name=tidy_name(name), is_admin=admin)
    user.set_password(password)
    return user


def open_account(user: User) -> User:
    with _claiming(user.name):
        user.save()
    return user


def change_profile(user: User, name: str, zone: str) -> User:
    if zone and zone not in known_zones():
        nearest = suggestion(zone, known_zones())
        raise BadInput(f"There is no time zone “{zone}”.{nearest}", field="zone")
    # A copy, so that a refused name doesn't linger on the page that refuses it.
    changed = User.objects.get(id=user.id)
    held, changed.name, changed.zone = changed.name, tidy_name(name), zone
    with _claiming(changed.name, held):
        changed.save(update_fields=("name", "folded_name", "zone"))
    return changed


def set_password(user: User, password: str, *, revoke_tokens: bool = False) -> None:
    """This signs the account out of every browser, and spends its links."""
    user.set_password(password)
    with transaction.atomic():
        user.save(update_fields=("password",))
        if revoke_tokens:
            user.tokens.all().delete()


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise NotAllowed("Only an admin can manage accounts.")


def account_for(admin: User, user_id: UUID) -> User:
    require_admin(admin)
    user = User.objects.filter(id=user_id).first()
    if user is None:
        raise NotFound(NOTHING_HERE)
    return user


@transaction.atomic
def change_status(admin: User, user_id: UUID, **status: bool) -> None:
    """Set `is_admin` or `is_active`."""
    admins = User.objects.filter(is_admin=True, is_active=True)
    list(admins.select_for_update())
    User.objects.filter(id=account_for(admin, user_id).id).update(**status)
    if not admins.exists():
        raise NotNow("This server needs an admin. Make someone else one first.")


def allow_sign_up(admin: User, allowed: bool) -> None:
    require_admin(admin)
    Site(id=1, open_sign_up=allowed).save()
