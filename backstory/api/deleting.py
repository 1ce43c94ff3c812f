"""What the routes that delete memories share: a dry run, and no filter that is quietly ignored."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from backstory.api.base import View
from backstory.api.fields import Deleted
from backstory.api.problems import InvalidInput
from memory.forgetting.preview import EXAMPLES, preview


class DryRun(serializers.Serializer):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would go.")


class Example(serializers.Serializer):
    id = serializers.UUIDField(source="uuid")
    origin = serializers.CharField()
    text = serializers.CharField()


class WouldDelete(serializers.Serializer):
    memories_by_origin = serializers.DictField(child=serializers.IntegerField())
    documents = serializers.IntegerField()
    mental_model_versions = serializers.IntegerField()
    examples = Example(many=True, help_text=f"The first {EXAMPLES} memories.")


class Forgotten(Deleted):
    would_delete = WouldDelete(allow_null=True, help_text="For a dry run.")


class DeletingView(View):
    def forget(self, what: str, delete: Callable[[], int]) -> dict[str, Any]:
        dry_run = self.parameters(DryRun)["dry_run"]
        if unread := [name for name in self.request.query_params if name not in self.read_parameters]:
            raise InvalidInput("This route has no such parameter. Nothing was deleted.", "query", unread[0])
        count, would = preview(self.bank, delete) if dry_run else (delete(), None)
        message = f"{'This would delete' if dry_run else 'Deleted'} {what}: {count} memories"
        return dict(Forgotten({"message": message, "deleted_count": count, "would_delete": would}).data)
