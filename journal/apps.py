from django.apps import AppConfig


class JournalConfig(AppConfig):
    name = "journal"

    def ready(self) -> None:
        from campaigns import registry
        from journal import links, mentions, pictures, search, services
        from journal.evenings.greeting import greeting_panel
        from scenes.search import results

        registry.attachments[mentions.ATTACHED] = registry.Attachment(
            mentions.attached_pages, mentions.PageMention, "journal/mention.html"
        )
        registry.seen_by_players.append(mentions.pages_seen)
        tab = registry.Tab(45, "Journal", "journal", lambda it: it.campaign.shows_journal)
        registry.tabs.append(tab)
        registry.panels["under-sheet"].append(registry.Panel(0, "journal/on_sheet.html"))
        registry.link_finders.append(links.finder_for)
        registry.after_renaming.append(services.remember_name)
        registry.pop_ups[services.SHOWN] = mentions.page_shown_by
        registry.picture_texts.append(pictures.texts_of_pages)
        results.first_sources.append(search.pages_found)
        greeting = registry.Panel(8, "journal/evenings/greeting.html", greeting_panel)
        registry.panels["table"].append(greeting)
        registry.panels["log-bar"].append(registry.Panel(0, "journal/evenings/button.html"))
