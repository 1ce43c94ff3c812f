"""The constraints are added as NOT VALID, so that an upgrade does not read every memory under a lock."""

import django.contrib.postgres.fields
from django.contrib.postgres.operations import AddConstraintNotValid
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_triggers"),
    ]

    operations = [
        migrations.AddField(
            model_name="erasure",
            name="position",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="shown_to_llm",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), blank=True, null=True, size=None
            ),
        ),
        migrations.AddField(
            model_name="operation",
            name="passages_left_out",
            field=models.IntegerField(db_default=0),
        ),
        AddConstraintNotValid(
            model_name="memoryunit",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("corrected_by", None),
                    models.Q(("fact_type", "observation"), ("timeline__isnull", False)),
                    _connector="OR",
                ),
                name="memory_units_corrected_on_a_timeline",
            ),
        ),
        AddConstraintNotValid(
            model_name="memoryunit",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("held", False),
                    ("curated_at__isnull", False),
                    ("fact_type", "observation"),
                    _connector="OR",
                ),
                name="memory_units_held_by_a_curator",
            ),
        ),
        AddConstraintNotValid(
            model_name="memoryunit",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("timeline", None), models.Q(("origin", "reflection"), _negated=True), _connector="OR"
                ),
                name="memory_units_opinions_have_no_timeline",
            ),
        ),
    ]
