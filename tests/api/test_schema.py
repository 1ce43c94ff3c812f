"""Seeded schemathesis on our own OpenAPI file: no 500, and no reply outside its schema."""

from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from memory.webhooks import guard

EXAMPLES = [4, pytest.param(20, marks=pytest.mark.long)]  # for each operation
LONGEST_QUERY = 60_000  # past 64 kB, the HTTP parser refuses an address before any route sees it
CONFORMANCE = (
    "not_a_server_error status_code_conformance content_type_conformance response_schema_conformance"
)


def filled(api):
    """The ids of real things, so that most calls get past the 404."""
    api.learn("Ana lives in Porto.", "Ana met Ben in March 2024.", document_id="a", tags=["t"])
    api.call("POST", "mental-models", {"id": "m", "name": "Home", "source_query": "Where is Ana?"})
    export = api.finished(api.send("POST", "transfer/export"))
    return {
        "bank_id": api.bank,
        "document_id": "a",
        "mental_model_id": "m",
        "operation_id": export["id"],
        "key": export["result_metadata"]["storage_key"],
        "memory_id": api.memories("type=world")[0]["id"],
        "chunk_id": api.memories("type=world")[0]["chunk_id"],
        "entity_id": api.get("entities")["items"][0]["id"],
        "log_id": api.get("audit-logs")["items"][0]["id"],
        "directive_id": api.call("POST", "directives", {"name": "a", "content": "b"})["id"],
        "webhook_id": api.send("POST", "webhooks", {"url": "http://hooks.test", "enabled": False}).json["id"],
    }


@pytest.mark.parametrize("examples", EXAMPLES)
def test_no_generated_request_gets_a_500_or_a_reply_outside_its_schema(api, mind, monkeypatch, examples):
    monkeypatch.setattr(guard, "resolve", lambda host, port: pytest.fail("No webhook may be sent"))
    load_all_checks()
    checks, ids, statuses = CHECKS.get_by_names(CONFORMANCE.split()), filled(api), {}
    headers = {"Authorization": f"Bearer {api.key}"}
    schema = schemathesis.openapi.from_dict(api.get("/openapi.json"))
    operations = [result.ok() for result in schema.get_all_operations()]

    def fuzz(operation):
        @seed(7)
        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]),
            st.integers(0, 4),
        )
        def run(case, stranger):
            assume(len(quote(str(case.query), errors="replace")) < LONGEST_QUERY)
            if stranger < 4:
                case.path_parameters = {
                    name: ids.get(name, value) for name, value in case.path_parameters.items()
                }
            reply = case.call_and_validate(base_url=api.url, headers=headers, checks=checks)
            statuses.setdefault(operation.label, set()).add(reply.status_code)

        run()

    # Few generated recalls are valid, and theirs is the reply that matters most.
    for name in ("recall_memories", "recall_across_banks"):
        operation = schema.find_operation_by_id(name)
        case = operation.Case(path_parameters={"bank_id": api.bank}, body={"query": "Where is Ana?"})
        assert case.call_and_validate(base_url=api.url, headers=headers, checks=checks).json()["results"]

    # What makes or deletes things goes last, and the bank last of all.
    order = {"get": 0, "patch": 1, "put": 1, "post": 2, "delete": 3}
    for operation in sorted(operations, key=lambda op: (order[op.method], -len(op.path))):
        fuzz(operation)
    succeeded = [label for label in statuses if min(statuses[label]) < 300]
    assert len(statuses) == len(operations) and len(succeeded) > 0.7 * len(operations)
