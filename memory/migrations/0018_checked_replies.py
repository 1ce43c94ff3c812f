from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0017_checks_on_context")]

    operations = [
        migrations.AddField("llmrequest", "kept", models.IntegerField(blank=True, null=True)),
        migrations.AddField("llmrequest", "dropped", models.IntegerField(blank=True, null=True)),
    ]
