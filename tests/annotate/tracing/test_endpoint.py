import gzip
import json
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from annotate.accounts.tokens import issue_token
from annotate.projects import members, services
from annotate.tracing import endpoint, gathering, receiving
from annotate.tracing.models import RawSpan, SendingToken, Trace
from tests.tracing import ADDRESS, TRACE, Sender, answers, batch, chat, let_pass, root

PROTOBUF, JSON = "application/x-protobuf", "application/json"
PACKERS = {"identity": bytes, "gzip": gzip.compress, "deflate": zlib.compress}
BODY = json.dumps(batch(root(), chat(2))).encode()


def in_protobuf(*span_ids):
    request = ExportTraceServiceRequest()
    spans = request.resource_spans.add().scope_spans.add().spans
    for span_id in span_ids:
        spans.add(trace_id=bytes.fromhex(TRACE), span_id=bytes.fromhex(span_id), name="a\0b")
    return request.SerializeToString()


def message_of(reply, content_type=JSON):
    assert reply["Content-Type"] == content_type
    if content_type == JSON:
        return reply.json()["message"]
    return Status.FromString(reply.content).message


@pytest.mark.parametrize("encoding", PACKERS)
def test_json_and_protobuf_are_answered_in_kind_and_name_the_same_trace(sender, encoding):
    pack, headers = PACKERS[encoding], {"Content-Encoding": encoding}
    reply = sender.post(pack(BODY), f"{JSON}; charset=utf-8", **headers)
    assert (reply.status_code, reply["Content-Type"], reply.content) == (200, JSON, b"{}")
    reply = sender.post(pack(in_protobuf(f"{3:016x}")), PROTOBUF, **headers)
    assert (reply.status_code, reply["Content-Type"], reply.content) == (200, PROTOBUF, b"")
    assert sorted(RawSpan.objects.values_list("trace__key", "key")) == [
        (TRACE, f"{number:016x}") for number in (1, 2, 3)
    ]


def test_spans_without_an_id_are_a_partial_success(sender):
    partial = sender.send(root(), chat(2) | {"spanId": ""}, chat(3, trace="../x"))["partialSuccess"]
    assert partial["rejectedSpans"] == "2"
    assert "not hexadecimal" in partial["errorMessage"]
    reply = sender.post(in_protobuf("00" * 8, "ab" * 8), PROTOBUF)
    assert ExportTraceServiceResponse.FromString(reply.content).partial_success.rejected_spans == 1
    assert RawSpan.objects.count() == 2


def test_another_span_under_a_stored_id_is_rejected_aloud(sender):
    assert sender.send(chat(2), chat(2)) == {}
    assert "the first is kept" in sender.send(chat(2, "Other"))["partialSuccess"]["errorMessage"]
    assert "Answer 2" in RawSpan.objects.get().content


