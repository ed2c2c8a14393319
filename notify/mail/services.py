"""An account's address, and what may be sent to it."""

from typing import Annotated

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail.message import sanitize_address
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Q
from pydantic import Field, StringConstraints

from accounts.models import User
from accounts.tokens import require_whole_account
from notify.mail import outbox
from notify.models import Mailbox, MailKind
from rules.values.folding import caseless
from rules.values.model import Model
from rules.values.refusals import BadInput, NotNow

LONGEST = 254
OFF = "This server sends no e-mail. Whoever runs it can set TENFOLD_SMTP_URL."


class MailView(Model):
    available: bool = Field(description="Whether this server sends e-mail.")
    address: str | None
    confirmed: bool = Field(description="Until it is, the address gets only the link to confirm.")
    reminders: bool = Field(description="Whether “waiting on you” is sent.")


class MailPatch(Model):
    address: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST)] | None = (
        Field(
            None,
            description="Null removes it. One that is not confirmed is sent a link.",
            examples=["pia@mail.example"],
        )
    )
    reminders: bool = True


def require_mail() -> None:
    if not settings.MAIL:
        raise NotNow(OFF)


def mail_of(user: User) -> MailView:
    require_whole_account(user, "see the account's address")
    mailbox = Mailbox.objects.filter(user=user).first() or Mailbox()
    return MailView(
        available=settings.MAIL,
        address=mailbox.address or None,
        confirmed=mailbox.confirmed,
        reminders=mailbox.reminders,
    )


@transaction.atomic
def change_mail(user: User, patch: MailPatch) -> MailView:
    require_whole_account(user, "change the account")
    User.objects.select_for_update(no_key=True).get(id=user.id)
    mailboxes = Mailbox.objects.filter(user=user)
    if patch.address:
        _set_address(user, patch.address)
    elif "address" in patch.model_fields_set:
        mailboxes.delete()
        return mail_of(user)
    if "reminders" in patch.model_fields_set and not mailboxes.update(reminders=patch.reminders):
        raise NotNow("Give an address first.", field="address")
    return mail_of(user)


def _set_address(user: User, address: str) -> None:
    require_mail()
    try:
        validate_email(address)
        sanitize_address(address, "utf-8")
    except (ValidationError, ValueError):
        raise BadInput("That is not an e-mail address.", field="address") from None
    mailbox = Mailbox.objects.filter(user=user).first() or Mailbox(user=user)
    if mailbox.confirmed and mailbox.address == address:
        return
    if not outbox.may_ask_for(mailbox, MailKind.CONFIRM):
        most = outbox.ASKED_A_DAY
        raise NotNow(f"An account gets {most} such messages a day. Try tomorrow.", field="address")
    mailbox.address, mailbox.confirmed = address, False
    mailbox.save()
    outbox.add(mailbox, MailKind.CONFIRM)


def confirm(mailbox: Mailbox) -> None:
    Mailbox.objects.filter(pk=mailbox.pk, address=mailbox.address).update(confirmed=True)


def unsubscribe(mailbox: Mailbox) -> None:
    Mailbox.objects.filter(pk=mailbox.pk).update(reminders=False)


def ask_for_reset(name_or_address: str) -> None:
    """It tells nothing of whether there is such an account."""
    require_mail()
    named = Q(user__folded_name=caseless(name_or_address)) | Q(address__iexact=name_or_address)
    for mailbox in Mailbox.objects.filter(named, confirmed=True, user__is_active=True):
        if outbox.may_ask_for(mailbox, MailKind.RESET):
            outbox.add(mailbox, MailKind.RESET)
