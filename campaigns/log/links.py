"""Where the links in talk, posts and notes lead for one viewer."""

from functools import cached_property
from uuid import UUID

from campaigns import registry
from campaigns.access.viewers import Viewer
from web.markdown.links import Link, link_key, names_in


class Links:
    """Texts with no link cost no query, and any number of others cost the same few."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def _finders(self) -> list[registry.LinkFinder]:
        return [finder_for(self.viewer) for finder_for in registry.link_finders]

    def of(self, *texts: str) -> dict[str, Link]:
        """For `as_html`."""
        keys = dict.fromkeys(link_key(name) for text in texts for name in names_in(text))
        return {key: link for key in keys for find in self._finders if (link := find(key))}

    def portrait_of(self, character: UUID) -> UUID | None:
        """Of a speaker who is still in sight."""
        return self._portraits.get(character)

    @cached_property
    def _portraits(self) -> dict[UUID, UUID | None]:
        return {each.id: each.portrait for seen in registry.speakers for each in seen(self.viewer)}
