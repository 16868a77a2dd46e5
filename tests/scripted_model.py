"""A loopback server that speaks OpenAI's and Anthropic's wire formats from a script.

    with ScriptedModel() as server:
        server.queue(Status(500), Say("Some prose."), Say({"reason": []}))
        model = connect("openai:scripted", base_url=server.url)

With nothing queued, it answers a merge request with a valid merge. The SDKs try a 429 or a 5xx
three times, so an outage is `server.default = Status(503)`, until that is set back to None.
"""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

STOPS = {
    "normal": ("stop", "end_turn"),
    "length": ("length", "max_tokens"),
    "refusal": ("stop", "refusal"),
}


@dataclass(frozen=True)
class Say:
    """A reply with status 200. Content that is not text or None is sent as JSON."""

    content: object
    stop: str = "normal"
    input_tokens: int | None = None
    output_tokens: int = 20


@dataclass(frozen=True)
class Status:
    """Any other answer. By default it asks for a retry at once, so that no test waits."""

    code: int
    message: str = "Scripted error."
    kind: str = "scripted_error"
    headers: dict = field(default_factory=lambda: {"Retry-After": "0.001"})
    body: object = None


@dataclass(frozen=True)
class HangUp:
    """Close the connection without an answer."""


@dataclass(frozen=True)
class Stall:
    """Say nothing until the server stops."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def is_anthropic(self):
        return urlsplit(self.path).path.endswith("/messages")

    @property
    def prompt(self):
        """All the text that the model is shown."""
        messages = [message["content"] for message in self.body["messages"]]
        return "\n".join(filter(None, [self.body.get("system"), *messages]))

    @property
    def schema(self):
        if self.is_anthropic:
            return self.body["output_config"]["format"]["schema"]
        return self.body["response_format"]["json_schema"]["schema"]

    def fenced(self, label):
        """The data between a pair of tags, or None."""
        found = re.search(f"^<{label}>\n(.*)\n</{label}>$", self.prompt, re.MULTILINE)
        return json.loads(found[1]) if found else None


def valid_merge(request):
    """Each text as a point of its own."""
    marks = request.fenced("marks")
    if marks is None:
        return Status(400, "Nothing is queued, and this is no merge request.")
    return Say(
        {
            part: [{"sources": [text["id"]], "text": text["text"]} for text in texts]
            for part, texts in marks.items()
        }
    )


def blaming(step, reason="It misread the timetable.", ideal_action="Read the right column."):
    """A `server.default` that leads any method to that step, where a log has it."""
    from tests.attribution.methods.falat import script as falat  # which imports this module

    def answer(request):
        if request.fenced("task") is None:
            return valid_merge(request)
        asked, question = request.schema["properties"], request.fenced("question")
        if "better_action" in asked:
            return Say({"better_action": ideal_action})
        if "succeeds" in asked:
            return Say({"what_follows": "The team answers rightly.", "succeeds": True})
        suspects = asked.get("suspects", {}).get("items", {}).get("properties", {})
        if "quote" not in suspects and falat.stage_of(request):
            return falat.leading_to(step)(request)
        shown = {entry["step"]: entry["agent"] for entry in request.fenced("log")}
        texts = {"reason": reason, "ideal_action": ideal_action, "confidence": 0.8}
        fault = {"step": step, "agent": shown.get(step, ""), **texts}
        if "failures" in asked:
            category = asked["failures"]["items"]["properties"]["category"]["enum"][0]
            return Say({"failures": [fault | {"category": category}] if step in shown else []})
        if "suspects" in asked:
            suspect = {"step": step, "quote": "", "reason": reason, "confidence": 0.8}
            return Say({"suspects": [suspect] if step in shown else []})
        if "quote" in asked:
            fault["quote"] = ""
        if "half" in asked:
            half = "earlier" if step <= question["earlier"]["to"] else "later"
            return Say({"reason": reason, "half": half})
        if "decisive" in asked:
            return Say({"decisive": question["step"] == step, **texts})
        return Say(fault if "step" in asked else texts)

    return answer


class ScriptedModel:
    def __init__(self):
        self.requests = []
        self.default = None
        self._script = deque()
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def queue(self, *replies):
        """Each is a Say, Status, HangUp or Stall, or a function from the request to one."""
        self._script.extend(replies)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self._script.popleft() if self._script else self.default or valid_merge
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Stall):
            self._stopping.wait()
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, body)
        reply = self.server.model.reply_to(request)
        if isinstance(reply, Say):
            self._send(200, {}, _completion(reply, request))
        elif isinstance(reply, Status):
            error = {"type": reply.kind, "code": reply.kind, "message": reply.message}
            body = {"type": "error", "error": error} if reply.body is None else reply.body
            self._send(reply.code, reply.headers, body)

    def _send(self, status, headers, body):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def _completion(reply, request):
    text = reply.content if isinstance(reply.content, str | None) else json.dumps(reply.content)
    read = reply.input_tokens
    if read is None:
        read = len(request.prompt.encode()) // 2 | 1  # odd, so never the size of a full context
    finish_reason, stop_reason = STOPS.get(reply.stop, (reply.stop, reply.stop))
    if request.is_anthropic:
        return {
            "id": "msg_scripted",
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": [] if text is None else [{"type": "text", "text": text}],
            "stop_reason": stop_reason,
            "usage": {"input_tokens": read, "output_tokens": reply.output_tokens},
        }
    message = {"content": None, "refusal": text} if reply.stop == "refusal" else {"content": text}
    return {
        "id": "chatcmpl-scripted",
        "object": "chat.completion",
        "created": 0,
        "model": request.body["model"],
        "choices": [
            {
                "index": 0,
                "finish_reason": finish_reason,
                "message": {"role": "assistant", **message},
            }
        ],
        "usage": {"prompt_tokens": read, "completion_tokens": reply.output_tokens},
    }
