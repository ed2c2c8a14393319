"""What is to be sent out. It belongs to this install, so no export holds it."""

import uuid

from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Event


class Queued(models.Model):
    """A row that `notify.queue` sends from."""

    # The end of its back-off.
    due = models.DateTimeField(default=timezone.now)
    # Nothing cuts this short: a worker is sending, or the receiver has asked for a pause.
    held_until = models.DateTimeField(default=timezone.now)
    # How many have failed in a row.
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True


class WebhookFormat(models.TextChoices):
    DISCORD = "discord"
    JSON = "json", "Signed JSON"


class WebhookScope(models.TextChoices):
    PLAY = "play", "Rolls, fights and talk"
    ROLLS = "rolls", "Only rolls"
    EVERYTHING = "everything", "The whole log"


class Webhook(Queued):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="webhooks")
    maker = models.ForeignKey(User, models.CASCADE, related_name="+")
    url = models.TextField()
    format = models.CharField(max_length=10, choices=WebhookFormat)
    sends = models.CharField(max_length=10, choices=WebhookScope)
    secret = models.CharField(max_length=60)
    created = models.DateTimeField(default=timezone.now)
    # The number of the last event that has been looked at.
    cursor = models.PositiveBigIntegerField()
    # Why it has stopped, if it has.
    stopped = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.format} webhook"


class DeliveryState(models.TextChoices):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(models.Model):
    """One event on its way to one webhook. A test has no event."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=DeliveryState, default=DeliveryState.WAITING)
    tries = models.PositiveSmallIntegerField(default=0)
    result = models.TextField(blank=True)
    # It was in a message that was refused, so it goes by itself to find the event at fault.
    alone = models.BooleanField(default=False)
    # When it was last tried, or else queued.
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("webhook", "event"), name="delivered_once"),)
        indexes = (models.Index(fields=("webhook", "state")),)

    def __str__(self) -> str:
        return f"{self.state} delivery"


class Mailbox(models.Model):
    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="mailbox")
    address = models.CharField(max_length=254)
    confirmed = models.BooleanField(default=False)
    reminders = models.BooleanField(default=True)
    # What waited at the last check, and what a reminder has told of.
    noticed = models.JSONField(default=list)
    told = models.JSONField(default=list)
    next_look = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.address


class MailKind(models.TextChoices):
    CONFIRM = "confirm"
    RESET = "reset"
    WAITING = "waiting"


class QueuedMail(Queued):
    """Its text and links are made as it is sent. A sent one is kept a day, to be counted."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=MailKind)
    address = models.CharField(max_length=254)
    created = models.DateTimeField(default=timezone.now)
    # It has been sent, or given up.
    done = models.BooleanField(default=False)

    class Meta:
        db_table = "exchange_letter"

    def __str__(self) -> str:
        return f"{self.kind} mail"


class PushKey(models.Model):
    """What the install signs its pushes with. It has one row, so workers and backups share it."""

    private_pem = models.TextField()

    def __str__(self) -> str:
        return "push key"


class PushSubscription(Queued):
    """One browser's address at its push service. It ends with the sign-in that made it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    endpoint = models.TextField()
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    created = models.DateTimeField(default=timezone.now)
    # When the inbox was last checked, and how many events the user's campaigns had by then.
    checked = models.DateTimeField(default=timezone.now)
    events_checked = models.PositiveBigIntegerField(default=0)
    # Why the last push didn't arrive, if it didn't.
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return "push subscription"


class PushNotice(models.Model):
    """An entry of the inbox, for as long as it is there. Its text is made as it is sent."""

    TEST = "test"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    subscription = models.ForeignKey(
        PushSubscription, models.CASCADE, related_name="notices", db_index=False
    )
    key = models.CharField(max_length=32)
    created = models.DateTimeField(default=timezone.now)
    # Null once it has been sent, given up, or seen on a page.
    due = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("subscription", "key"), name="pushed_once"),)

    def __str__(self) -> str:
        return "push notice"
