"""Writing, sharing and deleting pages."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any
from uuid import UUID

from pydantic import BeforeValidator, Field

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.embeds import embed
from campaigns.log.kinds import PAGE_EDIT
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Undoer
from journal.mentions import mention, who_notices
from journal.models import FormerName, Page
from journal.selectors import (
    Audience,
    PageView,
    campaign_of_page,
    is_notes,
    notes_page,
    page_in,
    project_page,
)
from rules.values import limits
from rules.values.folding import folded
from rules.values.gm_blocks import has_blocks, merge_keeping_secrets, with_blocks_of
from rules.values.merging import Origin
from rules.values.model import Json, Label, Model, Name, Prose
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import edits_page, page_text, players_of_page, to_gms

MOST_PAGES = 2_000
"""For each author. A limit on them all would let a player count the GM's."""
MOST_TAGS = 20
EDITED, SHARED, SHOWN = PAGE_EDIT, "page_shared", "page_shown"
"""The kinds of event. The Table leaves the first out, and the last opens on players' screens."""


def _an_audience(given: object) -> object:
    """Checked by hand, as a union's own error would name neither the field nor the choices."""
    if given in ("gm", "all"):
        return given
    try:
        if isinstance(given, list | tuple):
            return tuple(dict.fromkeys(UUID(str(each)) for each in given))
    except ValueError:
        pass
    raise ValueError("A page is shown to “gm”, to “all”, or to a list of user ids.")


ShownTo = Annotated[Audience, BeforeValidator(_an_audience)]
Tags = Annotated[tuple[Name, ...], Field(max_length=MOST_TAGS)]


class NewPage(Model):
    title: Name
    text: Prose = Field("", description="Markdown. Lines from `:::gm` to `:::` are for GMs.")
    shown_to: ShownTo | None = Field(
        None, description="`gm`, `all` or user ids. Without it, only its author and the GMs."
    )
    folder: Label = Field("", description="Such as `Places/Darokin`.")
    tags: Tags = ()


class PagePatch(Model):
    """What is left out stays as it is, and null restores a default."""

    title: Name | None = None
    text: Prose | None = Field(None, description="A player's text keeps the GM blocks.")
    edited_from: str | None = Field(
        None, description="The `text` that was read. What others saved since is then merged in."
    )
    shown_to: ShownTo | None = None
    folder: Label | None = None
    tags: Tags | None = None


class Showing(Model):
    to: ShownTo = Field("all", description="`all`, or user ids. Its other readers keep it.")


def add_pages(
    write: CampaignWrite, new: Sequence[NewPage], *, brought_in: bool = False
) -> list[Page]:
    """Make pages inside a write. Its caller says so, and logs it."""
    viewer = write.viewer
    viewer.require_player("write in the journal")
    require_room(viewer, len(new))
    pages = [
        Page(
            campaign=write.campaign,
            author=viewer.user,
            by_player=not viewer.gm,
            title=each.title,
            text=_checked(viewer, each.text),
            folder=_folder(each.folder),
            tags=_tags(each.tags),
            **_audience(viewer, each.shown_to),
        )
        for each in new
    ]
    write.add(*pages)
    for page in pages:
        embed(viewer, page.id, page.text, brought_in=brought_in)
    return pages


def add_page(write: CampaignWrite, new: NewPage) -> Page:
    return add_pages(write, [new])[0]


def create_page(user: User, campaign_id: UUID, new: NewPage) -> PageView:
    with campaign_write(user, campaign_id) as write:
        page = add_page(write, new)
        _log(write, page, "Wrote a page", "New page")
        return project_page(write.viewer, page)


def edit_page(
    user: User, page_id: UUID, patch: PagePatch, opened_tags: Sequence[str] | None = None
) -> PageView:
    """Given the tags that a form opened with, it keeps what others have added or removed since."""
    with campaign_write(user, campaign_of_page(page_id)) as write:
        page = editable_page(write.viewer, page_id)
        if opened_tags is not None and "tags" in patch.model_fields_set:
            added = [tag for tag in page.tags if tag not in opened_tags]
            kept = [tag for tag in patch.tags or () if tag in page.tags or tag not in opened_tags]
            patch = patch.model_copy(update={"tags": (*kept, *added)})
        return revise(write, page, patch)


