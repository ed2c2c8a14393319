"""The one decision on who may see what: of a character, a line in the log, a roll and a page.

Pages, the API, streams, search, webhooks and players' exports all ask here. It reads stored rows
only through the small protocols below, so it needs no Django.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Protocol, get_args
from uuid import UUID

from pydantic import ConfigDict

from rules.dice.rolls import PartialResult, RollResult
from rules.sheets.actions import Line, VisibilityName
from rules.sheets.sheet import CastMember
from rules.values.gm_blocks import without_blocks
from rules.values.model import Json, Model, Tone


class Reader(Protocol):
    """Someone at the table."""

    @property
    def gm(self) -> bool: ...
    @property
    def plays(self) -> bool: ...
    @property
    def user_id(self) -> UUID: ...


# Characters


class Sight(IntEnum):
    """How much of a character a viewer sees."""

    NOTHING = 0
    SUMMARY = 1
    """Name and condition in words; of its rolls, successes and outcome."""
    SHEET = 2
    """The shared parts of the sheet, and its dice."""
    OWN = 3
    GM = 4


class Subject(Protocol):
    @property
    def npc(self) -> bool: ...
    @property
    def hidden(self) -> bool: ...
    @property
    def open(self) -> bool: ...


class StoredCharacter(Subject, Protocol):
    @property
    def id(self) -> UUID: ...
    @property
    def player_id(self) -> UUID | None: ...


def keeps_its_numbers(subject: Subject) -> bool:
    """Whether its ratings and dice stay the GM's, even once it is in sight."""
    return subject.npc and not subject.open


def table_sight(subject: Subject) -> Sight:
    """What everyone at the table sees."""
    if subject.hidden:
        return Sight.NOTHING
    return Sight.SUMMARY if keeps_its_numbers(subject) else Sight.SHEET


def closed_on_post(subject: Subject, *, private: bool) -> bool:
    """Whether a post's readers are kept from its character's ratings. It may be hidden by now."""
    return table_sight(subject) < Sight.SHEET and (subject.npc or not private)


def is_played_by(reader: Reader, character: StoredCharacter) -> bool:
    return reader.plays and character.player_id == reader.user_id


def _sight(subject: Subject, *, gm: bool, own: bool) -> Sight:
    return Sight.GM if gm else Sight.OWN if own else table_sight(subject)


def sight(reader: Reader, character: StoredCharacter) -> Sight:
    return _sight(character, gm=reader.gm, own=is_played_by(reader, character))


@dataclass(frozen=True)
class Permissions:
    """A reader as a fight or a call knows them. A spectator is no GM and plays nobody."""

    gm: bool = False
    plays: frozenset[str] = frozenset()

    def controls(self, character: str) -> bool:
        return self.gm or character in self.plays

    def sees(self, character: CastMember[Any]) -> bool:
        return _sight(character, gm=self.gm, own=character.id in self.plays) > Sight.NOTHING

    def reads(self, character: CastMember[Any]) -> bool:
        """Whether ratings, pools and exact wounds may be shown, or anything computed from them."""
        return _sight(character, gm=self.gm, own=character.id in self.plays) >= Sight.SHEET


# Pictures


def has_picture_anyway(reader: Reader, uploader: UUID | None) -> bool:
    """Anyone else sees a picture only while they may read something that holds it."""
    return reader.gm or reader.user_id == uploader


# The log


class LogLine(Model):
    """A line of an event. GMs and `readers` read `text`; the rest read `public`, if any."""

    # It is stored, and so exported, without its defaults.
    model_config = ConfigDict(json_schema_extra={"required": ["text"]})

    text: str
    public: str | None = None
    readers: tuple[UUID, ...] = ()
    about: tuple[UUID, ...] = ()
    """Characters, for filtering the log."""
    tone: Tone = "plain"
    card: str = ""
    speaker: str = ""
    """Of talk under another name. The text then starts with it, and a colon."""
    attached: tuple[str, UUID] | None = None
    """A kind from the registry and an id. It is projected afresh whenever the line is read."""
    reveals: bool = False

    @property
    def gm_only(self) -> bool:
        return self.public is None and not self.readers

    def text_for(self, reader: Reader) -> str | None:
        return self.text if reader.gm or reader.user_id in self.readers else self.public


