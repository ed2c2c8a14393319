"""API tokens. Only their digests are stored."""

import hashlib
import secrets

from drf_spectacular.authentication import TokenScheme
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from accounts.models import Token, User


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, label: str) -> str:
    secret = f"tenfold_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, label=label, digest=_digest(secret))
    return secret


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(digest=_digest(key)).first()
        if token is None:
            raise AuthenticationFailed("That token is not valid.")
        return token.user, token


class BearerScheme(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "accounts.tokens.BearerAuthentication"
    name = "bearer"
    priority = 0
