from django.db import migrations, models

PLACE_QUEUED_WORK = """
UPDATE operations SET queue = CASE
    WHEN kind IN ('consolidation', 'refresh_mental_model') THEN 'llm'
    WHEN kind = 'file_convert_retain' THEN 'files'
    WHEN kind = 'webhook_delivery' THEN 'webhooks'
    ELSE 'bulk' END
WHERE status <> 'completed' AND kind NOT IN ('batch_retain', 'extract', 'index', 'graph_maintenance')
"""


class Migration(migrations.Migration):
    dependencies = [("memory", "0003_integrity")]

    operations = [
        migrations.AddField(
            model_name="operation",
            name="queue",
            field=models.CharField(
                choices=[
                    ("storage", "Storage"),
                    ("llm", "Llm"),
                    ("files", "Files"),
                    ("bulk", "Bulk"),
                    ("webhooks", "Webhooks"),
                ],
                db_default="storage",
                max_length=12,
            ),
        ),
        migrations.RunSQL(PLACE_QUEUED_WORK, migrations.RunSQL.noop),
    ]