def revise(write: CampaignWrite, page: Page, patch: PagePatch) -> PageView:
    viewer, given = write.viewer, patch.model_fields_set
    values: Json = {"title": patch.title or page.title}
    if "text" in given:
        values["text"] = _saved_text(viewer, page.text, patch.text or "", patch.edited_from)
        seen, had = (page_text(viewer, text) for text in (values["text"], page.text))
        embed(viewer, page.id, seen, before=had)
    if "folder" in given:
        values["folder"] = _folder(patch.folder or "")
    if "tags" in given:
        values["tags"] = _tags(patch.tags or ())
    if "shown_to" in given:
        values |= _audience(viewer, patch.shown_to, page.readers)
    if is_notes(page):
        return _revise_notes(write, page, values)
    write.change(page, **values)
    if write.changes:
        before = write.before(page)
        known = players_of_page(before) != frozenset()
        remember_name(write, page.id, before.title, page.title, known)
        _log(write, page, "Edited a page", "Edit")
    return project_page(viewer, page)


def _revise_notes(write: CampaignWrite, page: Page, values: Json) -> PageView:
    for name, value in values.items():
        if name != "text" and value != getattr(page, name):
            raise _notes_stay("shown_to" if name in ("public", "readers") else name)
    write.change(write.campaign, gm_notes=values.get("text", page.text))
    if write.changes:
        write.say(to_gms("Edited the GM's notes."))
        write.log(EDITED, title="Edit")
    return project_page(write.viewer, notes_page(write.campaign))


def _notes_stay(field: str) -> NotNow:
    return NotNow(
        "The GM's notes keep their title and place, and are never shown. "
        "Move the text to a page of its own.",
        field=field,
    )


def remember_name(write: CampaignWrite, target: UUID, old: str, new: str, known: bool) -> None:
    if folded(old) != folded(new):
        write.add(FormerName(campaign=write.campaign, target=target, name=old, known=known))


def delete_page(user: User, page_id: UUID) -> None:
    with campaign_write(user, campaign_of_page(page_id)) as write:
        page = editable_page(write.viewer, page_id)
        if is_notes(page):
            _revise_notes(write, page, {"text": ""})
        else:
            write.change(page, deleted=True)
            _log(write, page, "Deleted a page", "Deletion")


def restore_page(user: User, page_id: UUID) -> PageView:
    with campaign_write(user, campaign_of_page(page_id)) as write:
        page = editable_page(write.viewer, page_id, even_deleted=True)
        if page.deleted:
            require_room(write.viewer, 1)
            write.change(page, deleted=False)
            _log(write, page, "Brought back a page", "Bringing back")
        return project_page(write.viewer, page)


def show_page(user: User, page_id: UUID, showing: Showing) -> PageView:
    with campaign_write(user, campaign_of_page(page_id)) as write:
        return show(write, editable_page(write.viewer, page_id), showing)


def show(write: CampaignWrite, page: Page, showing: Showing) -> PageView:
    """Share it, and open it on those screens."""
    write.viewer.require_gm("open a page on others' screens")
    if is_notes(page):
        raise _notes_stay("to")
    if showing.to in ("gm", ()):
        raise BadInput("Choose whom to show it to.", field="to")
    chosen = _audience(write.viewer, showing.to, field="to")
    if chosen["public"]:
        write.change(page, **chosen)
        write.say(mention(page, "Shown to the table", None))
    else:
        if not page.public:
            write.change(page, readers=list(dict.fromkeys(page.readers + chosen["readers"])))
        # A line each, so that none learns who else has it.
        for member in write.campaign.current_members().filter(user__in=chosen["readers"]):
            write.say(mention(page, f"Shown to {member}", [member.user_id]))
    write.log(SHOWN, undoer=Undoer.GM if write.changes else Undoer.NOBODY, title="Showing")
    return project_page(write.viewer, page)


