from datetime import datetime
from uuid import UUID

from django.urls import path
from pydantic import Field
from rest_framework.request import Request

from accounts import deletion, services
from accounts.models import User
from accounts.tokens import require_whole_account
from rules.values.model import Label, Model, Name
from web.api.routes import resource


class TokenView(Model):
    label: str
    read_only: bool
    only_campaign: UUID | None
    expires: datetime | None


class Me(Model):
    id: UUID
    name: str
    is_admin: bool
    zone: str
    token: TokenView = Field(description="The one that made this call.")


class ProfilePatch(Model):
    name: Name | None = None
    zone: Label | None = Field(None, description="As in “Europe/Paris”. Null follows the device.")


def get_me(request: Request, user: User) -> Me:
    """Who the token is."""
    token = TokenView.model_validate(request.auth, from_attributes=True)
    return Me(id=user.id, name=user.name, is_admin=user.is_admin, zone=user.zone, token=token)


def update_me(request: Request, user: User, body: ProfilePatch) -> Me:
    """Change the account's name, or the time zone of its pages."""
    require_whole_account(user, "change the account")
    zone = body.zone if "zone" in body.model_fields_set else user.zone
    return get_me(request, services.change_profile(user, body.name or user.name, zone or ""))


def delete_me(user: User, body: deletion.Confirmation) -> None:
    """Delete the account for good. Its part of each log stays, as a former player's."""
    deletion.delete_own_account(user, body.confirm)


urlpatterns = [
    path("me/", resource(get=get_me, patch=update_me), name="me"),
    path("me/delete/", resource(post=delete_me), name="delete-me"),
]
