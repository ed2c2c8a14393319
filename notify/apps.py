from django.apps import AppConfig


class NotifyConfig(AppConfig):
    name = "notify"
    label = "exchange"  # Its tables and its migrations are stored under this.

    def ready(self) -> None:
        from campaigns import registry
        from notify.webhooks.views import panel

        registry.panels["settings"].append(registry.Panel(40, "notify/webhooks.html", panel))
