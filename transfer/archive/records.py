"""The format of a campaign's file.

Saved files outlive the code. A change that they wouldn't pass needs a new `VERSION`, and a step in
`reading` that brings the old one up to it.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Final, Literal
from uuid import UUID

from pydantic import AwareDatetime, ConfigDict, Field, StringConstraints

from campaigns.members import RoleName
from journal.models import LONGEST_STORED
from rules.values import limits
from rules.values.model import Json, Label, Model, Name, Prose
from rules.visibility import LogLine
from scenes.drafting import DraftedAside
from scenes.posts.writing import MOST_ASIDES, Written

FORMAT: Final = "tenfold-campaign"
VERSION: Final = 1
MOST_PEOPLE = 1_000

Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
]
Round = Annotated[int, Field(ge=1, le=1_000_000)]
Slot = Annotated[list[Any], Field(max_length=1, description="The value, or nothing if absent.")]


class CampaignRecord(Model):
    id: UUID
    name: Name
    system: Name = Field(description="A key from `systems/`.")
    house_rules: Json = Field(default_factory=dict)
    catalogue: Json = Field(default_factory=dict)
    sheet_template: Json = Field(default_factory=dict)
    players_type_dice: bool = True
    shows_fights: bool = True
    shows_scenes: bool = True
    shows_journal: bool = True
    gm_notes: Prose = ""
    cover: UUID | None = None
    archived: bool = False


class PersonRecord(Model):
    """Someone who has sat at the table. It names them, and gives nobody access."""

    id: UUID
    name: Name
    role: RoleName | None = Field(None, description="Null for someone who has left.")


class PictureRecord(Model):
    """Only an archive has its files. An import without them leaves the picture out."""

    id: UUID
    uploader: UUID | None = None
    created: Moment


class EmbedRecord(Model):
    """Whoever reads this row may see this picture, while its text names it."""

    picture: UUID
    row: UUID = Field(description="The id of a record, in any section.")


class CharacterRecord(Model):
    id: UUID
    name: Name
    owner: UUID | None = None
    npc: bool = False
    hidden: bool = False
    open: bool = False
    offered: bool = False
    place: Literal["cast", "foe", "bestiary"] = "cast"
    sheet: Json
    portrait: UUID | None = None
    gm_notes: Prose = ""
    deleted: bool = False
    created: Moment


class PlayRecord(Model):
    """A fight or a call for a roll, finished or not."""

    id: UUID
    kind: Literal["encounter", "call", "effect"]
    name: Label = ""
    state: Json
    foe_numbers: dict[Name, Annotated[int, Field(ge=0)]] | None = None
    over: bool = False
    deleted: bool = False
    created: Moment


class PreparedRecord(Model):
    id: UUID
    name: Name
    lineup: Json
    deleted: bool = False
    created: Moment


class ExperienceRulesRecord(Model):
    id: UUID
    approval: bool = False
    prices: Json = Field(default_factory=dict)


class LedgerRecord(Model):
    id: UUID
    character: UUID
    at: Moment
    points: int = Field(ge=-1_000_000, le=1_000_000)
    reason: Prose = ""
    advance: Json | None = None
    standing: Literal["done", "pending", "declined"] = "done"
    deleted: bool = False


class SceneRecord(Model):
    id: UUID
    title: Name
    round: Round = 1
    closed: bool = False
    elsewhere: list[UUID] = Field(default_factory=list)
    nudged: list[UUID] = Field(default_factory=list)
    deadline: Moment | None = None
    reminder: Moment | None = None
    deleted: bool = False
    created: Moment


class SceneDraftRecord(Model):
    id: UUID
    title: Name
    text: Written
    asides: list[DraftedAside] = Field(default_factory=list, max_length=MOST_ASIDES)
    elsewhere: list[UUID] = Field(default_factory=list, max_length=limits.COMBATANTS)
    deleted: bool = False
    created: Moment


class PageRecord(Model):
    id: UUID
    title: Name
    text: Annotated[str, StringConstraints(max_length=LONGEST_STORED)] = ""
    folder: Label = ""
    tags: list[Name] = Field(default_factory=list, max_length=limits.ENTRIES)
    author: UUID | None = None
    by_player: bool = False
    public: bool = False
    readers: list[UUID] = Field(default_factory=list, max_length=MOST_PEOPLE)
    deleted: bool = False
    created: Moment


class FormerNameRecord(Model):
    """What a page or a character was called. Links by that name still lead to it."""

    id: UUID
    target: UUID
    name: Name
    known: bool = False
    deleted: bool = False
    created: Moment


class EventRecord(Model):
    id: UUID
    at: Moment
    kind: Annotated[str, StringConstraints(pattern=r"^[a-z_-]{1,40}$")]
    actor: UUID | None = None
    lines: list[LogLine]
    title: Annotated[str, StringConstraints(max_length=limits.NAME)] = ""
    redraws: list[str] = Field(default_factory=list)
    play: UUID | None = None
    stirs: bool = False
    undoer: Literal["nobody", "gm", "actor"] = "nobody"
    undone: bool = False
    undoes: UUID | None = Field(None, description="An earlier event.")
    redacted: bool = False
    pins: list[Label] | None = Field(None, description="The `card` of each line that is pinned.")


class RollRecord(Model):
    id: UUID
    event: UUID
    character: UUID | None = None
    at: Moment
    result: Json
    request: Json | None = None
    play: UUID | None = None
    key: Label = Field("", description="What its play's state calls it.")
    visibility: Literal["public", "gm", "blind", "secret"] = "public"
    player: UUID | None = None
    closed: bool = False
    hidden_difficulty: bool = False
    released: bool = False
    undone: bool = False


class PostRecord(Model):
    id: UUID
    scene: UUID
    event: UUID
    round: Round
    written_for: Round | None = None
    at: Moment
    kind: Literal["narration", "action", "outcome", "aside", "talk"]
    author: UUID | None = None
    character: UUID | None = None
    speaker: Name
    private: bool = False
    to: UUID | None = None
    text: Prose = ""
    edited: bool = False
    first_text: Prose = ""
    rewrite: Prose = ""
    harms: bool = False
    undone: bool = False


class PostRollRecord(Model):
    # Or its defaults would split it in two, and rename the class in generated clients.
    model_config = ConfigDict(json_schema_mode_override="validation")

    roll: UUID
    post: UUID
    place: int = Field(0, ge=0, le=1_000_000, description="A later roll in its place replaces it.")
    plan: UUID | None = Field(None, description="The plan that it carries out.")


class PostPlayRecord(Model):
    """A call or a fight that was started from a post."""

    post: UUID
    play: UUID


class PlanRecord(Model):
    id: UUID
    post: UUID
    place: int = Field(ge=0, le=1_000)
    text: Prose
    answer: Json = Field(default_factory=dict)


class ChangeRecord(Model):
    """One value that an event changed, which is what an undo restores."""

    # Or `patch` would split it in two, and rename the class in generated clients.
    model_config = ConfigDict(json_schema_mode_override="validation")

    event: UUID
    row: UUID = Field(description="The id of what it changed, in any section.")
    path: list[str] = Field(min_length=1, max_length=16, description="A field, then keys in it.")
    before: Slot
    after: Slot
    patch: Json | list[Any] | str | None = Field(
        None,
        description="For a play's state or a long text, the way back from after to before. "
        "Both slots are then empty.",
    )


class CampaignFile(Model):
    """All of a campaign, as its GM may see it. Events, posts and changes are oldest first."""

    format: Literal["tenfold-campaign"]
    version: Literal[1]
    campaign: CampaignRecord
    people: list[PersonRecord] = Field(default_factory=list, max_length=MOST_PEOPLE)
    pictures: list[PictureRecord] = Field(default_factory=list)
    embeds: list[EmbedRecord] = Field(default_factory=list)
    characters: list[CharacterRecord] = Field(default_factory=list)
    plays: list[PlayRecord] = Field(default_factory=list)
    prepared: list[PreparedRecord] = Field(default_factory=list)
    experience_rules: list[ExperienceRulesRecord] = Field(default_factory=list, max_length=1)
    ledger: list[LedgerRecord] = Field(default_factory=list)
    scenes: list[SceneRecord] = Field(default_factory=list)
    scene_drafts: list[SceneDraftRecord] = Field(default_factory=list)
    pages: list[PageRecord] = Field(default_factory=list)
    former_names: list[FormerNameRecord] = Field(default_factory=list)
    events: list[EventRecord] = Field(default_factory=list)
    rolls: list[RollRecord] = Field(default_factory=list)
    posts: list[PostRecord] = Field(default_factory=list)
    plans: list[PlanRecord] = Field(default_factory=list)
    post_rolls: list[PostRollRecord] = Field(default_factory=list)
    post_plays: list[PostPlayRecord] = Field(default_factory=list)
    changes: list[ChangeRecord] = Field(default_factory=list)
