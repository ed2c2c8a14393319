from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "exchange"

    def ready(self) -> None:
        from campaigns import registry
        from exchange.archive import rehearsal
        from exchange.archive.views import stand_ins_panel
        from exchange.webhooks.views import panel

        registry.panels["settings"].append(registry.Panel(40, "exchange/webhooks.html", panel))
        registry.panels["settings"] += [
            registry.Panel(0, "exchange/stand_ins.html", stand_ins_panel),
            registry.Panel(30, "exchange/exports.html", lambda _: {}),
        ]
        # First, so that nothing else meets a damaged state.
        registry.after_undo.insert(0, rehearsal.after_undo)
