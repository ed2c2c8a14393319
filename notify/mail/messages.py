"""The text of each kind of mail."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from accounts.links import PASSWORD
from campaigns.access.viewers import viewers_of
from campaigns.inbox import waiting_on
from notify.mail import links
from notify.models import Mailbox, MailKind, QueuedMail
from rules.values.folding import sort_key
from rules.values.model import Json
from rules.values.words import counted

SUBJECT = 120


def compose(queued: QueuedMail) -> EmailMessage | None:
    """None if it is no longer wanted."""
    mailboxes = Mailbox.objects.select_related("user").filter(user__is_active=True)
    mailbox = mailboxes.filter(user=queued.user_id, address=queued.address).first()
    if mailbox is None or mailbox.confirmed == (queued.kind == MailKind.CONFIRM):
        return None
    if queued.kind == MailKind.CONFIRM:
        link = {"link": links.CONFIRM.path(mailbox)}
        return _message(queued, mailbox, "Confirm your address for Tenfold", link)
    if queued.kind == MailKind.RESET:
        link = {"link": PASSWORD.path(mailbox.user)}
        return _message(queued, mailbox, "Choose a new password for Tenfold", link)
    return _reminder(queued, mailbox)


def _reminder(queued: QueuedMail, mailbox: Mailbox) -> EmailMessage | None:
    waits = waiting_on(viewers_of(mailbox.user)) if mailbox.reminders else []
    if not waits:
        return None
    campaigns = {each.campaign: each.campaign_name for each in waits}
    where = counted(len(campaigns), "campaign") if len(campaigns) > 1 else waits[0].campaign_name
    stop = links.UNSUBSCRIBE.path(mailbox)
    context = {
        "waits": sorted(waits, key=lambda each: sort_key(each.campaign_name)),
        "unsubscribe": stop,
    }
    message = _message(queued, mailbox, f"Waiting on you in {where}", context)
    message.extra_headers["List-Unsubscribe"] = f"<{settings.PUBLIC_URL}{stop}>"
    if settings.PUBLIC_URL.startswith("https://"):  # RFC 8058 allows one click over HTTPS only.
        message.extra_headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return message


def _message(queued: QueuedMail, mailbox: Mailbox, subject: str, context: Json) -> EmailMessage:
    context = {**context, "name": mailbox.user.name, "site": settings.PUBLIC_URL}
    return EmailMessage(
        " ".join(subject.split())[:SUBJECT],
        render_to_string(f"notify/mail/{queued.kind}.txt", context),
        to=[mailbox.address],
        headers={"Auto-Submitted": "auto-generated"},
    )
