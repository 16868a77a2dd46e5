"""OpenTelemetry's own SDK and exporter against a real server."""

from concurrent.futures import ThreadPoolExecutor

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tests.installation import wait_for
from tests.tracing import chat_attributes


def a_run():
    provider, finished = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(finished))
    tracer = provider.get_tracer("test")
    agent = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "Planner"}
    with tracer.start_as_current_span("invoke_agent Planner", attributes=agent):
        for number in range(6):
            tracer.start_span("chat", attributes=chat_attributes(f"Answer {number}")).end()
    return finished.get_finished_spans()


def test_acknowledged_spans_outlive_a_killed_server_and_late_ones_join_them(
    installation, monkeypatch
):
    installation.add_user("root", "--role", "admin")
    runs = [a_run() for _ in range(3)]

    def export(api, compression, batches):
        endpoint = api.get("projects/study/tracing/").json()["endpoint"]
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint)
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_COMPRESSION", compression)
        with ThreadPoolExecutor(6) as pool:
            results = pool.map(lambda spans: OTLPSpanExporter().export(spans), batches)
            assert set(results) == {SpanExportResult.SUCCESS}

    def answers(api):
        wait_for(lambda: api.get("projects/study/traces/?state=logged").json()["count"] == 3)
        assert api.get("projects/study/logs/").json()["count"] == 3
        logs = (api.get(f"projects/study/logs/{run[0].context.trace_id:032x}/") for run in runs)
        steps = (log.json()["steps"] for log in logs)
        return [[s["content"] for s in each if s["agent"] == "Planner"] for each in steps]

    with installation.serving(RASHOMON_TRACE_QUIET_SECONDS="6") as server:
        api = installation.api(server.url, "root")
        api.post("projects/", json={"name": "Study"}).raise_for_status()
        token = api.post("projects/study/tracing/tokens/", json={"name": "agents"}).json()["token"]
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", f"Authorization=Bearer%20{token}")
        export(api, "gzip", [[run[n] for run in runs] for n in (6, 4, 1, 4, 3, 6, 2, 1, 5)])
        server.kill()

    with installation.serving(RASHOMON_TRACE_QUIET_SECONDS="1") as server:
        api.base_url = f"{server.url}/api/v1/"
        assert answers(api) == [[f"Answer {n}" for n in range(1, 6)]] * 3
        export(api, "none", runs * 2)
        assert answers(api) == [[f"Answer {n}" for n in range(6)]] * 3
