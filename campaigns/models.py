import secrets
import uuid
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, ClassVar

from django.apps import apps
from django.db import models
from django.utils import timezone

from accounts.models import User
from rules.sheets.template import NO_TEMPLATE, SheetTemplate
from rules.systems.protocol import Catalogue
from rules.systems.registry import AnySystem, system_named
from rules.values import limits
from rules.values.folding import sort_key
from rules.values.model import Json, parse
from rules.values.refusals import NotNow


class Tracked(models.Model):
    """A row whose changes the log records, so that they can be undone."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)

    merging: ClassVar[tuple[str, ...]] = ()
    """JSON fields tracked key by key, so that edits to different keys don't block an undo."""

    patched: ClassVar[tuple[str, ...]] = ()
    """Large JSON fields of which the log keeps only differences, as it does of any long text."""

    gone_flag: ClassVar[str] = "deleted"
    """The field that is set when the row's creation is undone."""

    class Meta:
        abstract = True

    @classmethod
    def stored_label(cls) -> str:
        """How a `Change` names this model. It follows the table, so it outlasts a rename."""
        return cls._meta.db_table.replace("_", ".", 1)

    def verify(self) -> None:
        """Refuse if an undo has left the row invalid."""

    def restorable_by(self, user: User) -> bool:
        """Whether a player who changed this row may still take that back."""
        return False


@cache
def tracked_model(label: str) -> type[Tracked]:
    tracked = (model for model in apps.get_models() if issubclass(model, Tracked))
    return next(model for model in tracked if model.stored_label() == label)


class Campaign(Tracked):
    name = models.CharField(max_length=limits.NAME)
    system_key = models.CharField(max_length=40)
    house_rules = models.JSONField(default=dict)
    catalogue = models.JSONField(default=dict)
    sheet_template = models.JSONField(default=dict)
    players_type_dice = models.BooleanField(default=True)
    shows_fights = models.BooleanField(default=True)
    shows_scenes = models.BooleanField(default=True)
    shows_journal = models.BooleanField(default=True)
    gm_notes = models.TextField(blank=True)
    # A picture's id. A key would make each of the two tables need the other first.
    cover = models.UUIDField(null=True)
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    # Counted under the row's lock, so events commit in the order of their numbers.
    events_logged = models.PositiveBigIntegerField(default=0)

    merging = ("house_rules", "catalogue", "sheet_template")
    _template: tuple[object, SheetTemplate] | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def system(self) -> AnySystem:
        return system_named(self.system_key)

    @cached_property
    def house(self) -> Any:
        return self.system.house_rules.model_validate(self.house_rules)

    @property
    def template(self) -> SheetTemplate:
        """Validated once for each value that `sheet_template` is given."""
        if not self.sheet_template:
            return NO_TEMPLATE
        if self._template is None or self._template[0] is not self.sheet_template:
            self._template = self.sheet_template, SheetTemplate.model_validate(self.sheet_template)
        return self._template[1]

    def read_sheet(self, values: Json) -> Any:
        return self.system.read_sheet(values, self.template)

    @property
    def gear(self) -> Catalogue:
        return self.system.catalogue.model_validate(self.catalogue)

    def verify(self) -> None:
        parse(self.system.house_rules, self.house_rules)
        parse(self.system.catalogue, self.catalogue)
        parse(SheetTemplate, self.sheet_template).checked(self.system.built_in)
        self.require_picture(self.cover)

    def require_picture(self, picture_id: uuid.UUID | None) -> None:
        if picture_id and not self.pictures.filter(id=picture_id).exists():
            raise NotNow("That would bring back a picture which is gone for good.")

    def current_members(self) -> "models.QuerySet[Member]":
        """The members who haven't left or been removed."""
        return self.members.filter(removed=False).select_related("user")

    def playing(self) -> "models.QuerySet[Member]":
        """Those who can have a character: all but the spectators."""
        return self.current_members().exclude(role=Role.SPECTATOR)

    def require_a_gm(self) -> None:
        if not self.current_members().filter(role=Role.GM).exists():
            raise NotNow("A campaign needs a GM. Make someone else one first.", field="role")


