from uuid import UUID

from django.template import Library

from campaigns.access.viewers import Viewer
from scenes.fights import post_that_started
from scenes.posts.projection import post_url

register = Library()


@register.simple_tag
def origin_of(viewer: Viewer, run_id: UUID) -> dict[str, str] | None:
    post = post_that_started(viewer, run_id)
    if post is None:
        return None
    return {"title": post.scene.title, "url": post_url(post.scene_id, post.id, post.kind)}
