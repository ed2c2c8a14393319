from django.db import migrations, models

INDEX = "campaigns_e_play_id_521709_idx"


class Migration(migrations.Migration):
    """Only names in Python change. The columns keep their own."""

    dependencies = [("campaigns", "0003_event_words")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("event", INDEX),
                migrations.RenameField("event", "play_id", "run_id"),
                migrations.RenameField("event", "marks", "audience_index"),
                migrations.RenameField("event", "stirs", "refreshes_players"),
                migrations.AlterField(
                    "event", "run_id", models.UUIDField(db_column="play_id", null=True)
                ),
                migrations.AlterField(
                    "event", "audience_index", models.TextField(blank=True, db_column="marks")
                ),
                migrations.AlterField(
                    "event",
                    "refreshes_players",
                    models.BooleanField(db_column="stirs", default=False),
                ),
                migrations.AddIndex("event", models.Index(fields=["run_id", "number"], name=INDEX)),
            ]
        )
    ]
