from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0005_foe_numbers"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="offered",
            field=models.BooleanField(default=False),
        ),
    ]
