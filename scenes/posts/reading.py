"""Reading a scene a page at a time, and keeping one's place in it."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer
from scenes.models import Bookmark, Kind, Post, Scene
from scenes.posts.projection import PostView, project_posts
from scenes.selectors import post_for, readable_posts, thread
from web.paging import Paging, unknown_cursor

PAGE = 40


class ThreadQuery(Paging):
    talk: bool = Field(False, description="The out-of-character talk, in place of the story.")
    round: int | None = Field(None, ge=1, le=1_000_000)


@dataclass(frozen=True)
class PostPage:
    """The posts on one page, and the post that each of its neighbours starts at."""

    posts: list[PostView]
    earlier: UUID | None
    later: UUID | None

    @property
    def first_unread(self) -> PostView | None:
        return next((post for post in self.posts if post.unread), None)


def _bookmark(viewer: Viewer, scene: Scene, talk: bool) -> Bookmark:
    place = {"user": viewer.user, "scene": scene, "talk": talk}
    return Bookmark.objects.filter(**place).first() or Bookmark(**place)


def _move_bookmark(bookmark: Bookmark, read: int, opened_at: int) -> None:
    """Most reads find nothing new, and so write nothing."""
    if (read, opened_at) != (bookmark.read, bookmark.opened_at):
        Bookmark.objects.update_or_create(
            {"read": read, "opened_at": opened_at},
            user_id=bookmark.user_id,
            scene_id=bookmark.scene_id,
            talk=bookmark.talk,
        )


def read_thread(
    viewer: Viewer, scene: Scene, query: ThreadQuery
) -> tuple[list[PostView], UUID | None]:
    """A page of posts, the oldest first, and the cursor of the next. It marks nothing as read."""
    posts = thread(viewer, scene, talk=query.talk)
    if query.round:
        posts = posts.filter(round=query.round)
    if query.cursor:
        numbers = {str(post): number for post, number in posts.values_list("id", "number")}
        if query.cursor not in numbers:
            raise unknown_cursor()
        posts = posts.filter(number__gt=numbers[query.cursor])
    read = _bookmark(viewer, scene, query.talk).read
    views = project_posts(viewer, posts[: query.limit + 1], read=read)
    return views[: query.limit], views[query.limit - 1].id if views[query.limit :] else None


def read_post(viewer: Viewer, post: Post) -> PostView:
    read = _bookmark(viewer, post.scene, post.kind == Kind.TALK).read
    return project_posts(viewer, readable_posts(viewer).filter(id=post.id), read=read)[0]


def mark_read(user: User, post_id: UUID) -> None:
    """This post, and all before it in its thread."""
    viewer, post = post_for(user, post_id)
    viewer.require_own_eyes()
    bookmark = _bookmark(viewer, post.scene, post.kind == Kind.TALK)
    _move_bookmark(bookmark, max(bookmark.read, post.number), bookmark.opened_at)


def open_thread(
    viewer: Viewer, scene: Scene, *, talk: bool, at: UUID | None, refreshing: bool
) -> PostPage:
    """The page that holds `at`, or else the first unread post. Its posts then count as read.

    A page that is `refreshing` itself keeps the marks and the place that it was opened with.
    """
    posts, bookmark = thread(viewer, scene, talk=talk), _bookmark(viewer, scene, talk)
    read = bookmark.opened_at if refreshing and not viewer.real_user else bookmark.read
    index = list(posts.values_list("id", "number", "author_id"))
    ids = [post for post, _, _ in index]
    unread = (post for post, number, author in index if number > read and author != viewer.user.id)
    wanted = at if at in ids else next(unread, None)
    start = max(0, len(ids) - PAGE)
    if wanted:
        start = min(start, ids.index(wanted))
    end = start + PAGE
    last_shown = max((number for _, number, _ in index[start:end]), default=0)
    if not viewer.real_user:
        _move_bookmark(bookmark, max(bookmark.read, last_shown), read)
    return PostPage(
        posts=project_posts(viewer, posts.filter(id__in=ids[start:end]), read=read),
        earlier=ids[max(0, start - PAGE)] if start else None,
        later=ids[end] if ids[end:] else None,
    )
