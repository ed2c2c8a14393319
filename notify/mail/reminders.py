"""Deciding when "waiting on you" is worth a message."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.access.viewers import viewers_of
from campaigns.inbox import waiting_on
from notify.mail import outbox
from notify.models import Mailbox, MailKind

BETWEEN_CHECKS = timedelta(minutes=10)
BETWEEN_REMINDERS = timedelta(hours=1)


def due() -> QuerySet[Mailbox]:
    wanted = Mailbox.objects.filter(confirmed=True, reminders=True, user__is_active=True)
    return wanted.filter(next_look__lte=timezone.now())


def check_next() -> bool:
    """True if more may be due."""
    mailbox = due().select_related("user").order_by("next_look").first()
    if mailbox:
        _check(mailbox)
    return mailbox is not None


def _check(mailbox: Mailbox) -> None:
    """Only what has waited from one check to the next counts, so a live table gets no mail."""
    row, now = Mailbox.objects.filter(pk=mailbox.pk), timezone.now()
    # Of several workers, the one that books the next check makes this one.
    if not row.filter(next_look=mailbox.next_look).update(next_look=now + BETWEEN_CHECKS):
        return
    waiting = {each.key for each in waiting_on(viewers_of(mailbox.user))}
    told = waiting & set(mailbox.told)
    news = (waiting & set(mailbox.noticed)) - told
    with transaction.atomic():
        row.update(noticed=sorted(waiting), told=sorted(waiting if news else told))
        if news:
            row.update(next_look=now + BETWEEN_REMINDERS)
            outbox.add(mailbox, MailKind.WAITING)
