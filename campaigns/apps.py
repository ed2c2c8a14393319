from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from accounts.deletion import before_deletion
        from campaigns import members, registry
        from campaigns.access.audience import events_seen
        from campaigns.live.hub import hub
        from campaigns.live.pages import note_event
        from campaigns.log import redaction
        from campaigns.pictures.selectors import texts_in_the_log
        from campaigns.views.pictures import room
        from campaigns.views.table import first_steps_panel

        before_deletion.append(members.leave_every_campaign)
        registry.seen_by_players.append(events_seen)
        registry.after_event += [note_event, lambda e: hub.announce(e.campaign_id, e.number)]
        registry.after_undo.append(redaction.after_undo)
        registry.tabs.append(registry.Tab(10, "Table", "table"))
        registry.tabs.append(registry.Tab(80, "Rules", "house_rules"))
        registry.tabs.append(registry.Tab(90, "Settings", "settings"))
        first_steps = registry.Panel(0, "campaigns/first_steps.html", first_steps_panel)
        registry.panels["table"].append(first_steps)
        registry.picture_texts.append(texts_in_the_log)
        registry.panels["table"].append(registry.Panel(-1, "campaigns/pictures/cover.html"))
        pictures = registry.Panel(20, "campaigns/pictures/settings.html", room)
        registry.panels["settings"].append(pictures)
