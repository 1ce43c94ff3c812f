"""Who changed what, in the admin's own log. It names things by id, so no erased text can stay there."""

import json
import re

from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model
from django.forms import BaseForm, BooleanField, ChoiceField, IntegerField
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from backstory.dashboard.field_names import FIELD_NAMES

__all__ = ["ACTIONS", "ADDITION", "CHANGE", "DELETION", "in_words", "record", "values_changed"]

ROLE_NAME = re.compile(r"\b(?:Viewer|Curator|Operator|Every bank)\b")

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
    "Add_to_profile": _("Put in the profile"),
    "Remove_from_profile": _("Take out of the profile"),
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
        said = str(LogEntry(change_message=message).get_change_message())
        return ROLE_NAME.sub(lambda name: gettext(name[0]), said)
    message, _break, values = message.partition("\n")
    action, *details = re.findall(r"\w+", message) or [""]
    names = [str(FIELD_NAMES[name]) for name in details if name in FIELD_NAMES and action != "Retained"]
    said = str(ACTIONS.get(action, message))
    changes = {str(FIELD_NAMES.get(name, name)): own for name, own in json.loads(values or "{}").items()}
    names = [f"{name} ({' → '.join(changes[name])})" if name in changes else name for name in names]
    return f"{said}: {', '.join(names)}" if names else said


def values_changed(form: BaseForm) -> str:
    """Returns a second line for an entry, with the old and new values of the fields that hold no prose."""

    def shown(value: object) -> str:
        if isinstance(value, bool):
            return "✓" if value else "✗"
        if isinstance(value, list):
            return ", ".join(map(str, value)) or "–"
        return "–" if value in (None, "") else str(value)

    values = {
        name: [shown(form[name].initial), shown(form.cleaned_data.get(name))]
        for name in form.changed_data
        if name in ("tags", "banks")
        or isinstance(form.fields[name], BooleanField | IntegerField | ChoiceField)
    }
    return "\n" + json.dumps(values, ensure_ascii=False) if values else ""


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
