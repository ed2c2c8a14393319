"""The journal's part of a campaign's search."""

from collections.abc import Iterator

from campaigns.access.viewers import Viewer
from journal.selectors import page_url, readable_pages
from rules.values.gm_blocks import passages
from rules.visibility import page_text
from scenes.search.index import holding
from scenes.search.results import SearchHit, hit
from scenes.search.terms import SearchTerms
from web.markdown import as_words


def pages_found(viewer: Viewer, sought: SearchTerms) -> Iterator[SearchHit]:
    """Those whose title fits come first."""
    pages = readable_pages(viewer, holding(sought.words))
    for page in sorted(pages, key=lambda page: not sought.within(page.title)):
        text = page_text(viewer, page.text)
        if sought.within(page.title, page.folder, *page.tags, text):
            parts = (as_words(x.inside if x.secret else x.text) for x in passages(text))
            words = " ".join(parts)
            yield hit(sought, page.id, "page", page.title, words, page.created, page_url(page.id))
