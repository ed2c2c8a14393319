from django.db import migrations, models


class Migration(migrations.Migration):
    """Only a name in Python changes. The column keeps its own."""

    dependencies = [("accounts", "0002_stand_ins")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("user", "stand_in_at", "placeholder_in"),
                migrations.AlterField(
                    "user",
                    "placeholder_in",
                    models.UUIDField(
                        db_column="stand_in_at", db_index=True, editable=False, null=True
                    ),
                ),
            ]
        )
    ]
