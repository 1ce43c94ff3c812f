from django.db import migrations, models

import memory.language.tokenisers


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0006_erasures_and_validity"),
    ]

    operations = [
        migrations.AddField(
            model_name="bank",
            name="terms_version",
            field=models.PositiveSmallIntegerField(
                db_default=1, default=memory.language.tokenisers.current_version
            ),
        ),
        migrations.AlterField(
            model_name="operation",
            name="kind",
            field=models.CharField(
                choices=[
                    ("batch_retain", "retain"),
                    ("extract", "Extract"),
                    ("index", "Index"),
                    ("vector_index", "Vector Index"),
                    ("consolidation", "Consolidation"),
                    ("graph_maintenance", "Graph Maintenance"),
                    ("refresh_mental_model", "Refresh Mental Model"),
                    ("file_convert_retain", "retain a file"),
                    ("export_bank", "Export Bank"),
                    ("export_documents", "Export Documents"),
                    ("import_bank", "Import Bank"),
                    ("import_documents", "Import Documents"),
                    ("clone_bank", "Clone Bank"),
                    ("reembed", "Reembed"),
                    ("reindex", "Reindex"),
                    ("webhook_delivery", "Webhook Delivery"),
                ],
                max_length=32,
            ),
        ),
    ]
