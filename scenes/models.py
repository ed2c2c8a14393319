from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import models
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Event, Tracked
from characters.models import Character, ProcedureRun, Roll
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
    deadline = models.DateTimeField(null=True)
    """Of this round. Nothing happens then, but that the GM is told."""
    reminder = models.DateTimeField(null=True)
    """When those who have yet to post are reminded of it."""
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


class SceneDraft(Tracked):
    """It is no scene until it is opened, so nothing that reads scenes or posts can tell of it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scene_drafts")
    title = models.CharField(max_length=limits.NAME)
    text = models.TextField()
    asides = models.JSONField(default=list)
    elsewhere = models.JSONField(default=list)
    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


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
    """A roll made on a post."""

    roll = models.OneToOneField(Roll, models.CASCADE, primary_key=True, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, related_name="rolls")
    # It counts secret rolls too, so it never leaves the server.
    place = models.PositiveIntegerField(default=0)
    """Of the rolls in one place, the newest that isn't undone replaces the others."""
    plan = models.ForeignKey("Plan", models.CASCADE, null=True, related_name="+")
    """The plan, of an earlier post, that it carries out."""

    def __str__(self) -> str:
        return str(self.roll)


class PostRun(models.Model):
    """A call or a fight that was started from a post, and is shown under it."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="runs")
    run = models.ForeignKey(ProcedureRun, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.run)


class Mention(models.Model):
    """A post has named someone. Whether it still does, and they may read it, is asked each time."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()
    """The name that was used, as `web.markdown.mentions.mention_key` gives it."""
    seen = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=("user", "seen"), name="mentions_to_see"),)

    def __str__(self) -> str:
        return f"@{self.key}"


class Plan(Searched):
    """What a character means to try in a later round."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="plans")
    place = models.PositiveSmallIntegerField()
    text = models.TextField()
    answer = models.JSONField(default=dict)
    """A `scenes.posts.answers.StoredAnswer`, or empty."""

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
