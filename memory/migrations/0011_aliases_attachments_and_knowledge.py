import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

CASCADES = """
ALTER TABLE bank_aliases ADD FOREIGN KEY (bank_id) REFERENCES banks ON DELETE CASCADE;
ALTER TABLE attachments
    ADD FOREIGN KEY (bank_id) REFERENCES banks ON DELETE CASCADE,
    ADD FOREIGN KEY (item_id) REFERENCES document_items ON DELETE CASCADE;
ALTER TABLE document_events
    ADD FOREIGN KEY (bank_id) REFERENCES banks ON DELETE CASCADE,
    ADD FOREIGN KEY (document_id) REFERENCES documents ON DELETE CASCADE;
ALTER TABLE knowledge_nodes
    ADD FOREIGN KEY (bank_id) REFERENCES banks ON DELETE CASCADE,
    ADD FOREIGN KEY (model_id) REFERENCES mental_models ON DELETE CASCADE
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0010_owners_expiry_and_pins"),
    ]

    operations = [
        migrations.AddField(
            model_name="bank",
            name="has_attachments",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="documentitem",
            name="strategy",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="mentalmodel",
            name="scheduled_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="DocumentEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("retain", "Retain"),
                            ("append", "Append"),
                            ("reprocess", "Reprocess"),
                            ("retag", "Retag"),
                            ("fact_edited", "Fact Edited"),
                            ("fact_invalidated", "Fact Invalidated"),
                            ("fact_restored", "Fact Restored"),
                            ("fact_deleted", "Fact Deleted"),
                            ("observations_cleared", "Observations Cleared"),
                            ("consolidation", "Consolidation"),
                        ],
                        max_length=20,
                    ),
                ),
                ("operation_id", models.TextField(blank=True)),
                ("memory_id", models.UUIDField(blank=True, null=True)),
                ("memories_added", models.IntegerField(default=0)),
                ("memories_removed", models.IntegerField(default=0)),
                ("observations", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bank",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.bank",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="memory.document",
                    ),
                ),
            ],
            options={
                "db_table": "document_events",
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("kind", models.CharField(choices=[("image", "Image"), ("file", "File")], max_length=5)),
                ("media_type", models.TextField()),
                ("filename", models.TextField(blank=True)),
                ("data", models.BinaryField()),
                (
                    "bank",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.bank",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="attachments",
                        to="memory.documentitem",
                    ),
                ),
            ],
            options={
                "db_table": "attachments",
                "indexes": [models.Index(fields=["bank", "sha256"], name="attachments_by_hash")],
            },
        ),
        migrations.CreateModel(
            name="BankAlias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("alias", models.TextField(unique=True)),
                ("is_primary", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bank",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.bank",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "bank aliases",
                "db_table": "bank_aliases",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_primary", True)),
                        fields=("bank",),
                        name="bank_aliases_one_primary",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="KnowledgeNode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.TextField(verbose_name="node id")),
                ("folder", models.TextField(blank=True)),
                ("folder_name", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bank",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="memory.bank",
                    ),
                ),
                (
                    "model",
                    models.OneToOneField(
                        blank=True,
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="page",
                        to="memory.mentalmodel",
                    ),
                ),
            ],
            options={
                "db_table": "knowledge_nodes",
                "constraints": [
                    models.UniqueConstraint(fields=("bank", "external_id"), name="knowledge_nodes_unique")
                ],
            },
        ),
        migrations.RunSQL(CASCADES),
    ]
