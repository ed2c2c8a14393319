import uuid
from typing import Any, ClassVar, Self

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.db import models
from django.http import HttpRequest
from django.utils import timezone

from rules.values import limits
from rules.values.folding import caseless


class Users(BaseUserManager["User"]):
    def get_queryset(self) -> models.QuerySet["User"]:
        return super().get_queryset().filter(placeholder_in=None)

    def named(self, name: str) -> models.QuerySet["User"]:
        return self.filter(folded_name=caseless(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=limits.NAME)
    # Only `caseless`, as accounts named Zoe and Zoë may both be there, and must both sign in.
    folded_name = models.TextField(unique=True, editable=False)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    zone = models.CharField(max_length=64, blank=True)
    placeholder_in = models.UUIDField(
        null=True, editable=False, db_index=True, db_column="stand_in_at"
    )
    """An imported campaign, in which this is no account but the name of someone who played.
    A deleted account is a placeholder too."""

    USERNAME_FIELD = "name"
    objects: ClassVar[Users] = Users()
    with_placeholders: ClassVar[models.Manager["User"]] = models.Manager()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = caseless(self.name)
        super().save(*args, **kwargs)


class SignedIn(HttpRequest):
    """The request of any view that isn't marked `login_not_required`."""

    user: User


class Token(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=limits.NAME)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    # A plain id, as campaigns live in a higher app.
    only_campaign = models.UUIDField(null=True)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.label

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()


class Site(models.Model):
    """What an admin decides for the whole install. It has one row at most."""

    open_sign_up = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "Site"

    @classmethod
    def current(cls) -> Self:
        return cls.objects.first() or cls(id=1)
