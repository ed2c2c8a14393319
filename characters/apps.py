from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from campaigns import registry
        from characters import experience, inbox, plays
        from characters.roll_cards import RollView, attached_rolls
        from characters.views.calls import asking_panel, calls_panel
        from characters.views.cast import party_panel
        from characters.views.typed_rolls import typed_roll_panel

        rolls = registry.Attachment(attached_rolls, RollView, "characters/roll.html")
        registry.attachments["rolls"] = rolls
        registry.tabs.append(registry.Tab(20, "Characters", "cast"))
        registry.panels["table"].append(registry.Panel(20, "characters/party.html", party_panel))
        registry.panels["table"].append(registry.Panel(5, "calls/open.html", calls_panel))
        registry.panels["banner"].append(registry.Panel(5, "calls/banner.html"))
        registry.panels["sheet"].append(registry.Panel(5, "calls/from_sheet.html", asking_panel))
        registry.inbox += [inbox.moves_due, inbox.rolls_due, experience.purchases_due]
        typed_roll = registry.Panel(10, "characters/typed_roll.html", typed_roll_panel)
        registry.panels["log"].append(typed_roll)
        registry.after_undo.append(plays.after_undo)
