from django.db import models
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Tracked
from rules.values import limits
from scenes.models import Searched

LONGEST_STORED = 3 * limits.TEXT
"""The limit counts what a writer sees, or a refusal would tell a player of the GM's blocks."""


class Page(Searched):
    """Titles may repeat, as a refusal would tell of a page that the writer may not see."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages")
    title = models.CharField(max_length=limits.NAME)
    text = models.TextField(blank=True)
    folder = models.CharField(max_length=limits.NAME, blank=True)
    """Names with a slash between them."""
    tags = models.JSONField(default=list)

    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    by_player = models.BooleanField(default=False)
    """Its author always reads it. What a GM wrote stays with the GMs if they step down."""
    public = models.BooleanField(default=False)
    readers = models.JSONField(default=list)
    """The user ids of those whom it is shown to, if not to all."""

    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def searched_text(self) -> str:
        return " ".join((self.title, self.folder, *self.tags, self.text))

    def restorable_by(self, user: User) -> bool:
        return self.by_player and self.author_id == user.id


class FormerName(Tracked):
    """What a page or a character was called, so that links outlast a rename."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="former_names")
    target = models.UUIDField()
    name = models.CharField(max_length=limits.NAME)
    known = models.BooleanField(default=False)
    """Some player saw it under that name. If not, a player's guess at it must lead nowhere."""
    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def restorable_by(self, user: User) -> bool:
        return True  # The rename that it goes with decides.
