"""Which table each section of the file stands for, and what the file leaves out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import QuerySet

from accounts.models import User
from campaigns.models import Campaign, Change, Embed, Event, Picture, Tracked
from characters.models import Character, ExperienceRules, LedgerEntry, ProcedureRun, Roll
from combat.models import Prepared
from journal.models import FormerName, Page
from rules.values.model import Model
from scenes.models import Plan, Post, PostRoll, PostRun, Scene, SceneDraft
from transfer.archive import records

RENAMED = {"system": "system_key", "play": "run_id", "stirs": "refreshes_players"}


@dataclass(frozen=True)
class Section:
    name: str
    model: type[models.Model]
    record: type[Model]
    order: tuple[str, ...] = ("created", "id")
    scope: str = "campaign"
    """The lookup from a row to its campaign."""
    remade: tuple[str, ...] = ()
    """Fields that aren't in the file, because an import works them out or starts them afresh."""

    @cached_property
    def columns(self) -> dict[str, str]:
        """The row's attribute for each of the record's fields."""
        attributes = {field.name: field.attname for field in self.model._meta.fields}
        return {name: attributes.get(name) or RENAMED[name] for name in self.record.model_fields}

    @cached_property
    def references(self) -> dict[str, type[models.Model]]:
        """The fields that hold another row's id."""
        keys = {f.attname: f.related_model for f in self.model._meta.fields if f.related_model}
        targets: dict[str, Any] = {"run_id": ProcedureRun, **keys}
        return {name: targets[column] for name, column in self.columns.items() if column in targets}

    @cached_property
    def label(self) -> str:
        return self.model.stored_label() if issubclass(self.model, Tracked) else self.name

    def rows_of(self, campaign: Campaign) -> QuerySet[Any]:
        return self.model._default_manager.filter(**{self.scope: campaign.id})


CAMPAIGN = Section(
    "campaign", Campaign, records.CampaignRecord, scope="id", remade=("created", "events_logged")
)
EVENTS = Section(
    "events",
    Event,
    records.EventRecord,
    ("number",),
    remade=("number", "public", "audience_index", "words"),
)
ROLLS = Section("rolls", Roll, records.RollRecord, ("event__number", "at", "key", "id"))
CHANGES = Section(
    "changes", Change, records.ChangeRecord, ("id",), "event__campaign", remade=("id", "model")
)
PICTURES = Section("pictures", Picture, records.PictureRecord, remade=("width", "height", "bytes"))
EMBEDS = Section("embeds", Embed, records.EmbedRecord, ("id",), "picture__campaign", ("id",))

# A section refers only to those above it, so they can be stored in this order.
SECTIONS = (
    PICTURES,
    EMBEDS,
    Section("characters", Character, records.CharacterRecord),
    Section("plays", ProcedureRun, records.PlayRecord, remade=("gm_step", "table_step")),
    Section("prepared", Prepared, records.PreparedRecord),
    Section("experience_rules", ExperienceRules, records.ExperienceRulesRecord, ("id",)),
    Section("ledger", LedgerEntry, records.LedgerRecord, ("at", "id")),
    Section("scenes", Scene, records.SceneRecord, remade=("words",)),
    Section("scene_drafts", SceneDraft, records.SceneDraftRecord),
    Section("pages", Page, records.PageRecord, remade=("words",)),
    Section("former_names", FormerName, records.FormerNameRecord),
    EVENTS,
    ROLLS,
    Section(
        "posts", Post, records.PostRecord, ("event__number", "number"), remade=("number", "words")
    ),
    Section("plans", Plan, records.PlanRecord, ("post", "place"), "post__campaign", ("words",)),
    Section(
        "post_rolls",
        PostRoll,
        records.PostRollRecord,
        ("roll__event__number", "place"),
        "post__campaign",
    ),
    Section("post_plays", PostRun, records.PostPlayRecord, ("id",), "post__campaign", ("id",)),
    CHANGES,
)
BY_LABEL = {section.label: section for section in (CAMPAIGN, *SECTIONS)}
BY_MODEL = {section.model: section for section in BY_LABEL.values()}

LEFT_OUT = {
    User._meta.label_lower: "Accounts belong to an install. `people` has the names.",
    "accounts.token": "A secret.",
    "accounts.site": "It belongs to an install.",
    "campaigns.member": "A file must give nobody access. The new GM invites them.",
    "campaigns.invite": "A secret.",
    "campaigns.picturefile": "An archive has them, beside the JSON.",
    "exchange.webhook": "A secret.",
    "exchange.delivery": "It belongs to a webhook.",
    "exchange.mailbox": "It belongs to an account.",
    "exchange.queuedmail": "It belongs to an account.",
    "exchange.pushkey": "A secret.",
    "exchange.pushsubscription": "It belongs to a browser.",
    "exchange.pushnotice": "It belongs to a browser.",
    "http.answer": "It is kept for a day, to answer repeated requests.",
    "scenes.mention": "It only calls someone to a post, until they have seen it.",
    "scenes.bookmark": "How far someone has read is their own business.",
}
"""Every other model of the project, and why."""
