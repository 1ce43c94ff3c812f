"""The function that runs each kind of operation. The runner lies below them all, so it is told at start."""

from django.conf import settings
from django.utils.module_loading import import_string

from consolidation import pipeline as consolidation
from consolidation import refreshing, relinking
from memory.models import OperationKind
from memory.operations import runner
from memory.retain import pipeline as retain
from memory.retain import uploads
from memory.transfer import jobs as transfer
from memory.units import reembedding, reindexing, vectors
from memory.webhooks import delivery

HANDLERS: dict[str, runner.Handler] = {
    OperationKind.RETAIN: retain.run_retain,
    OperationKind.EXTRACT: retain.run_retain,
    OperationKind.INDEX: retain.run_index,
    OperationKind.RETAIN_FILE: uploads.run,
    OperationKind.VECTOR_INDEX: vectors.run_vector_index,
    OperationKind.REEMBED: reembedding.run,
    OperationKind.REINDEX: reindexing.run,
    OperationKind.CONSOLIDATION: consolidation.run,
    OperationKind.GRAPH_MAINTENANCE: relinking.run,
    OperationKind.REFRESH_MENTAL_MODEL: refreshing.run_refresh,
    OperationKind.EXPORT_BANK: transfer.run_export,
    OperationKind.EXPORT_DOCUMENTS: transfer.run_export,
    OperationKind.IMPORT_BANK: transfer.run_import,
    OperationKind.IMPORT_DOCUMENTS: transfer.run_import,
    OperationKind.CLONE_BANK: transfer.run_clone,
    OperationKind.WEBHOOK_DELIVERY: delivery.run,
}


def register() -> None:
    runner.handlers.update(HANDLERS)
    runner.handlers.update({kind: import_string(path) for kind, path in settings.OPERATION_HANDLERS.items()})
