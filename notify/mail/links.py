"""The signed links in mail. Each is good only while the account has that address."""

from datetime import timedelta
from uuid import UUID

from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils.crypto import salted_hmac

from notify.models import Mailbox
from rules.values.refusals import NotFound


class MailLink:
    def __init__(self, route: str, lasts: timedelta | None) -> None:
        self.route, self.lasts = route, lasts

    def _signer(self, mailbox: Mailbox) -> TimestampSigner:
        salt = salted_hmac(self.route, mailbox.address, algorithm="sha256").hexdigest()
        return TimestampSigner(salt=salt, sep=".")

    def path(self, mailbox: Mailbox) -> str:
        code = self._signer(mailbox).sign(mailbox.user_id.hex).partition(".")[2]
        return reverse(self.route, args=(mailbox.user_id, code))

    def mailbox(self, user_id: UUID, code: str) -> Mailbox:
        mailbox = Mailbox.objects.select_related("user").filter(user=user_id).first()
        try:
            if mailbox and self._signer(mailbox).unsign(f"{user_id.hex}.{code}", self.lasts):
                return mailbox
        except BadSignature:
            pass
        raise NotFound("This link is too old, or is for an address that the account no longer has.")


CONFIRM = MailLink("confirm_address", timedelta(days=7))
UNSUBSCRIBE = MailLink("unsubscribe", None)
