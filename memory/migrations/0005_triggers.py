"""Triggers whose cost does not depend on the first statement that a connection ran."""

from pathlib import Path

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0004_operation_queues")]

    operations = [
        migrations.AlterField(
            model_name="term",
            name="bank",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.bank",
            ),
        ),
        migrations.AddIndex(
            model_name="entitycooccurrence",
            index=models.Index(fields=["second", "first"], name="entity_cooccurrences_reversed"),
        ),
        migrations.AlterField(
            model_name="entitycooccurrence",
            name="second",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.entity",
            ),
        ),
        migrations.RunSQL([Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")]),
        migrations.RunSQL("DROP FUNCTION count_added_units, count_removed_units"),
    ]
