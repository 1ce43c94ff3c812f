"""OpenTelemetry's traces, as a collector gets them."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from backstory.observability import traces
from memory import tracing
from tests.support.client import eventually, work
from tests.support.collector import Collector
from tests.support.scripted import Raw

TRACE, CALLER = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
TRACED = {"traceparent": f"00-{TRACE}-{CALLER}-01", "tracestate": "note=zebulon", "baggage": "note=zebulon"}
SECRET = {"content": "User: Zebulon lives in Ghent.", "document_id": "zebulon", "tags": ["zebulon"]}


@pytest.fixture
def collector(monkeypatch):
    with Collector() as server:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.url)
        monkeypatch.setattr(tracing, "tracer", None)
        monkeypatch.setattr(traces, "provider", None)
        traces.start()
        yield server
        traces.provider.shutdown()


def test_each_stage_and_llm_call_joins_the_callers_trace_and_holds_no_text(api, mind, collector):
    api = api.but(bank="zebulon")
    api.send("POST", "memories", {"items": [SECRET], "async": True}, TRACED)
    work()
    for path in ("memories/recall", "context", "reflect"):
        assert api.send("POST", path, {"query": "Where does Zebulon live?"}, TRACED).status == 200
    call = {"name": "recall", "arguments": {"query": "Zebulon"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    accept = {"Accept": "application/json, text/event-stream"}
    assert "Ghent" in api.send("POST", "/mcp/zebulon/", message, TRACED | accept).text
    mind.respond = lambda request: Raw(400, {"error": {"message": "I cannot speak of Zebulon"}})
    assert api.send("POST", "reflect", {"query": "Zebulon?"}, TRACED).status >= 400
    assert api.send("DELETE", "documents/zebulon", None, TRACED).status == 200
    api.get("/health")

    spans = collector.spans()
    assert {span.trace_id.hex() for span in spans} == {TRACE}
    assert {span.parent_span_id.hex() for span in spans} <= {CALLER, *(span.span_id.hex() for span in spans)}
    assert {span.name for span in spans} >= {
        "POST /v1/default/banks/<str:bank_id>/memories/recall",
        *("operation batch_retain", "operation consolidation", "chat scripted", "embed"),
        *(f"retain.{stage}" for stage in ("stage", "chunk", "store", "extract")),
        *(f"recall.{stage}" for stage in ("semantic_arm", "keyword_arm", "fusion", "scoring")),
        *("context", "reflect", "delete"),
    }
    assert any(span.name == "chat scripted" and span.status.code == 2 for span in spans)
    sent = b"".join(collector.bodies).lower()
    assert b"gen_ai.usage.input_tokens" in sent and b"zebulon" not in sent and b"ghent" not in sent


def test_a_request_with_no_trace_or_a_broken_one_starts_its_own(api, collector):
    for headers in ({}, {"traceparent": "nonsense"}):
        assert api.send("GET", "/v1/default/banks", None, headers).status == 200
    eventually(lambda: len(collector.spans()) >= 2)  # a request's span ends after its reply is sent
    spans = collector.spans()
    assert len({span.trace_id for span in spans}) == len(spans) == 2


@pytest.mark.parametrize(
    ("variables", "wanted"),
    [
        ({}, False),
        ({"OTEL_SERVICE_NAME": "memory"}, False),
        ({"OTEL_TRACES_EXPORTER": "otlp"}, True),
        ({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "http://127.0.0.1:1"}, True),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1", "OTEL_SDK_DISABLED": "TRUE"}, False),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1", "OTEL_TRACES_EXPORTER": "none"}, False),
    ],
)
def test_they_are_off_unless_the_usual_variables_ask(monkeypatch, variables, wanted):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert traces.is_wanted() == wanted


def test_a_protocol_that_is_not_spoken_is_named(monkeypatch):
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "otlp")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    with pytest.raises(ImproperlyConfigured, match="http/protobuf"):
        traces.start()
