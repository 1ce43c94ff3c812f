import django.contrib.postgres.fields
import django.contrib.postgres.indexes
from django.db import migrations, models

# Stored memories get the role that their speaker's name implies.
SET_ROLES = """
UPDATE memory_units SET role = named.role
FROM (VALUES
    ('user', ARRAY['user', 'human', 'q', '用户', '我', '问']),
    ('assistant', ARRAY['assistant', 'ai', 'agent', 'bot', 'model', '助手', '答']),
    ('tool', ARRAY['tool', 'function', '工具']),
    ('system', ARRAY['system', '系统'])
) AS named(role, speakers)
WHERE lower(speaker) = ANY(named.speakers)
"""

# A word that moves from a memory's text to its heading changes its length, but not its terms.
COUNT_CHANGED_LENGTHS = """
CREATE OR REPLACE TRIGGER changed AFTER UPDATE OF search_vector, term_count ON memory_units
    FOR EACH ROW WHEN (old.search_vector <> new.search_vector OR old.term_count <> new.term_count)
    EXECUTE FUNCTION count_changed_unit();
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0007_terms_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="documentitem",
            name="date_order",
            field=models.CharField(blank=True, db_default="", max_length=3),
        ),
        migrations.AddField(
            model_name="documentitem",
            name="hidden_pairs",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.IntegerField(), blank=True, null=True, size=None
            ),
        ),
        migrations.AddField(
            model_name="documentitem",
            name="title",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="heading",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="memoryunit",
            name="role",
            field=models.CharField(
                choices=[
                    ("user", "user"),
                    ("assistant", "assistant"),
                    ("tool", "tool"),
                    ("system", "system"),
                    ("other", "other"),
                ],
                db_default="other",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="operation",
            name="reading_warnings",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), blank=True, db_default=[], size=None
            ),
        ),
        migrations.AddIndex(
            model_name="documentitem",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("hidden_pairs__isnull", False)),
                fields=["bank", "hidden_pairs"],
                name="document_items_hidden",
            ),
        ),
        migrations.RunSQL(SET_ROLES, migrations.RunSQL.noop),
        migrations.RunSQL(COUNT_CHANGED_LENGTHS, migrations.RunSQL.noop),
    ]
