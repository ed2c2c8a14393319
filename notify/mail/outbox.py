"""Letters wait in a table, so that they outlast a restart and a mail server that is down."""

import logging
from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from notify.mail import letters
from notify.models import Letter, LetterKind, Mailbox

BACK_OFF = tuple(timedelta(minutes=each) for each in (2, 10, 60, 360))
DAY = timedelta(days=1)
ASKED_A_DAY = 5

log = logging.getLogger(__name__)


def queue(mailbox: Mailbox, kind: LetterKind) -> None:
    letters_of_kind = Letter.objects.filter(user=mailbox.user_id, kind=kind)
    if not letters_of_kind.filter(address=mailbox.address, due__isnull=False).exists():
        Letter.objects.create(user_id=mailbox.user_id, kind=kind, address=mailbox.address)


def may_ask_for(mailbox: Mailbox, kind: LetterKind) -> bool:
    """So that nobody can use this server to flood an address."""
    today = Letter.objects.filter(user=mailbox.user_id, created__gt=timezone.now() - DAY)
    return today.filter(kind=kind).count() < ASKED_A_DAY


def due() -> QuerySet[Letter]:
    return Letter.objects.filter(due__lte=timezone.now())


def send_next() -> bool:
    """True if more may be waiting."""
    letter = due().order_by("due").first()
    if letter is None:
        Letter.objects.filter(due=None, created__lt=timezone.now() - DAY).delete()
        return False
    row = Letter.objects.filter(id=letter.id)
    last = letter.tries >= len(BACK_OFF)
    again = None if last else timezone.now() + BACK_OFF[letter.tries]
    # Of several workers, the one that books the next try makes this one.
    if not row.filter(tries=letter.tries).update(tries=F("tries") + 1, due=again):
        return True
    try:
        if message := letters.write(letter):
            message.send()
    except OSError as error:
        log.warning("A letter was not sent%s: %s", ", and is given up" if last else "", error)
    else:
        row.update(due=None)
    return True
