from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "transfer"

    def ready(self) -> None:
        from campaigns import registry
        from transfer.archive import validation
        from transfer.archive.views import placeholders_panel

        registry.panels["settings"] += [
            registry.Panel(0, "transfer/placeholders.html", placeholders_panel),
            registry.Panel(30, "transfer/exports.html", lambda _: {}),
        ]
        registry.panels["journal"].append(registry.Panel(0, "transfer/journal.html"))
        # First, so that nothing else meets a damaged state.
        registry.after_undo.insert(0, validation.after_undo)
