"""Whom a post's `@names` mean, and noting that they have yet to see it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from campaigns.access.viewers import Viewer
from campaigns.models import Campaign, Member, Role, by_name
from campaigns.snapshots import shared
from characters.models import Character
from characters.selectors import party_of
from scenes.models import Mention, Post
from web.markdown.mentions import keys_typed, mention_key, spaced_key

GM = "GM"


def members_at(campaign: Campaign) -> list[Member]:
    return shared(campaign, "members by name", lambda: by_name(campaign.current_members()))


def names_at_table(
    members: Iterable[Member], party: Iterable[Character]
) -> Iterator[tuple[str, UUID]]:
    """Each name with a user whom it calls. A character's name calls its player."""
    roles = {each.user_id: (each.user.name, each.role) for each in members}
    yield from ((each.name, each.player_id) for each in party if each.player_id in roles)
    yield from ((GM, user) for user, (_, role) in roles.items() if role == Role.GM)
    yield from ((name, user) for user, (name, _) in roles.items())


class Names:
    """Those that one viewer knows. Texts with no mention cost no query."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def _members(self) -> list[Member]:
        return members_at(self.viewer.campaign)

    @cached_property
    def _users(self) -> dict[str, set[UUID]]:
        """By key. A first name serves too, if only one person answers to it."""
        whole, first = defaultdict(set), defaultdict(set)
        for name, user in names_at_table(self._members, party_of(self.viewer)):
            whole[mention_key(name)].add(user)
            whole[spaced_key(name)].add(user)
            first[mention_key(name.partition(" ")[0])].add(user)
        return {key: users for key, users in first.items() if len(users) == 1} | whole

    def audience_of(self, post: Post) -> str:
        """The label of a private post. A GM's own, for nobody else, isn't “to the GM”."""
        if not post.private:
            return ""
        if post.to:
            return f"aside to {post.to}"
        by_a_gm = any(x.user_id == post.author_id and x.role == Role.GM for x in self._members)
        return "GM only" if by_a_gm else "aside to the GM"

    def in_post(self, post: Post) -> dict[str, set[UUID]]:
        """By key, those of its readers whom it names."""
        text = f"{post.text}\n{post.rewrite}"
        if not keys_typed(text):
            return {}
        keys = sorted(keys_typed(text, self._users) - {""})
        readers = {
            each.user_id
            for each in self._members
            if not post.private or each.role == Role.GM or each.user_id in post.readers
        }
        return {key: users for key in keys if (users := self._users.get(key, set()) & readers)}


def note_mentions(writer: Viewer, posts: Collection[Post]) -> None:
    """After any write of their texts. An edit calls only those whom it newly names."""
    names = Names(writer)
    named = {
        (post.id, user, key)
        for post in posts
        for key, users in names.in_post(post).items()
        for user in users - {writer.user.id}
    }
    if named:
        noted = Mention.objects.filter(post__in=posts).values_list("post", "user", "key")
        Mention.objects.bulk_create(
            Mention(post_id=post, user_id=user, key=key) for post, user, key in named - set(noted)
        )


def mark_seen(viewer: Viewer, posts: QuerySet[Post] | Collection[UUID]) -> None:
    """Most find none, and so write nothing."""
    due = Mention.objects.filter(user=viewer.user, seen=False, post__in=posts)
    if ids := list(due.values_list("id", flat=True)):
        Mention.objects.filter(id__in=ids).update(seen=True)
