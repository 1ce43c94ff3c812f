"""What a cluster needs: statements that go to one node, replicas that are known to be current, and traces."""

from pathlib import Path

from django.db import migrations, models

PAUSES = """
INSERT INTO llm_pauses (provider, until)
SELECT provider, max(retry_at) FROM llm_requests WHERE retry_at > now() GROUP BY provider
"""


class Migration(migrations.Migration):
    dependencies = [("memory", "0012_checks_that_stay_and_token_days")]

    operations = [
        migrations.CreateModel(
            name="LlmPause",
            fields=[
                ("provider", models.TextField(primary_key=True, serialize=False)),
                ("until", models.DateTimeField()),
            ],
            options={"verbose_name": "LLM pause", "db_table": "llm_pauses"},
        ),
        migrations.RunSQL(PAUSES),
        migrations.RemoveIndex(model_name="llmrequest", name="llm_requests_pause"),
        migrations.AddField(
            model_name="bank", name="revised_at", field=models.DateTimeField(blank=True, null=True)
        ),
        migrations.AddField(
            model_name="operation", name="traceparent", field=models.TextField(blank=True, db_default="")
        ),
        migrations.RunSQL([Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")]),
    ]
