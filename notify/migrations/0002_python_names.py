from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only names in Python change. The table keeps its own."""

    dependencies = [("exchange", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("letter", "exchange_letter"),
                migrations.RenameModel("Letter", "QueuedMail"),
                migrations.AlterField(
                    "queuedmail",
                    "user",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+"),
                ),
            ]
        )
    ]
