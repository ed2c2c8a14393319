from django.db import models


class Tally(models.Model):
    """What the floor reads and writes."""

    count = models.IntegerField(default=0)

    def __str__(self) -> str:
        return str(self.count)
