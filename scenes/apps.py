from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ScenesConfig(AppConfig):
    name = "scenes"

    def ready(self) -> None:
        from campaigns import registry
        from scenes import inbox, recap, selectors
        from scenes.posts import history, projection, rolls, runs
        from scenes.search import index

        post_migrate.connect(index.install, sender=self)
        mentions = registry.Attachment(
            projection.attached_posts, projection.PostMention, "scenes/mention.html"
        )
        registry.attachments[projection.ATTACHED] = mentions
        tab = registry.Tab(40, "Scenes", "scenes", lambda it: it.campaign.shows_scenes)
        registry.tabs.append(tab)
        registry.panels["fight"].append(registry.Panel(0, "scenes/origin.html"))
        registry.stories.append(recap.scenes_played)
        registry.inbox += [inbox.posts_due, inbox.mentions_due]
        registry.under_way.append(inbox.scenes_under_way)
        registry.origins.append(history.makings_of_posts_in)
        registry.sequels += [rolls.events_of_rolls_on, history.revisions_of_posts_made_by]
        registry.after_asking_again.append(runs.follow_call)
        registry.picture_texts.append(selectors.texts_of_posts)
