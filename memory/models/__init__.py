from memory.models.attachments import Attachment
from memory.models.audit import AuditEntry
from memory.models.banks import Bank, BankAlias, IndexChange, Term
from memory.models.documents import Chunk, Document, DocumentItem, Erasure, Extraction
from memory.models.entities import Entity, EntityAlias, EntityCooccurrence, UnitEntity
from memory.models.files import StoredFile, StoredFilePart
from memory.models.history import DocumentEvent, ObservationHistory
from memory.models.links import BorrowedWord, LinkType, MemoryLink, Repair, SourceRole, UnitSource
from memory.models.llm import LlmPause, LlmRecord, LlmRequest, LlmRequestSource, TokenDay
from memory.models.operations import Operation, OperationKind, Status, Worker
from memory.models.reflection import (
    Directive,
    KnowledgeNode,
    MentalModel,
    MentalModelSource,
    MentalModelVersion,
)
from memory.models.tuning import KeptRecall, RecallTiming, SavedCheck
from memory.models.units import (
    BACKLOG,
    FACTS,
    Embedding,
    FactType,
    MemoryUnit,
    NextEmbedding,
    Observation,
    Origin,
)
from memory.models.webhooks import EventType, Webhook, WebhookDelivery

__all__ = [
    "BACKLOG",
    "FACTS",
    "Attachment",
    "AuditEntry",
    "Bank",
    "BankAlias",
    "BorrowedWord",
    "Chunk",
    "Directive",
    "Document",
    "DocumentEvent",
    "DocumentItem",
    "Embedding",
    "Entity",
    "EntityAlias",
    "EntityCooccurrence",
    "Erasure",
    "EventType",
    "Extraction",
    "FactType",
    "IndexChange",
    "KeptRecall",
    "KnowledgeNode",
    "LinkType",
    "LlmPause",
    "LlmRecord",
    "LlmRequest",
    "LlmRequestSource",
    "MemoryLink",
    "MemoryUnit",
    "MentalModel",
    "MentalModelSource",
    "MentalModelVersion",
    "NextEmbedding",
    "Observation",
    "ObservationHistory",
    "Operation",
    "OperationKind",
    "Origin",
    "RecallTiming",
    "Repair",
    "SavedCheck",
    "SourceRole",
    "Status",
    "StoredFile",
    "StoredFilePart",
    "Term",
    "TokenDay",
    "UnitEntity",
    "UnitSource",
    "Webhook",
    "WebhookDelivery",
    "Worker",
]
