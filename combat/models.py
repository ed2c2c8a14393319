from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Tracked
from rules.values import limits


class Prepared(Tracked):
    """An encounter planned ahead. It is a recipe: its foes are made each time that it starts."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="prepared")
    name = models.CharField(max_length=limits.NAME)
    lineup = models.JSONField()
    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
