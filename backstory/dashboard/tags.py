"""Filters and tags for the pages and the admin. Whatever holds users' text escapes it."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from backstory.admin_log import in_words
from backstory.dashboard import block_labels, labels
from backstory.dashboard.field_names import FIELD_NAMES
from backstory.dashboard.menu import Section, sections
from memory.curation.effects import Change
from memory.language import marking
from memory.language.times import at_offset
from memory.understanding.sentences import Sentence

CHANGES = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}

register = template.Library()
register.filter(in_words)


@register.simple_tag
def icon(name: str) -> SafeString:
    sprite = static("vendor/lucide/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name)


@register.simple_tag(takes_context=True)
def menu(context: template.Context) -> list[Section]:
    return list(sections(context))


@register.filter
def label(name: str, group: str) -> Any:
    return (getattr(labels, group, None) or getattr(block_labels, group)).get(name, name)


@register.filter
def marked(text: str, terms: Collection[str]) -> SafeString:
    runs = marking.matches(text, terms) if terms else [(text, False)]
    pieces = ([format_html("<mark>{}</mark>" if found else "{}", run)] for run, found in runs)
    return format_html_join("", "{}", pieces)


@register.simple_tag
def diff(before: str, after: str) -> SafeString:
    pieces = ([format_html(CHANGES[change], run)] for run, change in marking.changes(before, after))
    return format_html_join("", "{}", pieces)


@register.filter
def differences(change: Change) -> list[tuple[Any, Any, Any]]:
    """Returns each field of a memory that would change, but for its text, with both of its values."""

    def shown(name: str, value: Any) -> Any:
        if name in ("state", "fact_type"):
            return label(value, "STATES" if name == "state" else "TYPES")
        if isinstance(value, bool):
            return _("Yes") if value else _("No")
        if isinstance(value, datetime):
            return minute(value, change.unit.utc_offset)
        return ", ".join(value) or "–" if isinstance(value, list) else str(value or "–")

    return [
        (
            FIELD_NAMES[name],
            shown(name, getattr(change.before, name)),
            shown(name, getattr(change.after, name)),
        )
        for name in change.changed
        if name != "text"
    ]


@register.simple_tag(takes_context=True)
def page_address(context: template.Context, number: int) -> str:
    query = context["request"].GET.copy()
    query[context.get("parameter") or "page"] = number
    return f"?{query.urlencode()}"


@register.filter
def day(time: datetime | None, utc_offset: int = 0) -> str:
    """Formats a time as a date on the calendar of whoever said it."""
    return local.date().isoformat() if (local := at_offset(time, utc_offset)) else ""


@register.filter
def minute(time: datetime | None, utc_offset: int | None = None) -> str:
    local = time if utc_offset is None else at_offset(time, utc_offset)
    if not local:
        return ""
    written = local.isoformat(" ", "minutes")
    return f"{written[:16]} UTC{written[16:].removeprefix('+00:00')}"


@register.filter
def number(value: float | None, places: int = 0) -> str:
    return "–" if value is None else f"{value:,.{places}f}".replace("-", "−")


@register.filter
def words_in(sentence: Sentence, text: str) -> str:
    return sentence.text_in(text)


@register.filter
def read_as(sentence: Sentence) -> list[tuple[str, Any]]:
    """Returns a sentence's labels, each with its title if it has one. Topics are shown by their names."""
    names = [*([] if sentence.is_own else [sentence.voice]), *sorted(sentence.labels)]
    return sorted(((name, block_labels.READINGS.get(name)) for name in names), key=lambda one: not one[1])
