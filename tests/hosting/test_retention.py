from datetime import timedelta

from django.utils import timezone

from backstory.hosting import retention
from memory.models import LlmRequest, ObservationHistory, Operation
from tests.support.client import work
from tests.support.tables import tables_holding


def test_old_records_go_and_nothing_that_is_still_needed(api, bank):
    cancelled = api.retain_later("User: Never applied.")
    api.call("DELETE", f"operations/{cancelled}")
    counts = Operation.objects.count(), LlmRequest.objects.count()
    retention.run()
    assert (Operation.objects.count(), LlmRequest.objects.count()) == counts

    long_ago, memories = timezone.now() - timedelta(days=31), api.memories()
    Operation.objects.update(completed_at=long_ago)
    LlmRequest.objects.update(started_at=long_ago)
    retention.run()
    assert [operation.external_id for operation in Operation.objects.all()] == [cancelled]
    assert "llm_requests" not in tables_holding("Ana") and 0 < LlmRequest.objects.count() < counts[1]
    assert api.memories() == memories and ObservationHistory.objects.filter(reason__contains="Ghent").exists()

    api.call("DELETE", "documents/ghent")
    work()
    assert tables_holding("Ghent") == set()
