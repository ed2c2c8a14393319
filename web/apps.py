from django.apps import AppConfig


class WebConfig(AppConfig):
    name = "web"
    label = "http"  # Its table and its migrations are stored under this.
