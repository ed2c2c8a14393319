"""Deleting an account. What the person did at a table stays there, under no name."""

from collections.abc import Callable
from uuid import UUID

from django.db import models, transaction
from pydantic import Field

from accounts import services
from accounts.models import User
from accounts.tokens import require_whole_account
from rules.values.folding import folded
from rules.values.model import Model, Name
from rules.values.refusals import BadInput

FORMER_PLAYER = "Former player"
NO_CAMPAIGN = UUID(int=0)

before_deletion: list[Callable[[User], None]] = []
"""Higher apps let the person go, or refuse to."""


class Confirmation(Model):
    confirm: Name = Field(description="The account's name.")


def delete_own_account(user: User, typed_name: str) -> None:
    require_whole_account(user, "delete the account")
    _delete(user, typed_name)


def delete_account(admin: User, user_id: UUID, typed_name: str) -> None:
    _delete(services.account_for(admin, user_id), typed_name)


@transaction.atomic
def _delete(user: User, typed_name: str) -> None:
    if folded(typed_name) != folded(user.name):
        raise BadInput(f"Type the account's name, “{user.name}”, to delete it.", field="confirm")
    if user.is_admin:
        services.change_status(user, user.id, is_admin=False)
    for let_go in before_deletion:
        let_go(user)
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ForeignObjectRel) and relation.on_delete is models.CASCADE:
            relation.related_model._base_manager.filter(**{relation.field.name: user}).delete()
    # The bare id stays as a placeholder, as the log, undo and exports still point at it.
    User.objects.filter(id=user.id).update(
        name=FORMER_PLAYER,
        folded_name=f"\n{user.id}",  # No name folds to this.
        password="!",
        last_login=None,
        zone="",
        is_active=False,
        placeholder_in=NO_CAMPAIGN,
    )
