"""Bank templates: a bank's settings, directives and mental models, without its memories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from consolidation import mental_models
from memory import banks
from memory.config import revised, unknown_settings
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


def apply(
    bank_id: str,
    settings: dict[str, Any],
    models: Sequence[dict[str, Any]],
    directives: Sequence[dict[str, Any]],
    dry_run: bool,
) -> Applied:
    """Applies all of a template or none of it. A dry run takes no lock.

    Mental models are matched by id and directives by name; no other is touched.
    """
    if dry_run:
        return check(Bank.objects.find(bank_id) or Bank(pk=0), settings, models, directives)
    with Bank.objects.locked(bank_id) as bank:
        applied = check(bank, settings, models, directives)
        bank = banks.configure(bank, settings)
        for fields, old in with_namesakes(bank, directives):
            kept = {"pk": old.pk, "uuid": old.uuid, "created_at": old.created_at} if old else {}
            Directive(bank=bank, **fields, **kept).save()
        for fields in map(dict, models):
            name = fields.pop("external_id")
            MentalModel.objects.get_or_create(bank=bank, external_id=name)
            model = mental_models.change(bank, name, **fields)
            if llm.can_reflect():  # or else the model is kept, and has no content yet
                applied.operation_ids.append(refresh_later(model))
        return applied


def check(
    bank: Bank,
    settings: dict[str, Any],
    models: Sequence[dict[str, Any]],
    directives: Sequence[dict[str, Any]],
) -> Applied:
    """Returns what the template would change, or raises Invalid."""
    try:
        revised(bank.overrides, settings)
    except Invalid as error:
        raise Invalid(str(error), "bank", *error.field) from None
    applied = Applied(config_applied=len(unknown_settings(settings)) < len(settings))
    for fields, old in with_namesakes(bank, directives):
        (applied.directives_updated if old else applied.directives_created).append(fields["name"])
    triggers = dict(MentalModel.objects.filter(bank=bank).values_list("external_id", "trigger"))
    for fields in models:
        name = fields["external_id"]
        (applied.mental_models_updated if name in triggers else applied.mental_models_created).append(name)
        triggers[name] = triggers.get(name, {}) | fields.get("trigger", {})
        mental_models.scope_of(MentalModel(bank=bank, trigger=triggers[name]))  # which refuses bad tag groups
    return applied


def with_namesakes(
    bank: Bank, directives: Sequence[dict[str, Any]]
) -> Iterator[tuple[dict[str, Any], Directive | None]]:
    """Pairs each directive with the stored one that it replaces. Two that share a name stay two."""
    existing = list(Directive.objects.filter(bank=bank).order_by("pk"))
    for fields in directives:
        if old := next((directive for directive in existing if directive.name == fields["name"]), None):
            existing.remove(old)
        yield fields, old
