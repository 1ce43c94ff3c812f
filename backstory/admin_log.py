"""Who changed what, in the admin's own log. It names things by id, so no erased text can stay there."""

import re

from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from backstory.dashboard.field_names import FIELD_NAMES

__all__ = ["ACTIONS", "ADDITION", "CHANGE", "DELETION", "in_words", "record"]

# An entry is stored in English, as one of these and then any details, and is shown in the reader's language.
ACTIONS = {
    "Added": _("Added"),
    "Changed": _("Changed"),
    "Deleted": _("Deleted"),
    "Delete": _("Deleted"),
    "Saved": _("Saved"),
    "Removed": _("Removed"),
    "Correct": _("Corrected"),
    "Invalidate": _("Invalidated"),
    "Supersede": _("Marked as no longer true"),
    "Restore": _("Restored"),
    "Pin": _("Pinned"),
    "Unpin": _("Unpinned"),
    "Erase": _("Erased"),
    "Empty": _("Emptied"),
    "Retag": _("Retagged"),
    "Reprocess": _("Reprocessed"),
    "Recut": _("Cut again"),
    "Merge": _("Merged"),
    "Split": _("Split"),
    "Rename": _("Renamed"),
    "Aliases": _("Edited its aliases"),
    "Refresh": _("Refreshed"),
    "Clear": _("Cleared"),
    "Revoke": _("Revoked"),
    "Revoked": _("Revoked"),
    "Retry": _("Retried"),
    "Retried": _("Retried"),
    "Cancel": _("Cancelled"),
    "Cancelled": _("Cancelled"),
    "Dismissed": _("Dismissed"),
    "Retained": _("Retained text"),
    "Uploaded": _("Uploaded files"),
    "Recovered": _("Recovered the facts that were set aside"),
}


def in_words(message: str) -> str:
    """Returns an entry's action, and the fields that it changed, as the forms name them."""
    if message.startswith("["):  # Django's own, about a person
        return str(LogEntry(change_message=message).get_change_message())
    action, *details = re.findall(r"\w+", message) or [""]
    names = [str(FIELD_NAMES[name]) for name in details if name in FIELD_NAMES and action != "Retained"]
    said = ACTIONS.get(action, message)
    return f"{said}: {', '.join(names)}" if names else str(said)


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
