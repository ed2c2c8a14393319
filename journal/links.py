"""What `[[Title]]` leads to, among the pages and characters that one viewer may see."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import Literal
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import Exists, Q
from django.urls import reverse
from pydantic import Field

from campaigns.access.viewers import Viewer
from campaigns.registry import LinkFinder
from campaigns.snapshots import shared
from characters.models import Place
from characters.selectors import visible_characters
from journal.models import FormerName, Page
from journal.selectors import PageView, page_url, stored_pages
from rules.values.folding import sort_key
from rules.values.gm_blocks import passages
from rules.values.model import Label, Model
from rules.visibility import page_text, reads_page, table_sight
from web.markdown.escaping import plain
from web.markdown.links import LINK, Link, link_key, link_name, names_in, page_of, relinked
from web.markdown.rendering import links_drawn

MOST_SUGGESTED = 8


class Target(Model):
    id: UUID
    kind: Literal["page", "character"]
    title: str
    url: str


class Suggestion(Target):
    link: str = Field(description="What to write.")
    folder: str
    private: bool = Field(description="Not everyone sees it, so its name may be news to some.")


class Suggestions(Model):
    results: list[Suggestion]
    next: None = None


class Typed(Model):
    q: Label = Field("", description="Any part of a title or a name.")


class PageLinks(Model):
    leads_to: list[Target]
    linked_from: list[Target] = Field(description="Pages.")


class Directory:
    """Of namesakes a page comes before a character, and the older before the newer.

    So nobody takes a link over by writing a page, and a former name counts only while it is free.
    """

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, campaign = viewer, viewer.campaign
        stored = shared(campaign, "pages", lambda: stored_pages(campaign, texts=False))
        readable = (page for page in stored if reads_page(viewer, page))
        self.pages = sorted(readable, key=lambda page: (page.created, page.id))
        self.characters = visible_characters(viewer)
        if viewer.gm:
            self.characters += visible_characters(viewer, Place.BESTIARY)
        self.names = {each.id: each.title for each in self.pages}
        self.names |= {each.id: each.name for each in self.characters}
        self._pages = {page.id: page for page in self.pages}
        self._by_key: dict[str, UUID] = {}
        for row_id, name in self.names.items():
            self._by_key.setdefault(link_key(name), row_id)
        for page in (page for page in self.pages if page.folder):
            self._by_key.setdefault(link_key(f"{page.folder}/{page.title}"), page.id)
        names = campaign.former_names.filter(deleted=False).order_by("-created")
        self._former = shared(campaign, "former names", lambda: list(names))

    @cached_property
    def _by_former_key(self) -> dict[str, list[FormerName]]:
        found: dict[str, list[FormerName]] = {}
        for each in (each for each in self._former if each.target in self.names):
            found.setdefault(link_key(each.name), []).append(each)
        return found

    def find(self, key: str, *, in_prep: bool = False) -> UUID | None:
        """`in_prep` is a GM's page, which may link by a name that no player ever saw."""
        for each in _readings(key):
            if each in self._by_key:
                return self._by_key[each]
            for former in self._by_former_key.get(each, ()):
                if former.known or in_prep or self.viewer.gm:
                    return former.target
        return None

    def former_names(self, row_id: UUID) -> list[str]:
        """For a GM, as players may never have seen them."""
        names = (each.name for each in self._former if each.target == row_id)
        return sorted(set(names) - {self.names[row_id]}) if self.viewer.gm else []

    def renamed(self, key: str, row_id: UUID) -> bool:
        return all(self._by_key.get(each) != row_id for each in _readings(key))

    def url(self, row_id: UUID) -> str:
        return page_url(row_id) if row_id in self._pages else reverse("sheet", args=[row_id])

    def target(self, row_id: UUID) -> Target:
        kind: Literal["page", "character"] = "page" if row_id in self._pages else "character"
        return Target(id=row_id, kind=kind, title=self.names[row_id], url=self.url(row_id))

    def of_page(self, text: str, *, in_prep: bool, writable: bool) -> dict[str, Link]:
        """Whoever may write there is led from a link to nothing to a new page of that title."""
        links, new = {}, reverse("new-page", args=[self.viewer.campaign.id])
        for name in names_in(text):
            key = link_key(name)
            if row_id := self.find(key, in_prep=in_prep):
                title = self.names[row_id] if self.renamed(key, row_id) else ""
                links[key] = Link(self.url(row_id), title)
            elif writable:
                query = urlencode({"title": link_name(name.removesuffix("\\"))})
                links[key] = Link(f"{new}?{query}", unwritten=True)
        return links

    def as_read(self, page_id: UUID, text: str) -> str:
        """A page's Markdown, with no name between brackets that reading it wouldn't tell."""
        page, drawn = self._pages.get(page_id), set(links_drawn(text))

        def told(link: re.Match[str]) -> str:
            key, words = link_key(link["name"]), (link["words"] or "").strip()
            if key not in drawn:
                return link[0]
            row_id = self.find(key, in_prep=page is not None and not page.by_player)
            if row_id is None:
                return plain(words) or link[0]
            # The heading that a link with words leads to may be in a GM block.
            to_a_heading = words and self._by_key.get(key) != row_id
            if not (to_a_heading or self.renamed(key, row_id)):
                return link[0]
            target = self._pages.get(row_id)
            name = self.name_for(target) if target else link_name(self.names[row_id])
            return relinked(link, name)

        return LINK.sub(told, text)

    def _drawn_in(self, page: Page) -> Iterator[UUID]:
        for part in passages(page_text(self.viewer, page.text)):
            for key in links_drawn(part.inside if part.secret else part.text):
                if row_id := self.find(key, in_prep=not page.by_player):
                    yield row_id

    def leads_to(self, page: Page) -> list[Target]:
        return [self.target(each) for each in dict.fromkeys(self._drawn_in(page))]

    def links_to(self, page: Page, row_id: UUID) -> bool:
        """A link in a GM block counts only for GMs."""
        likely = (self.find(link_key(name), in_prep=True) for name in names_in(page.text))
        return row_id in likely and row_id in self._drawn_in(page)

    def name_for(self, page: Page) -> str:
        """With its folder, if its title alone leads to another."""
        name = link_name(page.title)
        alone = self._by_key[link_key(name)] == page.id and LINK.fullmatch(f"[[{name}]]")
        return name if alone or not page.folder else link_name(f"{page.folder}/{page.title}")

    def suggest(self, typed: str) -> list[Suggestion]:
        """Those that start with it come first."""
        sought = link_key(typed)
        keys = {row_id: link_key(name) for row_id, name in self.names.items()}
        fitting = sorted(
            (row_id for row_id, key in keys.items() if sought in key),
            key=lambda each: (not keys[each].startswith(sought), sort_key(self.names[each])),
        )
        hidden = {each.id for each in self.characters if not table_sight(each)}
        return [
            Suggestion(
                **dict(self.target(row_id)),
                link=f"[[{self.name_for(page) if page else link_name(self.names[row_id])}]]",
                folder=page.folder if page else "",
                private=not page.public if page else row_id in hidden,
            )
            for row_id, page in ((each, self._pages.get(each)) for each in fitting[:MOST_SUGGESTED])
        ]


