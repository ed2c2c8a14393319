"""Links that stand in for a password. They are signed, not stored, and die once used."""

from uuid import UUID

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import User
from rules.values.refusals import NotFound


class AccountLink(PasswordResetTokenGenerator):
    """A link to one account. It lasts a week, or until the account's password is set."""

    def __init__(self, route: str, when_dead: str) -> None:
        super().__init__()
        self.route = self.key_salt = route
        self.when_dead = when_dead

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{user.id}{user.password}{timestamp}"

    def path(self, user: User) -> str:
        return reverse(self.route, args=(user.id, self.make_token(user)))

    def owner(self, user_id: UUID, code: str) -> User:
        user = User.objects.filter(id=user_id, is_active=True).first()
        if user is None or not self.check_token(user, code):
            raise NotFound(self.when_dead)
        return user


PASSWORD = AccountLink(
    "set_password", "This link has been used, or is too old. Ask the admin for a new one."
)
DEMO = AccountLink(
    "enter_demo", "This link is too old. “tenfold serve --demo” prints a new one as it starts."
)


def _first_run_code() -> str:
    return salted_hmac("first_run", "", algorithm="sha256").hexdigest()[:32]


def first_run_path() -> str | None:
    """The link that makes the first admin, until there is one."""
    if User.objects.filter(is_admin=True).exists():
        return None
    return reverse("first_run", args=(_first_run_code(),))


def check_first_run(code: str) -> None:
    if not (first_run_path() and constant_time_compare(code, _first_run_code())):
        raise NotFound("This link has been used, or is not the one that the server printed.")
