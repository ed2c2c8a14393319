from django.db import migrations, models


class Migration(migrations.Migration):
    """Only names in Python change. The table and the column keep their own."""

    dependencies = [("characters", "0002_experience"), ("campaigns", "0004_python_names")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("play", "characters_play"),
                migrations.RenameModel("Play", "ProcedureRun"),
                migrations.AlterField(
                    "procedurerun",
                    "campaign",
                    models.ForeignKey("campaigns.campaign", models.CASCADE, related_name="runs"),
                ),
                migrations.RenameField("roll", "play", "run"),
                migrations.AlterField(
                    "roll",
                    "run",
                    models.ForeignKey(
                        "characters.procedurerun",
                        models.CASCADE,
                        db_column="play_id",
                        null=True,
                        related_name="+",
                    ),
                ),
            ]
        )
    ]
