"""Who changed what, in the admin's own log. It names things by id, so no erased text can stay there."""

from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model
from django.http import HttpRequest

__all__ = ["ADDITION", "CHANGE", "DELETION", "record"]


def record(request: HttpRequest, thing: Model, what: str, flag: int = CHANGE) -> LogEntry:
    public_id = getattr(thing, "external_id", None) or getattr(thing, "uuid", None) or thing
    place = f" ({thing.bank})" if hasattr(thing, "bank") else ""
    return LogEntry.objects.create(
        user_id=request.user.pk or 0,
        content_type=ContentType.objects.get_for_model(thing, for_concrete_model=False),
        object_id=str(thing.pk),
        object_repr=f"{str(public_id)[:120]}{place}"[:200],
        action_flag=flag,
        change_message=what,
    )
