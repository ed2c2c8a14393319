from django.db import models


class Answer(models.Model):
    """The first answer to a request that carried an idempotency key."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    key = models.CharField(max_length=32, blank=True, db_index=True)
    """A digest of the sender and their key, by which a page asks after an answer that it lost."""
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    status = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    body = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.fingerprint
