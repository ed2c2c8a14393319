from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import models
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Event, Tracked
from characters.models import Character, Roll
from rules.values import limits
from rules.values.folding import folded
from rules.values.refusals import NotNow
from scenes.posts.answers import answer_words


class WordsField(models.TextField):
    """Worked out as its row is stored, in bulk too, so that no edit, undo or import misses it."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return folded(model_instance.searched_text())

    def deconstruct(self) -> Any:
        """A migration's models have no `searched_text`, so to them it is a plain column."""
        name, _, args, options = super().deconstruct()
        return name, "django.db.models.TextField", args, options

    def clone(self) -> Any:
        return models.TextField(*self.deconstruct()[2], **self.deconstruct()[3])


class Searched(Tracked):
    # All that it says to anyone, folded, so that a search can pass over most rows.
    words = WordsField(blank=True)

    class Meta:
        abstract = True

    def save(self, *, update_fields: Iterable[str] | None = None, **options: Any) -> None:
        super().save(update_fields=update_fields and [*update_fields, "words"], **options)

    def searched_text(self) -> str:
        raise NotImplementedError


class Scene(Searched):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    title = models.CharField(max_length=limits.NAME)
    round = models.PositiveIntegerField(default=1)
    closed = models.BooleanField(default=False)
    elsewhere = models.JSONField(default=list)
    """The ids of characters that the scene doesn't wait for."""
    nudged = models.JSONField(default=list)
    """The ids of characters whose players were nudged in this round."""
    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def searched_text(self) -> str:
        return self.title

    def verify(self) -> None:
        """No undo pulls a scene or a round from under someone's post."""
        standing = self.posts.filter(undone=False)
        if self.deleted and standing.exists():
            raise NotNow(f"“{self}” has been posted in since. Close it instead.")
        if standing.filter(round__gt=self.round).exclude(kind=Kind.TALK).exists():
            raise NotNow(f"Round {self.round + 1} already has posts. Undo those first.")


class Kind(models.TextChoices):
    NARRATION = "narration"
    ACTION = "action"
    OUTCOME = "outcome"
    ASIDE = "aside"
    TALK = "talk"


class Post(Searched):
    """Who may read a post is fixed as it is made. Redacting its event narrows that to the GMs."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="posts")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="posts", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    # It counts asides too, so it never leaves the server.
    number = models.PositiveIntegerField()
    round = models.PositiveIntegerField()
    written_for = models.PositiveIntegerField(null=True)
    """The round that it was meant for, if that had ended when it arrived."""
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=10, choices=Kind)

    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    speaker = models.CharField(max_length=limits.NAME)
    """The name that it was posted under. A later one may be a secret."""
    private = models.BooleanField(default=False)
    """For the GMs, the author and `to`."""
    to = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    text = models.TextField(blank=True)
    edited = models.BooleanField(default=False)
    first_text = models.TextField(blank=True)
    rewrite = models.TextField(blank=True)
    harms = models.BooleanField(default=False)
    """Its event dealt damage, which is read from that event's lines."""
    undone = models.BooleanField(default=False)

    gone_flag = "undone"

    class Meta:
        constraints = (models.UniqueConstraint(fields=("scene", "number"), name="post_order"),)

    def __str__(self) -> str:
        return f"{self.speaker}'s post"

    def searched_text(self) -> str:
        return f"{self.speaker} {self.text} {self.rewrite}"

    @property
    def readers(self) -> tuple[UUID, ...]:
        return tuple(filter(None, (self.author_id, self.to_id)))

    def verify(self) -> None:
        self.scene.verify()


class PostRoll(models.Model):
    """A roll made on a post. The newest that isn't undone supersedes the others."""

    roll = models.OneToOneField(Roll, models.CASCADE, primary_key=True, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, related_name="rolls")

    def __str__(self) -> str:
        return str(self.roll)


class Plan(Searched):
    """What a character means to try in a later round."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="plans")
    place = models.PositiveSmallIntegerField()
    text = models.TextField()
    answer = models.JSONField(default=dict)
    """A `scenes.posts.projection.answers.Forecast`, or empty."""

    def __str__(self) -> str:
        return self.text

    def searched_text(self) -> str:
        return f"{self.text} {answer_words(self.answer)}"


class Bookmark(models.Model):
    """How far someone has read in a scene's story, or in its talk, as post numbers."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="+")
    talk = models.BooleanField()
    read = models.PositiveIntegerField(default=0)
    opened_at = models.PositiveIntegerField(default=0)
    """What `read` was when the page was last opened, so that its marks outlast a live update."""
    skipped = models.JSONField(default=list)
    """The first and last number of each stretch below `read` that was jumped over."""
    skipped_at_opening = models.JSONField(default=list)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("user", "scene", "talk"), name="one_bookmark_each"),
        )

    def __str__(self) -> str:
        return f"{self.user} at {self.read}"
