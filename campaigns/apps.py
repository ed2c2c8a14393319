from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns import registry

        registry.tabs.append(registry.Tab(10, "Table", "table"))
