from typing import Any

from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone


def carry_over(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    mail, webhooks, deliveries = (
        apps.get_model("exchange", name).objects.using(database)
        for name in ("QueuedMail", "Webhook", "Delivery")
    )
    mail.filter(due=None).update(done=True, due=F("created"))
    waiting = deliveries.filter(webhook=OuterRef("id"), state="waiting").order_by("-tries")
    webhooks.update(tries=Coalesce(Subquery(waiting.values("tries")[:1]), 0))


class Migration(migrations.Migration):
    dependencies = [("exchange", "0002_python_names")]

    operations = [
        migrations.AddField("delivery", "alone", models.BooleanField(default=False)),
        migrations.AddField("webhook", "tries", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("queuedmail", "done", models.BooleanField(default=False)),
        migrations.AddField("queuedmail", "held_until", models.DateTimeField(default=timezone.now)),
        migrations.RunPython(carry_over),
    ]
