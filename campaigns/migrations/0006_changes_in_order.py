from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0005_change_patch"),
    ]

    operations = [
        migrations.AlterField(
            model_name="change",
            name="row",
            field=models.UUIDField(),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["row", "id"], name="changes_in_order"),
        ),
    ]
