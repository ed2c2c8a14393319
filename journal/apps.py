from django.apps import AppConfig


class JournalConfig(AppConfig):
    name = "journal"

    def ready(self) -> None:
        from campaigns import registry
        from journal import mentions

        registry.attachments[mentions.ATTACHED] = registry.Attachment(
            mentions.attached_pages, mentions.PageMention, "journal/mention.html"
        )
        registry.seen_by_players.append(mentions.pages_seen)