def editable_page(viewer: Viewer, page_id: UUID, *, even_deleted: bool = False) -> Page:
    page = page_in(viewer, page_id, even_deleted=even_deleted)
    if not edits_page(viewer, page):
        raise NotAllowed("Only its author or a GM can change a page.")
    return page


def _log(write: CampaignWrite, page: Page, said: str, title: str) -> None:
    """Only new readers make it news for the Table."""
    viewer, before = write.viewer, write.before(page)
    had = frozenset[UUID]() if before.deleted else players_of_page(before)
    has = players_of_page(page)
    told = who_notices(before, page) | ({viewer.user_id} if not viewer.gm else set())
    kind, players = EDITED, set[UUID]() if has is None else has - {viewer.user_id}
    if had is not None and not page.deleted and (has is None or players - had):
        kind, fresh = SHARED, None if has is None else players - had
        mine = set() if viewer.gm else {viewer.user_id}
        text = "Shared a page" if fresh is None else "Shared a page privately"
        write.say(mention(page, text, None if fresh is None else fresh | mine))
        # Earlier readers hear of it only if their page has changed.
        if fresh is not None and (rest := told - fresh - mine):
            write.say(mention(page, said, rest))
    else:
        write.say(mention(page, said, told))
    write.log(kind, undoer=Undoer.GM if viewer.gm else Undoer.ACTOR, title=title)


def _saved_text(viewer: Viewer, stored: str, typed: str, edited_from: str | None) -> str:
    """A player's edit meets only what a player sees, so no merge can carry a secret out."""
    seen, text = page_text(viewer, stored), _checked(viewer, typed)
    if edited_from is not None:
        text = _checked(viewer, merge_keeping_secrets(Origin(edited_from), typed, seen))
    if text == seen:
        return stored
    if len(text) > limits.TEXT:
        raise BadInput(
            f"With what was saved meanwhile, the page would pass {limits.TEXT:,} characters. "
            "Move a part to another page.",
            field="text",
        )
    return text if viewer.gm else with_blocks_of(stored, text)


def _checked(viewer: Viewer, text: str) -> str:
    if not viewer.gm and has_blocks(text):
        raise BadInput(
            "Only a GM can write a “:::gm” block: you couldn't read it again. "
            "Put it on a page for you and the GM.",
            field="text",
        )
    return text


def require_room(viewer: Viewer, more: int) -> None:
    if viewer.campaign.pages.filter(author=viewer.user, deleted=False).count() + more > MOST_PAGES:
        raise NotNow(f"One person has at most {MOST_PAGES:,} pages in a campaign.")


def _folder(typed: str) -> str:
    return "/".join(filter(None, (each.strip() for each in typed.split("/"))))


def _tags(typed: Iterable[str]) -> list[str]:
    tags: dict[str, str] = {}
    for tag in (part.strip().lstrip("#").strip() for each in typed for part in each.split(",")):
        tags.setdefault(folded(tag), tag)
    if len(tags) > MOST_TAGS:
        raise BadInput(f"A page has at most {MOST_TAGS} tags.", field="tags")
    return [tag for key, tag in tags.items() if key]


def _audience(
    viewer: Viewer, shown_to: ShownTo | None, had: Sequence[str] = (), field: str = "shown_to"
) -> dict[str, Any]:
    """`had` may name someone who has since left, which mustn't block a save."""
    if shown_to is None:
        shown_to = "gm" if viewer.gm else (viewer.user_id,)
    if isinstance(shown_to, str):
        return {"public": shown_to == "all", "readers": []}
    members = viewer.campaign.current_members().values_list("user", flat=True)
    readers, known = list(map(str, shown_to)), {*map(str, members), *had}
    if strangers := [each for each in readers if each not in known]:
        raise BadInput(f"Nobody at this table has the id {strangers[0]}.", field=field)
    return {"public": False, "readers": readers}
