from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from campaigns import registry
        from combat.views.encounters import running_panel

        registry.tabs += [
            registry.Tab(30, "Fight", "fight", lambda it: it.campaign.shows_fights),
            registry.Tab(50, "Bestiary", "bestiary", lambda it: it.gm and it.campaign.shows_fights),
        ]
        registry.panels["table"].append(registry.Panel(10, "combat/running.html", running_panel))
