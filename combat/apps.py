from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from campaigns import registry
        from combat.views.encounters import running_panel

        registry.tabs += [
            registry.Tab(30, "Fight", "fight"),
            registry.Tab(50, "Bestiary", "bestiary", shown=lambda viewer: viewer.gm),
        ]
        registry.panels["table"].append(registry.Panel(10, "combat/running.html", running_panel))
