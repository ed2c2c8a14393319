from typing import Any
from uuid import UUID, uuid4

from django.db import models
from django.utils import timezone

from accounts.models import User
from campaigns.models import Campaign, Event, Tracked
from rules.dice import rolls
from rules.sheets.sheet import CastMember
from rules.values import limits
from rules.values.model import Model, parse
from rules.values.refusals import NotNow


class Place(models.TextChoices):
    CAST = "cast"
    FOE = "foe"
    """Stamped from a stat block, and kept off the cast list."""
    BESTIARY = "bestiary"
    """A stat block. It is always hidden."""


class Character(Tracked):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    name = models.CharField(max_length=limits.NAME)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    npc = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    open = models.BooleanField(default=False)
    offered = models.BooleanField(default=False)
    place = models.CharField(max_length=10, choices=Place, default=Place.CAST)
    sheet = models.JSONField()
    # A picture's id. It is no key, as the log may name one that has been deleted.
    portrait = models.UUIDField(null=True)
    gm_notes = models.TextField(blank=True)
    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    merging = ("sheet",)
    _read: tuple[object, Any] | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def player_id(self) -> UUID | None:
        """An NPC is the GM's, whoever owned it before."""
        return None if self.npc else self.owner_id

    @property
    def on_offer(self) -> bool:
        """Any player who sees it may claim it. An undo can give an offered one an owner."""
        return self.offered and self.owner_id is None

    def read_sheet(self, campaign: Campaign) -> Any:
        """Validated once for each value that `sheet` is given. `campaign` is its own, in hand."""
        if self._read is None or self._read[0] is not self.sheet:
            self._read = self.sheet, campaign.read_sheet(self.sheet)
        return self._read[1].under(campaign.template)

    def is_dead(self, campaign: Campaign) -> bool:
        return campaign.system.status(self.read_sheet(campaign), campaign.house).dead

    def in_play(self, campaign: Campaign) -> CastMember[Any]:
        sheet = self.read_sheet(campaign)
        return CastMember(str(self.id), self.name, sheet, self.npc, self.hidden, self.open)

    def experience(self) -> int:
        standing = self.ledger.filter(deleted=False).exclude(standing=Standing.DECLINED)
        return standing.aggregate(points=models.Sum("points"))["points"] or 0

    def verify(self) -> None:
        parse(self.campaign.system.sheet, self.sheet)
        self.campaign.require_picture(self.portrait)

    def restorable_by(self, user: User) -> bool:
        return self.player_id == user.id


class RunKind(models.TextChoices):
    ENCOUNTER = "encounter"
    CALL = "call"
    EFFECT = "effect"
    """A spell or harm outside a fight."""


class ProcedureRun(Tracked):
    """A procedure under way, or over. Its state is one value, so its moves undo as a stack."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=10, choices=RunKind)
    name = models.CharField(max_length=limits.NAME, blank=True)
    state = models.JSONField()
    foe_numbers = models.JSONField(null=True)
    """By kind of foe, the highest number that players have seen. Older fights have none."""
    over = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    # The players have a step of their own, which a move that they can't see leaves alone.
    gm_step = models.UUIDField(default=uuid4)
    table_step = models.UUIDField(default=uuid4)

    patched = ("state",)

    class Meta:
        db_table = "characters_play"
        indexes = (models.Index(fields=("campaign", "over")),)

    def __str__(self) -> str:
        return self.name


class Visibility(models.TextChoices):
    PUBLIC = "public", "Everyone"
    GM = "gm", "The GM and the roller"
    BLIND = "blind", "The GM alone (blind)"
    SECRET = "secret", "GMs only (no player knows of it)"


class Roll(Tracked):
    """Who may see a roll is fixed as it is made. Only a reveal widens it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rolls")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="rolls")
    at = models.DateTimeField(default=timezone.now)
    result = models.JSONField()
    request = models.JSONField(null=True)
    """What to ask for to make it again, if it was made from a roll form."""
    run = models.ForeignKey(
        ProcedureRun, models.CASCADE, null=True, related_name="+", db_column="play_id"
    )
    key = models.CharField(max_length=200, blank=True)

    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    player = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    closed = models.BooleanField(default=False)
    """Made by an NPC whose dice the players don't see."""
    hidden_difficulty = models.BooleanField(default=False)
    released = models.BooleanField(default=False)
    undone = models.BooleanField(default=False)

    gone_flag = "undone"

    class Meta:
        indexes = (models.Index(fields=("character", "at")),)

    def __str__(self) -> str:
        return str(self.result["label"])

    @property
    def rolled(self) -> rolls.RollResult:
        return rolls.RollResult.model_validate(self.result)

    @property
    def redacted(self) -> bool:
        return self.event.redacted

    @property
    def result_hidden(self) -> bool:
        return self.hidden_difficulty and not self.released


ROLL_FIELDS = (
    *(field.name for field in Roll._meta.fields if field.name not in ("request", "at")),
    "event__redacted",
)
"""Enough to decide who sees a roll, and to show it."""


class ExperienceRules(Tracked):
    """A campaign has one once its GM departs from the defaults."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    approval = models.BooleanField(default=False)
    prices = models.JSONField(default=dict)

    merging = ("prices",)

    def __str__(self) -> str:
        return "the experience rules"

    def verify(self) -> None:
        parse(self.campaign.system.prices or Model, self.prices)


class Standing(models.TextChoices):
    DONE = "done"
    PENDING = "pending"
    DECLINED = "declined"


class LedgerEntry(Tracked):
    """An award, or a purchase as negative points. A pending purchase already holds its points."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, related_name="ledger")
    at = models.DateTimeField(default=timezone.now)
    points = models.IntegerField()
    reason = models.TextField(blank=True)
    advance = models.JSONField(null=True)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.DONE)
    deleted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.reason

    def verify(self) -> None:
        if self.character.experience() < 0:
            raise NotNow(
                f"{self.character} has already spent those points. Undo the purchase first.",
                field="points",
            )
