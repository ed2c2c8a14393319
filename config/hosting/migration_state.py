"""Which migrations a database has had, and copying it into another kind of database."""

from itertools import islice
from typing import Any

from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DatabaseError
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, Max, Model
from django.db.models.functions import Length

BATCH = 500
BATCH_BYTES = 8 * 1024 * 1024
"""So that a table of pictures is copied a few rows at a time."""


class MigrationState:
    def __init__(self, database: Any) -> None:
        self.database = database
        try:
            self.executor = MigrationExecutor(database)
        except DatabaseError as error:
            raise CommandError(f"Can't open the database: {error}") from None
        self.loader = self.executor.loader
        self.applied = set(self.loader.applied_migrations)
        self.known = sorted(self.applied & set(self.loader.graph.nodes))

    @property
    def is_ours(self) -> bool:
        return any(app == "campaigns" for app, _ in self.applied)

    def refuse_newer(self, what: str, otherwise: str = "restore a backup from before") -> None:
        on_disk = self.loader.disk_migrations
        squashed = {key for migration in on_disk.values() for key in migration.replaces}
        if unknown := self.applied - set(on_disk) - squashed:
            raise CommandError(
                f"{what} is from a newer version of Tenfold: it has had {'.'.join(max(unknown))}. "
                f"Upgrade Tenfold, or {otherwise}."
            )

    def pending(self) -> list[str]:
        plan = self.executor.migration_plan(self.loader.graph.leaf_nodes())
        return [str(migration) for migration, _ in plan]

    def models(self) -> list[type[Model]]:
        """As they were at this database's version, which may be older than the code's."""
        if not self.known:
            return []
        models = self.loader.project_state(self.known).apps.get_models(include_auto_created=True)
        return [model for model in models if model._meta.managed and not model._meta.proxy]

    def drop(self) -> None:
        """Drop our tables from PostgreSQL, and leave any others."""
        with self.database.cursor() as cursor:
            for name in (*(model._meta.db_table for model in self.models()), "django_migrations"):
                table = self.database.ops.quote_name(name)
                cursor.execute(f"DROP TABLE IF EXISTS {table} CASCADE")

    def lay_out(self, empty: Any) -> None:
        """Give another database the same tables."""
        executor = MigrationExecutor(empty)
        # One plan for them all: as targets, the earlier ones would undo the later.
        steps = {key: None for last in self.known for key in self.loader.graph.forwards_plan(last)}
        executor.migrate(self.known, [(executor.loader.graph.nodes[key], False) for key in steps])

    def copy_rows(self, target: Any) -> None:
        """Call it in a transaction of `target`, so that rows may come before those they name."""
        models = self.models()
        with target.cursor() as cursor:
            for model in models:
                self._copy_table(model, target, cursor)
            for statement in target.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)

    def _copy_table(self, model: type[Model], target: Any, cursor: Any) -> None:
        fields = model._meta.local_concrete_fields
        table = target.ops.quote_name(model._meta.db_table)
        columns = ", ".join(target.ops.quote_name(field.column) for field in fields)
        insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
        cursor.execute(f"DELETE FROM {table}")  # Whatever a migration has put there.
        source = model._base_manager.using(self.database.alias).order_by()
        files = (field.name for field in fields if isinstance(field, BinaryField))
        largest = sum(source.aggregate(n=Max(Length(name), default=0))["n"] for name in files)
        size = max(1, min(BATCH, BATCH_BYTES // (largest + 1)))
        rows = source.values_list(*(field.attname for field in fields)).iterator(size)
        while batch := list(islice(rows, size)):
            values = [
                [field.get_db_prep_save(v, target) for field, v in zip(fields, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(insert, values)
