import uuid

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.db import models
from django.http import HttpRequest

from rules import limits


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=limits.NAME, unique=True)
    is_admin = models.BooleanField(default=False)

    only_campaign: uuid.UUID | None = None
    """Set for a request whose token is limited to one campaign."""

    USERNAME_FIELD = "name"
    objects = BaseUserManager["User"]()


class SignedIn(HttpRequest):
    """The request of any view that isn't marked `login_not_required`."""

    user: User


class Token(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=limits.NAME)
    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return self.label
