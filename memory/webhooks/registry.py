"""Adds, changes and deletes a bank's webhooks."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from memory import limits
from memory.errors import Conflict, Invalid
from memory.models import Bank, EventType, Operation, Webhook
from memory.models.managers import by_id
from memory.webhooks.guard import check_url

LONGEST_TIMEOUT = 120

HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9!#$%&'*+.^_`|~-]{1,100}$")]
HeaderValue = Annotated[str, Field(pattern=r"^[ -~]*$", max_length=8000)]
Parameter = Annotated[str, Field(max_length=limits.URL)]


class HttpConfig(BaseModel):
    method: Literal["POST", "GET"] = "POST"
    timeout_seconds: int = Field(30, ge=1, le=LONGEST_TIMEOUT)
    headers: dict[HeaderName, HeaderValue] = Field({}, max_length=50)
    params: dict[Parameter, Parameter] = Field({}, max_length=50)


def create(bank_id: str, **fields: Any) -> Webhook:
    with Bank.objects.locked(bank_id) as bank:
        if Webhook.objects.filter(bank=bank).count() >= limits.WEBHOOKS:
            raise Conflict(f"A bank has at most {limits.WEBHOOKS} webhooks")
        return save(Webhook(bank=bank, event_types=[EventType.CONSOLIDATION.value]), fields)


def change(bank: Bank, webhook_id: str, **fields: Any) -> Webhook:
    with bank.locked() as bank:
        return save(by_id(Webhook.objects.filter(bank=bank), webhook_id), fields)


def save(webhook: Webhook, fields: dict[str, Any]) -> Webhook:
    if "url" in fields:
        check_url(fields["url"])
    for name, value in fields.items():
        setattr(webhook, name, value)
    try:
        webhook.http_config = HttpConfig.model_validate(webhook.http_config).model_dump()
    except ValidationError as error:
        raise Invalid(error.errors()[0]["msg"], "http_config", *error.errors()[0]["loc"]) from None
    webhook.save()
    return webhook


def delete(bank: Bank, webhook_id: str) -> None:
    """Deletes a webhook and its deliveries, so that those still pending are not sent."""
    with bank.locked() as bank:
        webhook = by_id(Webhook.objects.filter(bank=bank), webhook_id)
        Operation.objects.filter(pk__in=webhook.deliveries.values("operation")).delete()
        webhook.delete()
