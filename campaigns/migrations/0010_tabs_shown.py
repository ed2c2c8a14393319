from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_sheet_template"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="shows_fights",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="shows_journal",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="shows_scenes",
            field=models.BooleanField(default=True),
        ),
    ]