def as_read(viewer: Viewer, pages: Iterable[PageView]) -> list[PageView]:
    """For wherever a page's Markdown is handed out. Only its editors need it as it was typed."""
    directory = cache(lambda: Directory(viewer))
    return [
        page.but(text=directory().as_read(page.id, page.text))
        if not page.editable and "[[" in page.text
        else page
        for page in pages
    ]


def linked_from(viewer: Viewer, row_id: UUID, name: str) -> list[Target]:
    """The pages that link to this page or character."""
    word = max(link_key(name).split() or [""], key=len)
    renamed = Exists(viewer.campaign.former_names.filter(target=row_id, deleted=False))
    likely = Q(text__contains="[[") & (Q(words__contains=word) | Q(renamed))
    load = partial(stored_pages, viewer.campaign, likely, texts=True)
    pages = [x for x in shared(viewer.campaign, ("linking", row_id), load) if reads_page(viewer, x)]
    if not (pages := [page for page in pages if page.id != row_id and "[[" in page.text]):
        return []
    directory = Directory(viewer)
    return [
        Target(id=page.id, kind="page", title=page.title, url=page_url(page.id))
        for page in pages
        if directory.links_to(page, row_id)
    ]


def _readings(key: str) -> list[str]:
    """A title may hold a `#`. If none does, what follows it is a heading, as in Obsidian."""
    return list(dict.fromkeys((key, page_of(key))))


def finder_for(viewer: Viewer) -> LinkFinder:
    """For talk, posts and notes, whose words stay as they were said."""
    directory = Directory(viewer)
    return lambda key: Link(directory.url(row_id)) if (row_id := directory.find(key)) else None


def links_of(viewer: Viewer, page: Page) -> PageLinks:
    back = linked_from(viewer, page.id, page.title)
    return PageLinks(leads_to=Directory(viewer).leads_to(page), linked_from=back)
