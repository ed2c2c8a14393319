"""The journal's part of a campaign's search."""

from collections.abc import Iterator

from campaigns.access.viewers import Viewer
from journal.links import as_read
from journal.selectors import pages_of
from rules.values.gm_blocks import passages
from scenes.search.index import holding
from scenes.search.results import SearchHit, hit
from scenes.search.terms import SearchTerms
from web.markdown.rendering import as_words


def pages_found(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    """Those whose title fits come first."""
    pages = as_read(viewer, pages_of(viewer, holding(sought.words)))
    for page in sorted(pages, key=lambda page: not sought.within(page.title)):
        if sought.within(page.title, page.folder, *page.tags, page.text):
            parts = (as_words(x.inside if x.secret else x.text) for x in passages(page.text))
            words = " ".join(parts)
            yield hit(sought, page.id, "page", page.title, words, page.created, page.url)
