from collections.abc import Callable, Sequence
from typing import Any

from django.db import migrations, models

from rules.values.direction import without_controls
from rules.values.folding import folded
from scenes.posts.answers import answer_words

BATCH = 1000


def mend(apps: Any, schema_editor: Any) -> None:
    """Fold all that is searched as it is folded now, and take direction controls out of names."""
    database = schema_editor.connection

    def rewrite(
        label: str, column: str, sources: Sequence[str], value_of: Callable[..., str]
    ) -> None:
        model = apps.get_model(label)
        rows = model.objects.using(database.alias).order_by("id")
        rest = rows = rows.values_list("id", column, *sources)
        statement = f"UPDATE {model._meta.db_table} SET {column} = %s WHERE id = %s"
        while batch := list(rest[:BATCH]):
            changed = [
                (new, model._meta.pk.get_db_prep_value(key, database))
                for key, old, *values in batch
                if (new := value_of(*values or [old])) != old
            ]
            with database.cursor() as cursor:
                cursor.executemany(statement, changed)
            rest = rows.filter(id__gt=batch[-1][0])

    rewrite("campaigns.Campaign", "name", (), without_controls)
    rewrite("characters.Character", "name", (), without_controls)
    rewrite("scenes.Scene", "title", (), without_controls)
    rewrite("scenes.Post", "speaker", (), without_controls)
    rewrite("campaigns.Event", "words", (), folded)
    rewrite("scenes.Scene", "words", ["title"], folded)
    rewrite("scenes.Post", "words", ["speaker", "text", "rewrite"], lambda *x: folded(" ".join(x)))
    rewrite(
        "scenes.Plan",
        "words",
        ["text", "answer"],
        lambda text, answer: folded(f"{text} {answer_words(answer)}"),
    )


class Migration(migrations.Migration):
    dependencies = [("scenes", "0001_initial"), ("campaigns", "0004_python_names")]

    operations = [
        migrations.AddField("plan", "words", models.TextField(blank=True)),
        migrations.AddField("post", "words", models.TextField(blank=True)),
        migrations.AddField("scene", "words", models.TextField(blank=True)),
        migrations.RunPython(mend),
    ]
