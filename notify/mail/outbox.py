"""Mail waits in the queue, so that it outlasts a mail server that is down."""

import logging
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from notify.mail import messages
from notify.models import Mailbox, MailKind, QueuedMail
from notify.queue import Attempt, Queue

BACK_OFF = (2 * 60, 10 * 60, 3600, 6 * 3600)
DAY = timedelta(days=1)
ASKED_A_DAY = 5

log = logging.getLogger(__name__)


def add(mailbox: Mailbox, kind: MailKind) -> None:
    if not _unsent().filter(user=mailbox.user_id, kind=kind, address=mailbox.address).exists():
        QueuedMail.objects.create(user_id=mailbox.user_id, kind=kind, address=mailbox.address)


def may_ask_for(mailbox: Mailbox, kind: MailKind) -> bool:
    """So that nobody can use this server to flood an address."""
    today = QueuedMail.objects.filter(user=mailbox.user_id, created__gt=timezone.now() - DAY)
    return today.filter(kind=kind).count() < ASKED_A_DAY


def send_next() -> bool:
    """True if more may be waiting."""
    if queued := queue.due().order_by("due").first():
        queue.attempt(queued.id)
    else:
        QueuedMail.objects.filter(done=True, created__lt=timezone.now() - DAY).delete()
    return queued is not None


def _unsent() -> QuerySet[QueuedMail]:
    return QueuedMail.objects.filter(done=False)


def _send(queued: QueuedMail) -> Attempt:
    try:
        if message := messages.compose(queued):
            message.send()
    except OSError as error:
        log.warning("An e-mail was not sent: %s", error)
        return Attempt(retry=True)
    _finish(queued)
    return Attempt()


def _give_up(queued: QueuedMail) -> None:
    log.warning("An e-mail is given up after %d tries.", len(BACK_OFF) + 1)
    _finish(queued)


def _finish(queued: QueuedMail) -> None:
    QueuedMail.objects.filter(id=queued.id).update(done=True)


queue = Queue(waiting=_unsent, send=_send, give_up=_give_up, back_off=BACK_OFF)