def to_all(text: str, tone: Tone = "plain") -> LogLine:
    return LogLine(text=text, public=text, tone=tone)


def to_gms(text: str, *readers: UUID | None) -> LogLine:
    return LogLine(text=text, readers=tuple(filter(None, readers)))


def addressed(line: Line, cast: Mapping[str, StoredCharacter]) -> LogLine:
    """The rules say whom a line concerns. From that follows who reads it."""
    named = [cast[each] for each in (line.about, *line.naming) if each and each in cast]
    subject = cast.get(line.about or "")
    hidden = [each for each in named if table_sight(each) == Sight.NOTHING]
    player = subject.player_id if subject else None
    if line.gm_only or any(each.player_id != player for each in hidden):
        player = None
    public: str | None = line.text
    if line.gm_only or line.private or hidden:
        public = None
    elif subject and line.vague is not None and table_sight(subject) == Sight.SUMMARY:
        public = line.vague or None
    return LogLine(
        text=line.text,
        public=public,
        readers=(player,) if player else (),
        about=tuple(each.id for each in named),
        tone=line.tone,
        card=line.card,
        reveals=line.reveals,
    )


def confined(line: LogLine, players: Iterable[UUID | None] = ()) -> LogLine:
    """For the GMs, and for those of its readers who are among `players`."""
    allowed = set(players)
    return line.but(public=None, readers=tuple(each for each in line.readers if each in allowed))


def telling_of(lines: Sequence[LogLine], text: str) -> LogLine:
    """A line for everyone who reads any of these."""
    if any(line.public is not None for line in lines):
        return to_all(text)
    return to_gms(text, *dict.fromkeys(reader for line in lines for reader in line.readers))


def once_undone(line: LogLine) -> LogLine:
    return confined(line) if line.reveals else line


CHARACTER_EDITS = ("character", "sheet")
"""The kinds of event that tell of making and editing characters, and not of what they did."""


def while_hidden(line: LogLine, hidden: Mapping[UUID, StoredCharacter]) -> LogLine:
    """A line of bookkeeping is out of sight for as long as its character is."""
    for character in (hidden[each] for each in line.about if each in hidden):
        line = confined(line, [character.player_id])
    return line


# The journal


class StoredPage(Protocol):
    @property
    def public(self) -> bool: ...
    @property
    def readers(self) -> Iterable[str]: ...
    @property
    def author_id(self) -> UUID | None: ...
    @property
    def by_player(self) -> bool: ...


def players_of_page(page: StoredPage) -> frozenset[UUID] | None:
    """Who reads it besides the GMs. None for the whole table."""
    author = [page.author_id] if page.by_player and page.author_id else []
    return None if page.public else frozenset((*map(UUID, page.readers), *author))


def reads_page(reader: Reader, page: StoredPage) -> bool:
    players = players_of_page(page)
    return reader.gm or players is None or reader.user_id in players


def edits_page(reader: Reader, page: StoredPage) -> bool:
    wrote = reader.plays and page.author_id == reader.user_id
    return reader.gm or (wrote and reads_page(reader, page))


def page_text(reader: Reader, text: str) -> str:
    return text if reader.gm else without_blocks(text)


# Rolls

VISIBILITIES: tuple[str, ...] = get_args(VisibilityName)
DICE = ("dice", "pool", "faces", "sides", "rerolled", "typed", "spent")
RESULT = ("successes", "rating", "outcome", "verdict", "tone", "rule")


