"""API tokens. Only their digests are stored."""

import hashlib
import secrets
from datetime import timedelta
from uuid import UUID

from django.utils import timezone
from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from accounts.models import Token, User
from accounts.scope import Scope, scope_of, set_scope
from rules.values.refusals import NotAllowed, NotFound
from web.problems import NOTHING_HERE


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(
    user: User,
    label: str,
    *,
    read_only: bool = False,
    only_campaign: UUID | None = None,
    days: int | None = None,
) -> str:
    secret = f"tenfold_{secrets.token_urlsafe(32)}"
    user.tokens.create(
        label=label,
        digest=_digest(secret),
        read_only=read_only,
        only_campaign=only_campaign,
        expires=timezone.now() + timedelta(days) if days else None,
    )
    return secret


def revoke_token(user: User, token_id: UUID) -> None:
    deleted, _ = user.tokens.filter(id=token_id).delete()
    if not deleted:
        raise NotFound(NOTHING_HERE)


def require_whole_account(user: User, to: str) -> None:
    if scope_of(user).only_campaign:
        raise NotAllowed(f"A token that is limited to one campaign can't {to}.")


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(digest=_digest(key)).first()
        if token is None or not token.user.is_active:
            raise AuthenticationFailed("That token is not valid.")
        if token.expired:
            raise AuthenticationFailed("That token has expired. Make a new one under Account.")
        set_scope(Scope(token.user.id, only_campaign=token.only_campaign))
        return token.user, token


class WithinTokenRights(BasePermission):
    message = "This token is read-only."

    def has_permission(self, request: Request, view: object) -> bool:
        token = request.auth
        reads = request.method in (*SAFE_METHODS, *getattr(view, "harmless", ()))
        return isinstance(token, Token) and (reads or not token.read_only)


class BearerScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "accounts.tokens.BearerAuthentication"
    name = "bearer"
    priority = 0
