"""Where the links in talk, posts and notes lead for one viewer."""

from functools import cached_property
from uuid import UUID

from campaigns import registry
from campaigns.access.viewers import Viewer
from web.markdown.links import Link, link_key, names_in, page_of
from web.markdown.rendering import without_unseen_names


class Links:
    """Texts with no link cost no query, and any number of others cost the same few."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def _finders(self) -> list[registry.LinkFinder]:
        return [finder_for(self.viewer) for finder_for in registry.link_finders]

    def of(self, *texts: str) -> dict[str, Link]:
        """For `as_html`."""
        named = (link_key(name) for text in texts for name in names_in(text))
        keys = dict.fromkeys(each for key in named for each in (key, page_of(key)))
        return {key: link for key in keys for find in self._finders if (link := find(key))}

    def as_read(self, text: str) -> str:
        """For wherever its Markdown is handed out or searched."""
        return text if self.viewer.gm else without_unseen_names(text, self.of(text))

    def portrait_of(self, character: UUID) -> UUID | None:
        """Of a speaker who is still in sight."""
        return self._portraits.get(character)

    @cached_property
    def _portraits(self) -> dict[UUID, UUID | None]:
        return {each.id: each.portrait for seen in registry.speakers for each in seen(self.viewer)}
