from django.apps import AppConfig


class JournalConfig(AppConfig):
    name = "journal"

    def ready(self) -> None:
        from campaigns import registry
        from journal import mentions
        from journal.evenings.greeting import greeting_panel

        registry.attachments[mentions.ATTACHED] = registry.Attachment(
            mentions.attached_pages, mentions.PageMention, "journal/mention.html"
        )
        registry.seen_by_players.append(mentions.pages_seen)
        greeting = registry.Panel(8, "journal/evenings/greeting.html", greeting_panel)
        registry.panels["table"].append(greeting)
        registry.panels["log-bar"].append(registry.Panel(0, "journal/evenings/button.html"))
