from django.apps import AppConfig


class ScenesConfig(AppConfig):
    name = "scenes"

    def ready(self) -> None:
        from campaigns import registry
        from scenes import inbox, posts

        mentions = registry.Attachment(
            posts.attached_posts, posts.PostMention, "scenes/mention.html"
        )
        registry.attachments[posts.ATTACHED] = mentions
        registry.tabs.append(registry.Tab(40, "Scenes", "scenes"))
        registry.inbox.append(inbox.posts_due)
        registry.under_way.append(inbox.scenes_under_way)
