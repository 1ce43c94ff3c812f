import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.lookups
from django.db import migrations, models

CASCADES = """
ALTER TABLE borrowed_words
    ADD FOREIGN KEY (bank_id) REFERENCES banks ON DELETE CASCADE,
    ADD FOREIGN KEY (unit_id) REFERENCES memory_units ON DELETE CASCADE
"""
# The first release dated a plan by its event, and ended a passage with the first of its facts.
# The scheduled sweep works each timeline out again.
REDATE_PLANS = """
UPDATE memory_units observation SET valid_from = least(valid_from, (
    SELECT min(coalesce(fact.mentioned_at, fact.created_at))
    FROM unit_sources JOIN memory_units fact ON fact.id = source_id
    WHERE unit_id = observation.id AND unit_sources.role = 'source'
))
WHERE fact_type = 'observation' AND valid_from > coalesce(mentioned_at, created_at);

INSERT INTO repairs (bank_id, timeline)
SELECT DISTINCT bank_id, timeline FROM memory_units WHERE timeline IS NOT NULL
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_traits_and_filters"),
    ]

    operations = [
        migrations.CreateModel(
            name="BorrowedWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField()),
                ("source", models.BigIntegerField()),
            ],
            options={
                "db_table": "borrowed_words",
            },
        ),
        migrations.RemoveConstraint(
            model_name="document",
            name="documents_unique",
        ),
        migrations.AddField(
            model_name="bank",
            name="next_expiry",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="document",
            name="owner",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), blank=True, db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="documentitem",
            name="expires_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="coexists_with",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(), blank=True, db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="in_profile",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="matter",
            field=models.CharField(
                blank=True,
                choices=[
                    ("name", "name"),
                    ("home", "home"),
                    ("work", "work"),
                    ("family", "family"),
                    ("health", "health"),
                    ("diet", "diet"),
                    ("belongings", "belongings"),
                    ("hobby", "hobby"),
                    ("project", "project"),
                    ("plan", "plan"),
                    ("preference", "preference"),
                    ("instruction", "instruction"),
                ],
                db_default="",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="pinned_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="documentitem",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)),
                fields=["bank", "expires_at"],
                name="document_items_expiring",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryunit",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.GreaterThan(
                        django.db.models.expressions.CombinedExpression(
                            models.F("traits"), "&", models.Value(128)
                        ),
                        0,
                    )
                ),
                fields=["bank", "id"],
                name="memory_units_named",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryunit",
            index=models.Index(
                condition=models.Q(("in_profile", True)),
                fields=["bank", "id"],
                name="memory_units_in_profile",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryunit",
            index=models.Index(
                condition=models.Q(("pinned_at__isnull", False)),
                fields=["bank", "id"],
                name="memory_units_pinned",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryunit",
            index=models.Index(
                condition=models.Q(("matter", ""), _negated=True),
                fields=["bank", "matter", "id"],
                name="memory_units_matter",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("bank", "external_id", "owner"), name="documents_unique"
            ),
        ),
        migrations.AddField(
            model_name="borrowedword",
            name="bank",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.bank",
            ),
        ),
        migrations.AddField(
            model_name="borrowedword",
            name="unit",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="borrowed",
                to="memory.memoryunit",
            ),
        ),
        migrations.AddIndex(
            model_name="borrowedword",
            index=models.Index(fields=["bank", "source"], name="borrowed_words_source"),
        ),
        migrations.RunSQL(CASCADES),
        migrations.RunSQL(REDATE_PLANS),
    ]
