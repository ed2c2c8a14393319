from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "exchange"

    def ready(self) -> None:
        from campaigns import registry
        from exchange.webhooks.views import panel

        registry.panels["settings"].append(registry.Panel(40, "exchange/webhooks.html", panel))
