"""Lists in pages. A cursor is the id of the last item seen, so it counts nothing hidden."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from django.http import HttpRequest
from pydantic import Field

from rules.values.model import Model
from rules.values.refusals import BadInput
from web.pages import public_link

T = TypeVar("T")


class Paging(Model):
    limit: int = Field(50, ge=1, le=500)
    cursor: str | None = Field(None, description="Comes with the previous page's `next`.")


class Page(Model, Generic[T]):
    results: Sequence[T]
    next: str | None

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


def unknown_cursor() -> BadInput:
    return BadInput("That cursor is not in this list. Start from the first page.", field="cursor")


def page_before(request: HttpRequest, results: Sequence[T], cursor: object | None) -> Page[T]:
    """A page whose `next` starts after `cursor`."""
    query = request.GET.copy()
    query["cursor"] = str(cursor)
    link = public_link(request, f"{request.path}?{query.urlencode()}")
    return Page(results=results, next=link if cursor else None)


def page_of(request: HttpRequest, items: Sequence[T], paging: Paging, key: str = "id") -> Page[T]:
    """Cut a page from a list that is short enough to load whole."""
    ids = [str(getattr(item, key)) for item in items]
    if paging.cursor and paging.cursor not in ids:
        raise unknown_cursor()
    start = ids.index(paging.cursor) + 1 if paging.cursor else 0
    end = start + paging.limit
    return page_before(request, items[start:end], ids[end - 1] if end < len(ids) else None)