@pytest.mark.parametrize(
    ("body", "content_type", "encoding", "status", "cause"),
    [
        (BODY[:-9], JSON, "", 400, "cut short"),
        (BODY + BODY, JSON, "", 400, "more than one"),
        (b"[]", JSON, "", 400, "resourceSpans"),
        (b'{"resourceLogs": []}', JSON, "", 400, "resourceSpans"),
        (b"[" * 5000, JSON, "", 400, "nested deeper"),
        (b"\xff\xff\xff", PROTOBUF, "", 400, "not an OTLP trace request"),
        (gzip.compress(BODY)[:-5], JSON, "gzip", 400, "not valid gzip"),
        (zlib.compress(BODY)[:-5], JSON, "deflate", 400, "not valid deflate"),
        (BODY, PROTOBUF, "gzip", 400, "not valid gzip"),
        (BODY, JSON, "br", 415, "Content-Encoding"),
        (BODY, "text/plain", "", 415, "Content-Type"),
        *(
            (pack(b" " * 10**6), PROTOBUF, name, 413, "9,000 bytes")
            for name, pack in PACKERS.items()
        ),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_bad_body_is_refused_in_kind_with_its_cause(
    sender, settings, body, content_type, encoding, status, cause
):
    settings.MAX_BATCH_BYTES = 9000
    reply = sender.post(body, content_type, **{"Content-Encoding": encoding})
    assert reply.status_code == status
    assert cause in message_of(reply, PROTOBUF if content_type == PROTOBUF else JSON)
    assert not Trace.objects.exists()


def test_a_batch_of_too_many_spans_is_refused_whole(sender, monkeypatch):
    monkeypatch.setattr(receiving, "MOST_SPANS", 1)
    assert sender.post(BODY).status_code == 413
    assert not Trace.objects.exists()


def test_what_no_database_stores_is_cleaned(study, sender):
    sender.send(root(name="a\0\ud800b"), chat(2, "Answer \0 \udc00 渡轮"))
    let_pass(minutes=1)
    assert Trace.objects.get().title == "a\ufffd\ufffdb"
    assert answers(study.log(TRACE)) == ["Answer \ufffd \ufffd 渡轮"]


def test_only_a_sending_token_of_the_project_can_send(study, sender):
    services.create_project("Other")
    personal = {"Authorization": f"Bearer {issue_token(study.admin.user)}"}
    replies = [
        sender.post(BODY, Authorization=""),
        sender.post(BODY, **personal),
        study.admin.pages.post(ADDRESS, BODY, JSON),
        sender.post(BODY, address=ADDRESS.replace("study", "other")),
        sender.post(BODY, address=ADDRESS.replace("study", "nowhere")),
    ]
    assert [reply.status_code for reply in replies] == [401] * 5
    assert replies[-1].content == replies[-2].content
    assert "API tokens do not work" in message_of(sender.post(b"x", PROTOBUF, **personal), PROTOBUF)
    assert not Trace.objects.exists()


def test_a_sending_token_can_do_nothing_else(sender, client):
    headers = {"Authorization": f"Bearer {sender.secret}"}
    for path in ("", "study/logs/", "study/traces/", "study/tracing/tokens/"):
        assert client.get(f"/api/v1/projects/{path}", headers=headers).status_code == 401
    assert "/login/" in client.get("/projects/study/imports/traces/", headers=headers).url


def test_a_token_is_shown_once_and_revoked_with_a_trail(study, sender):
    issued = study.admin.call("POST", "tracing/tokens/", name="staging").json()
    assert study.admin.call("POST", "tracing/tokens/", name="staging").status_code == 400
    sender.secret = issued["token"]
    sender.send(root())
    listed = study.admin.call("GET", "tracing/tokens/")
    assert [each["last_used_at"] is None for each in listed.json()["results"]] == [False, True]
    assert sender.secret not in f"{listed.text} {list(SendingToken.objects.values())}"
    assert study.admin.call("DELETE", f"tracing/tokens/{issued['id']}/").status_code == 204
    assert sender.post(BODY).status_code == 401
    assert list(study.project.events.values_list("actor", "text")[:2]) == [
        ("admin", "Revoked the sending token “staging”."),
        ("admin", "Created the sending token “staging”."),
    ]


def test_an_archived_project_refuses_spans_but_lets_a_token_be_revoked(study, sender):
    study.set(state="archived")
    reply = sender.post(BODY)
    assert reply.status_code == 409
    assert "archived" in message_of(reply)
    assert study.admin.call("DELETE", f"tracing/tokens/{sender.token.pk}/").status_code == 204


def test_a_fault_halfway_stores_nothing_and_asks_for_the_batch_again(sender, monkeypatch):
    monkeypatch.setattr(gathering, "schedule", lambda trace: 1 / 0)
    assert sender.post(BODY).status_code == 503
    assert not RawSpan.objects.exists()


def test_a_busy_database_asks_for_the_batch_again(shared_study, monkeypatch):
    monkeypatch.setattr(endpoint, "LOCK_WAIT_MS", 50)
    sender = Sender(shared_study)
    with ThreadPoolExecutor(1) as elsewhere:
        with transaction.atomic():
            members.lock(shared_study.project)
            reply = elsewhere.submit(sender.post, BODY).result()
        assert (reply.status_code, reply["Retry-After"]) == (503, "1")
        assert elsewhere.submit(sender.post, BODY).result().status_code == 200
        elsewhere.submit(lambda: connection.close()).result()
    assert RawSpan.objects.count() == 2
