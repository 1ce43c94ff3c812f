"""Pictures and files inside an item: how a retain gives them, how replies list them, and their download."""

import base64
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Length
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request

from backstory.api.base import TagQuery, View
from backstory.api.fields import OPTIONAL, Input, Text
from memory import limits
from memory.errors import NotFound
from memory.models import Attachment, Bank, Chunk, DocumentItem
from memory.reading.attachments import ID_LENGTH, MEDIA_TYPE, Attached


class AttachmentSource(Input):
    type = serializers.ChoiceField(["base64"], **OPTIONAL)
    media_type = serializers.RegexField(
        MEDIA_TYPE, error_messages={"invalid": "Expected one like image/png."}
    )
    data = Text()  # type: ignore[assignment]

    def validate_data(self, text: str) -> bytes:
        try:
            return base64.b64decode("".join(text.split()), validate=True)
        except ValueError:
            raise serializers.ValidationError("Expected base64, with no `data:` before it.") from None


class AttachmentBlock(Input):
    type = serializers.ChoiceField(Attachment.Kind.values)
    source = AttachmentSource()  # type: ignore[assignment]
    filename = Text(max_length=limits.NAME, allow_blank=True, **OPTIONAL)

    def validate(self, given: dict[str, Any]) -> Attached:
        name, source = " ".join(given.get("filename", "").split()), given["source"]
        return Attached(
            kind=given["type"], media_type=source["media_type"], filename=name, data=source["data"]
        )


class AttachmentRow(serializers.Serializer):
    id = serializers.CharField(help_text="As in its placeholder in the text.")
    hash = serializers.CharField()
    kind = serializers.CharField()
    media_type = serializers.CharField()
    byte_size = serializers.IntegerField()
    filename = serializers.CharField(allow_null=True)
    url = serializers.CharField()


def described(attachments: QuerySet[Attachment]) -> QuerySet[Attachment]:
    return attachments.defer("data").annotate(byte_size=Length("data")).order_by("pk")


def fields_of(bank: Bank, attachment: Any) -> dict[str, Any]:
    return {
        "id": str(attachment),
        "hash": attachment.sha256,
        "kind": attachment.kind,
        "media_type": attachment.media_type,
        "byte_size": attachment.byte_size,
        "filename": attachment.filename or None,
        "url": f"/v1/default/banks/{quote(bank.external_id, safe='')}/attachments/{attachment}",
    }


def in_document(bank: Bank, document: int) -> list[dict[str, Any]]:
    if not bank.has_attachments:
        return []
    own = Attachment.objects.in_bank(bank).filter(item__document=document, item__operation=None)
    return list({one.sha256: fields_of(bank, one) for one in described(own)}.values())


def by_chunk(bank: Bank, chunks: Iterable[int | None]) -> dict[int | None, list[dict[str, Any]]]:
    """Returns the attachments of those chunks whose text has a placeholder."""
    if not bank.has_attachments:
        return {}
    found = list(
        Chunk.objects.in_bank(bank)
        .filter(pk__in=set(filter(None, chunks)), text__contains="⟦")
        .only("item", "text")
    )
    attached = list(
        described(Attachment.objects.in_bank(bank).filter(item__in={chunk.item_id for chunk in found}))
    )
    return {
        chunk.pk: [
            fields_of(bank, one)
            for one in attached
            if one.item_id == chunk.item_id and one.placeholder in chunk.text
        ]
        for chunk in found
    }


class AnyAccept(BaseContentNegotiation):
    """Lets a client ask for the file's own type. An error is JSON all the same."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type

    def select_parser(self, request: Request, parsers: Any) -> Any:
        return parsers[0]


class AttachmentView(View):
    keeps_to_tags = ("GET",)
    content_negotiation_class = AnyAccept

    @extend_schema(
        operation_id="get_bank_attachment",
        parameters=[TagQuery],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, bank_id: str, attachment_id: str) -> HttpResponse:
        """The bytes, with the type that they were given. A browser saves them, and does not run them."""
        items = DocumentItem.objects.filter(self.within_tags, pk=OuterRef("item"), operation=None)
        named = Attachment.objects.filter(bank=self.bank, sha256__range=(attachment_id, f"{attachment_id}g"))
        found = named.filter(Exists(items), sha256__startswith=attachment_id).first()
        if not found or len(attachment_id) < ID_LENGTH:
            raise NotFound(f"Attachment '{attachment_id}' not found")
        saved_as = content_disposition_header(True, found.filename or str(found))
        return HttpResponse(bytes(found.data), found.media_type, headers={"Content-Disposition": saved_as})
