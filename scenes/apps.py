from django.apps import AppConfig


class ScenesConfig(AppConfig):
    name = "scenes"

    def ready(self) -> None:
        from campaigns import registry
        from scenes import progress
        from scenes.posts import projection, rolls

        mentions = registry.Attachment(
            projection.attached_posts, projection.PostMention, "scenes/mention.html"
        )
        registry.attachments[projection.ATTACHED] = mentions
        registry.tabs.append(registry.Tab(40, "Scenes", "scenes"))
        registry.inbox.append(progress.posts_due)
        registry.under_way.append(progress.scenes_under_way)
        registry.sequels.append(rolls.events_of_rolls_on)