class Role(models.TextChoices):
    GM = "gm", "GM"
    PLAYER = "player"
    SPECTATOR = "spectator"


class Member(Tracked):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    removed = models.BooleanField(default=False)
    # When a GM last removed them. An invite made before that doesn't let them back in.
    barred_at = models.DateTimeField(null=True)
    # When they last had one of its pages open. See `live.presence`.
    seen_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("user", "campaign"), name="one_seat_each"),)

    def __str__(self) -> str:
        return self.user.name

    def verify(self) -> None:
        self.campaign.require_a_gm()


def by_name(members: Iterable[Member]) -> list[Member]:
    return sorted(members, key=lambda member: sort_key(member.user.name))


def invite_code() -> str:
    return secrets.token_hex(12)


class Invite(models.Model):
    """A link that lets any number of people join, until it expires or is revoked."""

    code = models.CharField(max_length=40, primary_key=True, default=invite_code)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    maker = models.ForeignKey(Member, models.CASCADE, related_name="+")
    role = models.CharField(max_length=10, choices=Role)
    created = models.DateTimeField(default=timezone.now)
    expires = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.role} invite"


class Undoer(models.TextChoices):
    NOBODY = "nobody"
    GM = "gm"
    ACTOR = "actor"


class Event(Tracked):
    """One move in the log. `lines` holds what it says, each line with its own audience."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveBigIntegerField()
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=40)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    lines = models.JSONField()
    title = models.CharField(max_length=limits.NAME, blank=True)
    redraws = models.JSONField(default=list)
    # An encounter or a call: a plain id, as those live in a higher app.
    run_id = models.UUIDField(null=True, db_column="play_id")

    # Derived from the lines, so that the database can leave out what a viewer may not see.
    public = models.BooleanField()
    audience_index = models.TextField(blank=True, db_column="marks")
    # All that the lines say to anyone, folded, so that a search can pass over most events.
    words = models.TextField(blank=True)
    # It changes what players' pages show, though they may not read it.
    refreshes_players = models.BooleanField(default=False, db_column="stirs")

    undoer = models.CharField(max_length=10, choices=Undoer)
    undone = models.BooleanField(default=False)
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    redacted = models.BooleanField(default=False)
    # The keys of those of its cards that are pinned, if any is.
    pins = models.JSONField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("campaign", "number"), name="event_order"),)
        indexes = (
            models.Index(fields=("run_id", "number")),
            # Both are rare, so finding them would otherwise take a walk through the whole log.
            models.Index(
                fields=("campaign", "number"), name="pinned", condition=models.Q(pins__isnull=False)
            ),
            models.Index(
                fields=("campaign", "number"), name="endings", condition=models.Q(kind="evening")
            ),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


class Change(models.Model):
    """One value that an event changed. `before` and `after` hold it in a list, or [] if absent."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="changes")
    model = models.CharField(max_length=60)
    row = models.UUIDField()
    path = models.JSONField()
    before = models.JSONField()
    after = models.JSONField()
    # For a large value both are [], and this leads back from after to before. See `log.patches`.
    patch = models.JSONField(null=True)

    class Meta:
        indexes = (models.Index(fields=("row", "id"), name="changes_in_order"),)

    def __str__(self) -> str:
        return ".".join([self.model, *self.path])


class Picture(models.Model):
    """It never changes. `campaigns.embeds` finds who may see it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    # Of all its files.
    bytes = models.PositiveIntegerField()
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"a picture of {self.width} by {self.height}"


class PictureFile(models.Model):
    """One size of a picture, as WebP."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="files", db_index=False)
    size = models.CharField(max_length=10)
    data = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("picture", "size"), name="one_file_each"),)

    def __str__(self) -> str:
        return self.size


class Embed(models.Model):
    """Someone who could see this picture has put it in a text of this row, of whatever table."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="+", db_index=False)
    row = models.UUIDField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("picture", "row"), name="embedded_once"),)

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.row}"
