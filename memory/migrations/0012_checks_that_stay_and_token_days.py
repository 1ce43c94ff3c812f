import django.db.models.deletion
from django.db import migrations, models

# A check now outlives its passage, and the sums of tokens start from the calls that are on record.
STATEMENTS = """
UPDATE saved_checks SET (fingerprint, document_id) = (
    SELECT fingerprint, document_id FROM memory_units WHERE id = passage_id
);
ALTER TABLE saved_checks
    DROP CONSTRAINT saved_checks_passage_id_fkey,
    ADD FOREIGN KEY (passage_id) REFERENCES memory_units ON DELETE SET NULL,
    ADD FOREIGN KEY (document_id) REFERENCES documents ON DELETE SET NULL;
INSERT INTO token_days (bank_key, day, calls, errors, input_tokens, output_tokens)
SELECT bank_id, (started_at AT TIME ZONE 'UTC')::date, count(*), count(*) FILTER (WHERE status = 'error'),
       sum(input_tokens), sum(output_tokens)
FROM llm_requests WHERE ended_at IS NOT NULL GROUP BY 1, 2
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0011_aliases_attachments_and_knowledge"),
    ]

    operations = [
        migrations.CreateModel(
            name="TokenDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("bank_key", models.BigIntegerField()),
                ("day", models.DateField()),
                ("calls", models.IntegerField()),
                ("errors", models.IntegerField()),
                ("input_tokens", models.BigIntegerField()),
                ("output_tokens", models.BigIntegerField()),
            ],
            options={
                "db_table": "token_days",
            },
        ),
        migrations.AddField(
            model_name="keptrecall",
            name="is_typed",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="operation",
            name="is_dismissed",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="savedcheck",
            name="document",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.document",
            ),
        ),
        migrations.AddField(
            model_name="savedcheck",
            name="fingerprint",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AlterField(
            model_name="savedcheck",
            name="passage",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memory.memoryunit",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryunit",
            index=models.Index(
                condition=models.Q(("invalidated_at__isnull", False)),
                fields=["bank", "id"],
                name="memory_units_withdrawn",
            ),
        ),
        migrations.AddIndex(
            model_name="memoryunit",
            index=models.Index(
                condition=models.Q(("original_text", ""), _negated=True),
                fields=["bank", "id"],
                name="memory_units_edited",
            ),
        ),
        migrations.AddConstraint(
            model_name="tokenday",
            constraint=models.UniqueConstraint(fields=("day", "bank_key"), name="token_days_unique"),
        ),
        migrations.RunSQL(STATEMENTS),
    ]
