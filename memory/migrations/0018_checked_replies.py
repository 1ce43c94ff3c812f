from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0017_checks_on_context")]

    operations = [
        migrations.AddField("llmrequest", "kept", models.IntegerField(blank=True, null=True)),
        migrations.AddField("llmrequest", "dropped", models.IntegerField(blank=True, null=True)),
        migrations.CreateModel(
            "LlmRecord",
            [
                ("model", models.TextField(primary_key=True, serialize=False)),
                ("facts_kept", models.FloatField(db_default=0)),
                ("facts_dropped", models.FloatField(db_default=0)),
                ("decisions_kept", models.FloatField(db_default=0)),
                ("decisions_dropped", models.FloatField(db_default=0)),
            ],
            options={"db_table": "llm_records", "verbose_name": "LLM record"},
        ),
    ]
