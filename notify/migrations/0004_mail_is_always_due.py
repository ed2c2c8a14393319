from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    """Apart from the last, as PostgreSQL can't alter a table in the transaction that updated it."""

    dependencies = [("exchange", "0003_one_queue")]

    operations = [
        migrations.AlterField("queuedmail", "due", models.DateTimeField(default=timezone.now))
    ]
