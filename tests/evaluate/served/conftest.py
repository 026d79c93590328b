"""An OpenAI-style server on loopback, and `tashif eval` against it."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tashif.ocr.engines import transport


class Server(ThreadingHTTPServer):
    """Answers with the steps of `script`, and then with `otherwise`.

    A step is a message with its `finish_reason`; a status, a text and headers; bytes; None; or a
    function that gives one of those.
    """

    key = "sk-test-0123456789"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.lock, self.ended = threading.Lock(), threading.Event()
        self.requests, self.script, self.otherwise = [], [], {"content": "text"}

    def sent(self):
        """The last request's fields, its prompt, and the kinds of its parts in their order."""
        body = dict(self.requests[-1][2])
        parts = body.pop("messages")[0]["content"]
        (prompt,) = [part["text"] for part in parts if part["type"] == "text"]
        return body, prompt, [part["type"] for part in parts]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append((self.path, self.headers, body))
            step = server.script.pop(0) if server.script else server.otherwise
        if callable(step):
            step = step()
        if isinstance(step, dict):
            message = dict(step)
            choice = {"finish_reason": message.pop("finish_reason", "stop"), "message": message}
            step = 200, json.dumps({"choices": [choice]})
        if isinstance(step, bytes):  # the start of a reply that then drips for ever
            with suppress(OSError):
                self.wfile.write(step)
                while not server.ended.wait(0.05):
                    self.wfile.write(b"a")
        elif step is not None:  # None drops the connection
            status, text, *headers = step
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_PAUSE", 0.001)
    monkeypatch.setenv("OPENAI_API_KEY", Server.key)
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def ask(server, tashif, make_set):
    sets = {}

    def run(*options, pages=2, root=None):
        root = root or sets.get(pages) or sets.setdefault(pages, make_set(["text"] * pages))
        engine = ["--engine", "openai", "--base-url", server.url, "--model", "m"]
        done = tashif("eval", root, *engine, "--concurrency", 1, "--json", "-", *options)
        done.root, done.result = root, json.loads(done.out or "null")
        return done

    return run
