"""Bank templates: a bank's settings, directives and mental models, without its memories."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from consolidation import mental_models
from memory import banks
from memory.config import unknown_settings
from memory.errors import Invalid
from memory.models import Bank, Directive, MentalModel
from memory.providers import llm
from memory.units.derived import refresh_later

VERSION = "1"
MODEL_FIELDS = ("name", "source_query", "tags", "max_tokens", "trigger")
DIRECTIVE_FIELDS = ("name", "content", "priority", "is_active", "tags")


@dataclass
class Applied:
    config_applied: bool
    mental_models_created: list[str] = field(default_factory=list)
    mental_models_updated: list[str] = field(default_factory=list)
    directives_created: list[str] = field(default_factory=list)
    directives_updated: list[str] = field(default_factory=list)
    operation_ids: list[str] = field(default_factory=list)


def template_of(bank: Bank) -> dict[str, Any]:
    models = MentalModel.objects.filter(bank=bank).order_by("pk").values("external_id", *MODEL_FIELDS)
    return {
        "version": VERSION,
        "bank": bank.overrides,
        "mental_models": [{"id": model.pop("external_id"), **model} for model in models],
        "directives": list(Directive.objects.filter(bank=bank).order_by("pk").values(*DIRECTIVE_FIELDS)),
    }


@transaction.atomic
def apply(
    bank_id: str,
    settings: dict[str, Any],
    models: Sequence[dict[str, Any]],
    directives: Sequence[dict[str, Any]],
    dry_run: bool,
) -> Applied:
    """All of it or none. Mental models are matched by id and directives by name; no other is touched."""
    try:
        bank = banks.create_or_configure(bank_id, settings)
    except Invalid as error:
        raise Invalid(str(error), "bank", *error.field) from None
    applied = Applied(config_applied=len(unknown_settings(settings)) < len(settings))
    apply_directives(bank, directives, applied)
    for fields in models:
        apply_model(bank, dict(fields), applied)
    if dry_run:
        transaction.set_rollback(True)
        applied.operation_ids = []
    return applied


def apply_directives(bank: Bank, directives: Sequence[dict[str, Any]], applied: Applied) -> None:
    """Two that share a name stay two."""
    existing = list(Directive.objects.filter(bank=bank).order_by("pk"))
    for fields in directives:
        if old := next((directive for directive in existing if directive.name == fields["name"]), None):
            existing.remove(old)
        kept = {"pk": old.pk, "uuid": old.uuid, "created_at": old.created_at} if old else {}
        Directive(bank=bank, **fields, **kept).save()
        (applied.directives_updated if old else applied.directives_created).append(fields["name"])


def apply_model(bank: Bank, fields: dict[str, Any], applied: Applied) -> None:
    """With no LLM, the model is kept and has no content yet."""
    name = fields.pop("external_id")
    _, created = MentalModel.objects.get_or_create(bank=bank, external_id=name)
    model = mental_models.change(bank, name, **fields)
    (applied.mental_models_created if created else applied.mental_models_updated).append(name)
    if llm.is_configured():
        applied.operation_ids.append(refresh_later(model))
