"""Reading a scene a page at a time, and keeping one's place in it."""

from dataclasses import dataclass
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer
from scenes.models import Bookmark, Kind, Post, Scene
from scenes.posts.mentions import mark_seen
from scenes.posts.projection import PostView, project_posts
from scenes.posts.unread import Unread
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
    skipped: list[UUID]
    """The unread posts before this page."""

    @property
    def first_unread(self) -> PostView | None:
        return next((post for post in self.posts if post.unread), None)

    @property
    def is_whole(self) -> bool:
        return not (self.earlier or self.later)

    @property
    def has_the_round(self) -> bool:
        return not (self.later or (self.earlier and any(post.current for post in self.posts[:1])))

    @property
    def shows_the_round_judged(self) -> bool:
        """It has all of the open round, and no roll on it waits for a verdict."""
        if not self.has_the_round:
            return False
        # A call may have more rolls than it shows.
        asked = any(post.calls for post in self.posts if post.current)
        return not (asked or any(roll.awaits_verdict for post in self.posts for roll in post.rolls))


def _bookmark(viewer: Viewer, scene: Scene, talk: bool) -> Bookmark:
    place = {"user": viewer.user, "scene": scene, "talk": talk}
    return Bookmark.objects.filter(**place).first() or Bookmark(**place)


def _now(bookmark: Bookmark) -> Unread:
    return Unread(bookmark.read, bookmark.skipped)


def _at_opening(bookmark: Bookmark) -> Unread:
    return Unread(bookmark.opened_at, bookmark.skipped_at_opening)


def _move_bookmark(bookmark: Bookmark, now: Unread, at_opening: Unread) -> None:
    """Most reads find nothing new, and so write nothing."""
    if (now, at_opening) != (_now(bookmark), _at_opening(bookmark)):
        Bookmark.objects.update_or_create(
            {
                "read": now.read,
                "skipped": now.skipped,
                "opened_at": at_opening.read,
                "skipped_at_opening": at_opening.skipped,
            },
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
    unread = _now(_bookmark(viewer, scene, query.talk))
    views = project_posts(viewer, posts[: query.limit + 1], unread=unread)
    return views[: query.limit], views[query.limit - 1].id if views[query.limit :] else None


def read_post(viewer: Viewer, post: Post) -> PostView:
    unread = _now(_bookmark(viewer, post.scene, post.kind == Kind.TALK))
    return project_posts(viewer, readable_posts(viewer).filter(id=post.id), unread=unread)[0]


def mark_read(user: User, post_id: UUID) -> None:
    """This post, and all before it in its thread."""
    viewer, post = post_for(user, post_id)
    viewer.require_own_eyes()
    bookmark = _bookmark(viewer, post.scene, post.kind == Kind.TALK)
    _move_bookmark(bookmark, _now(bookmark).after_reading_up_to(post.number), _at_opening(bookmark))
    mark_seen(
        viewer, thread(viewer, post.scene, talk=bookmark.talk).filter(number__lte=post.number)
    )


def open_thread(
    viewer: Viewer, scene: Scene, *, talk: bool, at: UUID | None, refreshing: bool
) -> PostPage:
    """The page that holds `at`, or else the first unread post. Only its posts become read.

    A page that is `refreshing` itself keeps the marks and the place that it was opened with.
    """
    posts, bookmark = thread(viewer, scene, talk=talk), _bookmark(viewer, scene, talk)
    unread = _at_opening(bookmark) if refreshing and not viewer.real_user else _now(bookmark)
    index = list(posts.values_list("id", "number", "author_id"))
    ids = [post for post, _, _ in index]
    others = {number: post for post, number, author in index if author != viewer.user.id}
    wanted = at if at in ids else next((others[each] for each in others if each in unread), None)
    start = max(0, len(ids) - PAGE)
    if wanted:
        start = min(start, ids.index(wanted))
    end = start + PAGE
    shown = [number for _, number, _ in index[start:end]]
    if shown and not viewer.real_user:
        now = _now(bookmark).after_showing(range(shown[0], shown[-1] + 1), others)
        _move_bookmark(bookmark, now, unread)
    views = project_posts(viewer, posts.filter(id__in=ids[start:end]), unread=unread)
    # A tab that updates itself may be out of sight, and then a mention must still call its reader.
    calling = [each.id for each in views if "@" in f"{each.text}{each.rewrite}"]
    if calling and not (refreshing or viewer.real_user):
        mark_seen(viewer, calling)
    return PostPage(
        posts=views,
        earlier=ids[max(0, start - PAGE)] if start else None,
        later=ids[end] if ids[end:] else None,
        skipped=[others[each] for each in others if each < shown[0] and each in _now(bookmark)],
    )
