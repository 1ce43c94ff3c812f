"""What an index in memory needs: notes of what has changed, and the labels of each memory."""

from pathlib import Path

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from memory.schema.operations import add_foreign_key, run_script


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0015_sentences"),
    ]

    operations = [
        migrations.AddField(
            model_name="bank",
            name="last_change",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="bank",
            name="last_change_at",
            field=models.DateTimeField(default=django.utils.timezone.now, null=True),
        ),
        migrations.AddField(
            model_name="bank",
            name="last_removal",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="labels",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AlterField(
            model_name="operation",
            name="passages_left_out",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.CreateModel(
            name="IndexChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.SmallIntegerField()),
                ("number", models.BigIntegerField()),
                ("noted_at", models.DateTimeField()),
                (
                    "unit_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), null=True, size=None
                    ),
                ),
                (
                    "bank",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.bank",
                    ),
                ),
            ],
            options={
                "db_table": "index_changes",
                "constraints": [
                    models.UniqueConstraint(fields=("bank", "slot"), name="index_changes_unique")
                ],
            },
        ),
        add_foreign_key("index_changes", "bank_id", "banks"),
        run_script(Path(__file__).with_suffix(".sql")),
    ]
