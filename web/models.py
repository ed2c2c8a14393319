from django.db import models


class Answer(models.Model):
    """The first answer to a request that carried an idempotency key."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    status = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    body = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.fingerprint
