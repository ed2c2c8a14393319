"""What higher apps add to a campaign. Each fills its part in `AppConfig.ready()`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol
from uuid import UUID

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Event, Picture, Tracked
from rules.values.model import Json, Model
from rules.visibility import Source, StoredCharacter
from web.markdown.links import Link


class Attached(Model):
    """Something that a log line shows, such as a roll, as one viewer may see it."""

    id: UUID
    text: str
    undone: bool

    @property
    def has_moved_on(self) -> bool:
        """Asked under a line that was undone: whether `text` now says other than the line did."""
        return False

    @property
    def in_brief(self) -> str:
        """All that the log need show of something routine. Empty for anything else."""
        return ""


@dataclass(frozen=True)
class Attachment:
    load: Callable[[Campaign, Collection[UUID]], Callable[[Viewer], Sequence[Attached]]]
    """Gives a function that leaves out what a viewer may not see. The line goes with it."""
    shape: type[Attached]
    template: str


@dataclass(frozen=True)
class Tab:
    order: int
    label: str
    route: str
    """The name of a route that takes `campaign_id`."""
    shown: Callable[[Viewer], bool] = lambda viewer: True


@dataclass(frozen=True)
class Panel:
    order: int
    template: str
    context: Callable[[Viewer], dict[str, Any]] = lambda viewer: {}


class Speaker(StoredCharacter, Protocol):
    @property
    def name(self) -> str: ...
    @property
    def portrait(self) -> UUID | None: ...


@dataclass(frozen=True)
class TypedRolls:
    """Both take a text, and the other fields of a typed roll as a form gives them."""

    roll: Callable[[User, UUID, str, Json], object]
    """Makes and logs one, given the user and the campaign's id."""
    inline: Callable[[Any, str, Json, Source], str]
    """Makes those inside a text in a `CampaignWrite`, and gives the text as it is then told."""


class Waiting(Model):
    """Something that waits on this person."""

    id: str
    campaign: UUID
    campaign_name: str
    text: str
    url: str
    occasion: SkipJsonSchema[str] = Field("", exclude=True)
    """What is asked, for an entry whose text also tells of other things, such as unread posts."""

    @property
    def key(self) -> str:
        """Whoever it waits on is called back once for each key."""
        return f"{self.id} {self.occasion or self.text}"


attachments: dict[str, Attachment] = {}
"""By their name in an event's `data`."""
tabs: list[Tab] = []
panels: defaultdict[str, list[Panel]] = defaultdict(list)
"""By the place that draws them, with `{% slot "place" %}`."""
inbox: list[Callable[[Sequence[Viewer]], list[Waiting]]] = []
under_way: list[Callable[[Sequence[Viewer]], list[Waiting]]] = []
"""What the home page tells of, though it waits on someone else."""
AsOf = Callable[[Any], Any]
"""Gives a row as it was before a write, or as it is after it."""
seen_by_players: list[Callable[[Campaign, Sequence[Tracked], AsOf], object]] = []
"""What the table sees of the rows that a write touched. If that changes, pages refresh."""
after_event: list[Callable[[Event], None]] = []
"""Called inside the event's transaction."""
after_undo: list[Callable[[Any, Sequence[Tracked]], None]] = []
"""Given the undo's `CampaignWrite`, and the rows that it has restored."""
after_leaving: list[Callable[[Any, UUID], None]] = []
"""Given the `CampaignWrite` in which a member leaves or is removed, and their user's id."""
after_asking_again: list[Callable[[UUID, UUID], None]] = []
"""Given the ids of a call that is over, and of the new one on its terms."""
origins: list[Callable[[Event], Iterable[UUID]]] = []
"""The events that made what this one shows again. A redaction starts from them."""
sequels: list[Callable[[Collection[Event]], Iterable[UUID]]] = []
"""The events that follow from what these made. A redaction takes them too."""
hidden_among: list[Callable[[Collection[UUID]], Iterable[StoredCharacter]]] = []
"""Which of the characters that some lines are about are hidden now."""
typed_rolls: list[TypedRolls] = []
"""Holds the one way in which a talk box rolls."""
picture_texts: list[Callable[[Viewer, Collection[UUID]], Iterable[tuple[UUID, str]]]] = []
"""Of the rows with these ids, each one's id with each text that the viewer may read in it now.
Whatever writes such a text calls `campaigns.embeds.embed`."""
picture_holders: list[Callable[[Viewer, Collection[UUID]], Iterable[UUID]]] = []
"""Which of these pictures the viewer is shown outside any text, as portraits are.
Whatever sets one calls `campaigns.embeds.require_seen`."""
before_picture_deletion: list[Callable[[Picture], None]] = []
speakers: list[Callable[[Viewer], Iterable[Speaker]]] = []
"""The characters that a viewer sees, for talk and the log's filter."""
LinkFinder = Callable[[str], Link | None]
link_finders: list[Callable[[Viewer], LinkFinder]] = []
"""Where a `[[link]]` leads for a viewer, by its key."""
after_renaming: list[Callable[[Any, UUID, str, str, bool], None]] = []
"""Given the `CampaignWrite`, a character's id, both names, and whether a player knew the old."""
pop_ups: dict[str, Callable[[Event], str]] = {}
"""The kinds of event that open something on their readers' screens, each with its address."""
stories: list[Callable[[Viewer, int], Iterable[tuple[str, str]]]] = []
"""For a recap: the title of each scene that a viewer reads from that event on, and how it went."""