class StoredRoll(Protocol):
    @property
    def rolled(self) -> RollResult: ...
    @property
    def visibility(self) -> str: ...
    @property
    def player_id(self) -> UUID | None: ...
    @property
    def closed(self) -> bool: ...
    @property
    def hidden_difficulty(self) -> bool: ...
    @property
    def result_hidden(self) -> bool: ...
    @property
    def redacted(self) -> bool: ...


def knows_of(reader: Reader, roll: StoredRoll) -> bool:
    players = players_who_know(roll)
    return reader.gm or players is None or reader.user_id in players


def players_who_know(roll: StoredRoll) -> frozenset[UUID] | None:
    """None for the whole table."""
    return frozenset() if roll.redacted else _players_unless_redacted(roll)


def _players_unless_redacted(roll: StoredRoll) -> frozenset[UUID] | None:
    if roll.visibility == "secret":
        return frozenset()
    return None if roll.visibility == "public" else frozenset(filter(None, [roll.player_id]))


def audience_tag(roll: StoredRoll, names: Mapping[UUID, str]) -> str:
    """`names` has those at the table who are no GM, as the reader would call them."""
    players = players_who_know(roll)
    if players is None:
        return ""
    if roll.visibility == "blind" and not roll.redacted:
        return "blind"
    return next((f"GM and {names[each]}" for each in players if each in names), "GM only")


def narrowest(*visibilities: str) -> str:
    return max(visibilities, key=VISIBILITIES.index)


@dataclass(frozen=True)
class Source:
    """What a new roll follows from. The roll reaches nobody whom its source didn't."""

    visibility: str = "public"
    players: frozenset[UUID] | None = None
    """Those who know of it besides the GMs. None for the whole table."""
    roller: UUID | None = None
    """Whose roll it is, if it has no character."""
    hidden_difficulty: bool = False

    @classmethod
    def of_roll(cls, roll: StoredRoll, *, redacted_too: bool = False) -> "Source":
        """What is `redacted_too` gets the audience that it will have if that is undone."""
        players = _players_unless_redacted(roll)
        source = cls(roll.visibility, players, roll.player_id, roll.hidden_difficulty)
        return source.on_post(redacted=roll.redacted and not redacted_too, readers=None)

    def on_post(self, *, redacted: bool, readers: Iterable[UUID] | None) -> "Source":
        """`readers` is None for a post that the whole table reads."""
        if redacted:
            return replace(self, visibility="secret", players=frozenset())
        if readers is None:
            return self
        players = frozenset(readers) if self.players is None else self.players.intersection(readers)
        return replace(self, visibility=narrowest(self.visibility, "gm"), players=players)


def kept(line: LogLine, asked: str, source: Source | None = None) -> tuple[LogLine, str]:
    """A roll's line for those who may know of it, and the visibility that says who they are."""
    source = source or Source()
    visibility = narrowest(asked, source.visibility, "gm" if line.public is None else "public")
    if visibility == "public":
        return line, visibility
    narrowed = confined(line, line.readers if source.players is None else source.players)
    if visibility == "secret" or (line.readers and not narrowed.readers):
        return confined(line), "secret"
    return narrowed, visibility


def parts_shown(
    reader: Reader, roll: StoredRoll, partial_result: Callable[[RollResult], PartialResult]
) -> Json:
    """Of a roll that the reader knows of. They are listed, so a new part starts as a secret."""
    rolled = roll.rolled
    names: tuple[str, ...]
    if reader.gm:
        names = (*DICE, *RESULT, "marks", "rating_terms", "against")
    elif roll.visibility == "blind":
        names = ()
    elif roll.closed:
        names = () if roll.result_hidden else RESULT
    elif roll.result_hidden:
        return {name: getattr(rolled, name) for name in DICE} | dict(partial_result(rolled))
    else:
        # A released verdict still doesn't tell the number.
        names = (*DICE, *RESULT, "marks", "rating_terms")
        names += () if roll.hidden_difficulty else ("against",)
    return {name: getattr(rolled, name) for name in names}
