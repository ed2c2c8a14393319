"""Deciding when "waiting on you" is worth a letter."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.access.viewers import viewers_of
from campaigns.inbox import waiting_on
from notify.mail import outbox
from notify.models import LetterKind, Mailbox

BETWEEN_LOOKS = timedelta(minutes=10)
BETWEEN_LETTERS = timedelta(hours=1)


def due() -> QuerySet[Mailbox]:
    wanted = Mailbox.objects.filter(confirmed=True, reminders=True, user__is_active=True)
    return wanted.filter(next_look__lte=timezone.now())


def look_at_next() -> bool:
    """True if more may be due."""
    mailbox = due().select_related("user").order_by("next_look").first()
    if mailbox:
        _look_at(mailbox)
    return mailbox is not None


def _look_at(mailbox: Mailbox) -> None:
    """Only what has waited from one look to the next counts, so a live table gets no letters."""
    row, now = Mailbox.objects.filter(pk=mailbox.pk), timezone.now()
    # Of several workers, the one that books the next look makes this one.
    if not row.filter(next_look=mailbox.next_look).update(next_look=now + BETWEEN_LOOKS):
        return
    waiting = {f"{each.id} {each.text}" for each in waiting_on(viewers_of(mailbox.user))}
    told = waiting & set(mailbox.told)
    news = (waiting & set(mailbox.noticed)) - told
    with transaction.atomic():
        row.update(noticed=sorted(waiting), told=sorted(waiting if news else told))
        if news:
            row.update(next_look=now + BETWEEN_LETTERS)
            outbox.queue(mailbox, LetterKind.WAITING)
