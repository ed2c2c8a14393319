from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0004_secret_rolls"),
    ]

    operations = [
        migrations.AddField(
            model_name="procedurerun",
            name="foe_numbers",
            field=models.JSONField(null=True),
        ),
    ]
