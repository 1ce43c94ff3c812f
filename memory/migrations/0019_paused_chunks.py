from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0018_checked_replies")]

    operations = [
        migrations.AddField("chunk", "is_paused", models.BooleanField(db_default=False, default=False)),
        migrations.AddField("savedcheck", "problem", models.TextField(blank=True, db_default="", default="")),
    ]
