"""The `openai` engine against a server on loopback."""

import base64
import io
import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from tashif.evaluate.run import evaluate
from tashif.ocr.engines import EngineSpec, open_engine, transport
from tashif.ocr.engines.presets import presets

KEY = "sk-test-0123456789"


def completion(content, finish="stop", **more):
    message = {"content": content, **more}
    return 200, json.dumps({"choices": [{"message": message, "finish_reason": finish}]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            server.requests.append((self.path, self.headers, body))
            step = server.script.pop(0) if server.script else server.otherwise
        if callable(step):
            step = step()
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
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.lock, server.ended = threading.Lock(), threading.Event()
        server.requests, server.script, server.otherwise = [], [], completion("text")
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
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


def test_the_request_follows_the_protocol(server, ask):
    run = ask("--extra-body", '{"skip_special_tokens": false, "vllm_xargs": {"ngram_size": 35}}')
    path, headers, body = server.requests[0]
    image, prompt = body.pop("messages")[0]["content"]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert prompt == {"type": "text", "text": "<image>document parsing."}
    sent = base64.b64decode(image["image_url"]["url"].removeprefix("data:image/png;base64,"))
    assert sent == (run.root / "images/p0.png").read_bytes()
    assert body == {
        "model": "m",
        "max_tokens": 8192,
        "temperature": 0,
        "stream": False,
        "skip_special_tokens": False,
        "vllm_xargs": {"ngram_size": 35},
    }
    assert run.result["overall"]["cer"] == 0


def test_extraction_asks_for_the_shape_and_gives_no_answer_away(server, ask, make_set, order):
    server.otherwise = completion(json.dumps(order.answer))
    run = ask("--task", "extract", root=make_set([order.text], annotations=[order.annotation]))
    prompt = server.requests[0][2]["messages"][0]["content"][1]["text"]
    assert '"quantity"' in prompt
    assert "46.50" not in prompt
    assert run.result["overall"]["document_accuracy"] == 1


PASSING_FAULTS = {
    "429": (429, "slow down"),
    "500": (500, "oops"),
    "bad JSON": (200, "<html>"),
    "no choices": (200, '{"choices": []}'),
    "dropped": None,
    "hang": "hang",
    "dripping headers": b"HTTP/1.0 200 OK\r\nX-Wait: ",
    "dripping body": b"HTTP/1.0 200 OK\r\n\r\n",
}


@pytest.mark.parametrize("fault", PASSING_FAULTS.values(), ids=PASSING_FAULTS)
def test_a_fault_is_retried_and_then_costs_one_page(server, ask, fault):
    patience = ["--timeout", 1] if isinstance(fault, str | bytes) else []
    fault = (lambda: server.ended.wait() and None) if fault == "hang" else fault
    server.script = [fault, completion("text"), fault, fault]
    run = ask("--retries", 1, *patience, pages=3)
    assert (run.code, len(server.requests)) == (0, 5)
    samples = [(s["cer"], s.get("failure")) for s in run.result["samples"]]
    assert samples == [(0, None), (1, "transport"), (0, None)]


def test_retry_after_is_honoured(server, ask):
    arrivals = []

    def refuse():
        arrivals.append(time.monotonic())
        return 429, "{}", ("Retry-After", "0.3")

    server.script = [refuse, refuse]
    assert ask().result["overall"]["failures"] == 0
    assert arrivals[1] - arrivals[0] >= 0.3


@pytest.mark.parametrize(
    ("reply", "failure", "cut", "words"),
    [
        (completion(None), "engine", False, "no content"),
        ((400, '{"error": {"message": "context is 4096"}}'), "engine", False, "context is 4096"),
        (completion("te", "length"), None, True, ""),
        (completion(None, "length"), None, True, ""),
        (completion(""), None, False, ""),
        (completion("half a pair \ud83d"), None, False, ""),
    ],
)
def test_replies_that_are_not_asked_for_again(server, ask, reply, failure, cut, words):
    server.script = [reply]
    sample = ask().result["samples"][0]
    assert (sample.get("failure"), sample["cut"], len(server.requests)) == (failure, cut, 2)
    assert words in sample.get("error", "")


@pytest.mark.parametrize(
    ("reply", "requests", "words"),
    [
        ((401, f"bad key {KEY}"), 1, "OPENAI_API_KEY"),
        ((404, "no such model"), 1, "--model"),
        ((400, "max_tokens is too large"), 5, "max_tokens is too large"),
        ((503, "down"), 5, "in a row"),
    ],
)
def test_a_hopeless_run_stops_early(server, ask, reply, requests, words):
    server.otherwise = reply
    run = ask("--retries", 0, pages=9)
    assert (run.code, len(server.requests), words in run.err) == (2, requests, True)
    assert KEY not in run.err


def test_a_dead_server_is_named(server, ask):
    with socket.socket() as reserved:  # bound by us and not listening
        reserved.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        run = ask()
    assert (run.code, f"No server answers at {server.url}" in run.err) == (2, True)


def test_no_secret_reaches_a_file(server, ask, tmp_path):
    server.url = server.url.replace("//", "//user:hunter2@")
    server.script = [(400, f"you sent {KEY} and hunter2")]
    run = ask("--report", "report.html")
    written = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*")]
    assert len(written) == 3  # the report, the journal and one reply
    for text in (run.out, run.err, *written):
        assert KEY not in text
        assert "hunter2" not in text


def test_requests_run_three_at_once_and_no_more(server, ask):
    together, at_once, most = threading.Barrier(3), [], []

    def answer():
        at_once.append(1)
        together.wait(20)
        most.append(len(at_once))
        together.wait(20)
        at_once.pop()
        return completion("text")

    server.otherwise = answer
    assert ask("--concurrency", 3, pages=9).result["overall"]["failures"] == 0
    assert max(most) == 3


def test_resuming_with_more_patience_asks_only_for_what_was_lost(server, ask):
    server.script = [completion("text"), (500, "oops")]
    assert ask("--retries", 0).result["overall"]["transport_failures"] == 1
    run = ask("--retries", 5, "--timeout", 900, "--resume")
    assert (run.result["overall"]["cer"], len(server.requests)) == (0, 3)


@pytest.mark.parametrize("change", [["--prompt", "Read."], ["--max-tokens", 9], ["--model", "n"]])
def test_other_settings_inherit_nothing(server, ask, change):
    ask("--save-predictions", "saved")
    server.otherwise = completion("tent")
    run = ask("--save-predictions", "saved", "--resume", *change)
    assert run.result["overall"]["cer"] == 0.25


def sent(server):
    """The last request's fields, its prompt, and the kinds of its parts in their order."""
    body = dict(server.requests[-1][2])
    parts = body.pop("messages")[0]["content"]
    (prompt,) = [part["text"] for part in parts if part["type"] == "text"]
    return body, prompt, [part["type"] for part in parts]


def blank(width=30, height=20):
    file = io.BytesIO()
    Image.new("L", (width, height), 255).save(file, "png")
    return file.getvalue()


@pytest.mark.parametrize(
    ("preset", "start", "first", "fields"),
    [
        (
            "Unlimited-OCR",
            "<image>document parsing.",
            "text",
            {"skip_special_tokens": False, "vllm_xargs": {"ngram_size": 35, "window_size": 128}},
        ),
        ("unlimited-ocr-sglang", "document parsing.", "text", {"vllm_xargs": None}),
        ("deepseek-ai/DeepSeek-OCR", "<|grounding|>Convert", "image_url", {"max_tokens": 6144}),
        ("PaddleOCR-VL", "OCR:", "image_url", {"temperature": 0}),
        ("dots.ocr", "<|img|><|imgpad|><|endofimg|>Please output the layout", "image_url", {}),
        ("olmOCR", "Attached is one page", "text", {"max_tokens": 8000}),
        (
            "ibm-granite/granite-docling-258M",
            "Convert this page to docling.",
            "image_url",
            {"skip_special_tokens": False},
        ),
        ("chat", "Transcribe", "image_url", {"temperature": 0, "skip_special_tokens": None}),
        (
            "reasoning",
            "Transcribe",
            "image_url",
            {"max_completion_tokens": 32768, "max_tokens": None, "temperature": None},
        ),
    ],
)
def test_a_preset_sends_what_the_card_asks_for(server, ask, preset, start, first, fields):
    settings = ask("--preset", preset, pages=1).result["protocol"]["settings"]
    body, prompt, parts = sent(server)
    assert (prompt[: len(start)], parts[0]) == (start, first)
    assert {name: body.get(name) for name in fields} == fields
    assert (settings["prompt"], settings["preset"] in presets()) == (prompt, True)


def test_flags_override_a_preset(server, ask):
    flags = ["--prompt", "Read.", "--max-tokens", 9, "--temperature", 0.5]
    ask("--preset", "unlimited-ocr", *flags, "--extra-body", '{"vllm_xargs": null}')
    ours = {"model": "m", "temperature": 0.5, "stream": False}
    assert sent(server)[:2] == ({**ours, "max_tokens": 9, "skip_special_tokens": False}, "Read.")
    ask("--preset", "reasoning", *flags)
    assert sent(server)[0] == {**ours, "max_completion_tokens": 9}


def test_a_preset_needs_no_engine_and_no_model(server, tashif, make_set):
    root, options = make_set(["text"]), ["--preset", "paddleocr-vl", "--base-url", server.url]
    assert tashif("eval", root, *options).code == 0
    assert sent(server)[0]["model"] == "PaddlePaddle/PaddleOCR-VL"
    tashif("eval", root, "--preset", "deepseek-ai/DeepSeek-OCR-2", "--base-url", server.url)
    assert sent(server)[0]["model"] == "deepseek-ai/DeepSeek-OCR-2"
    for command in (["build", "out"], ["eval", root]):
        run = tashif(*command, "--preset", "no-such")
        assert (run.code, "Choose unlimited-ocr" in run.err) == (2, True)
    assert "--engine" not in tashif("shrink", root, "p0", *options).err
    assert "--engine" in tashif("shrink", root, "p0").err


def test_the_extraction_prompt_wins_over_a_presets(server, ask, make_set, order):
    root = make_set([order.text], annotations=[order.annotation])
    ask("--task", "extract", "--preset", "reasoning", root=root)
    body, prompt, _ = sent(server)
    assert ('"quantity"' in prompt, "max_completion_tokens" in body) == (True, True)


def test_several_pages_are_several_parts_with_the_cards_own_settings(server):
    spec = EngineSpec("openai", {"base_url": server.url, "preset": "unlimited-ocr"})
    with open_engine(spec) as engine:
        engine.read_pages([blank(), blank()], ())
    body, prompt, parts = sent(server)
    assert (prompt, parts) == ("<image>Multi page parsing.", ["text", "image_url", "image_url"])
    assert body["vllm_xargs"] == {"ngram_size": 35, "window_size": 1024}


def test_olmocr_gets_pages_of_the_size_that_it_was_trained_on(server):
    with open_engine(EngineSpec("openai", {"base_url": server.url, "preset": "olmocr"})) as engine:
        engine.read(blank(1000, 2576), ())
    url = server.requests[0][2]["messages"][0]["content"][1]["image_url"]["url"]
    assert Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).size == (500, 1288)


def test_a_presets_field_that_the_server_refuses_is_left_out_but_a_users_is_not(
    server, ask, caplog
):
    refusal = 422, json.dumps({"detail": "Unexpected fields: {'skip_special_tokens'}"})
    server.script = [refusal]
    assert ask("--preset", "granite-docling").result["overall"]["failures"] == 0
    assert ["skip_special_tokens" in body for *_, body in server.requests] == [True, False, False]
    assert "refuses skip_special_tokens" in caplog.text
    server.script = [refusal]
    run = ask("--preset", "granite-docling", "--extra-body", '{"skip_special_tokens": false}')
    assert run.result["overall"]["failures"] == 1


@pytest.mark.parametrize(
    "reply",
    [
        completion("text", "content_filter"),
        completion("text", "abort"),
        completion("text", "error"),
        completion(None, refusal="text"),
        completion("", refusal="text"),
        completion([{"type": "refusal", "refusal": "text"}]),
    ],
)
def test_an_unfinished_reply_is_kept_but_fails_and_is_asked_for_again(server, ask, reply, tmp_path):
    server.script, saved = [reply], tmp_path / "saved"
    run = ask("--save-predictions", saved)
    sample = run.result["samples"][0]
    assert (saved / "p0.txt").read_text() == "text"
    assert evaluate(run.root, predictions=saved).samples[0].cer == 1
    assert (sample["failure"], sample["cer"], "'text'" in sample["error"]) == ("engine", 1, True)
    run = ask("--save-predictions", saved, "--resume")
    assert (run.result["overall"]["cer"], len(server.requests)) == (0, 3)


def test_empty_replies_get_advice(server, ask):
    server.script = [completion("")]
    assert "Every reply is empty" not in ask().err
    server.otherwise = completion(" ")
    assert "give --preset" in " ".join(ask().err.split())
    assert "unlimited-ocr-sglang" in ask("--preset", "unlimited-ocr").err


def test_a_reasoning_models_refusal_of_our_limit_names_its_preset(server, ask):
    server.otherwise = 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    assert "Try --preset reasoning." in ask().err


def test_the_user_is_told_where_another_models_replies_are_kept(server, ask):
    ask("--save-predictions", "saved")
    assert "earlier-1" in ask("--save-predictions", "saved", "--resume", "--model", "n").err
    ask("--save-predictions", "saved", "--resume")
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "extra",
    [
        {"api_key": "Zq81/x+7Lm"},
        {"provider": {"credentials": ["Zq81/x+7Lm"]}},
        {"extra_headers": {"Authorization": "Bearer Zq81/x+7Lm"}},
        {"token": "Zq81/x+7Lm"},
    ],
    ids=str,
)
def test_a_key_in_the_body_or_in_a_reply_reaches_no_file(server, ask, tmp_path, extra):
    echo = f"you sent Zq81/x+7Lm, Zq81%2Fx%2B7Lm and {KEY}"
    server.script = [(400, echo), completion(echo), completion(None, echo, refusal=echo)]
    run = ask("--extra-body", json.dumps(extra), "--report", "report.html", pages=3)
    assert sent(server)[0].items() >= extra.items()
    written = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*")]
    assert any("you sent [hidden]" in text for text in written)
    for text in (run.out, run.err, *written):
        assert (KEY in text, "Zq81" in text) == (False, False)


def test_a_stand_in_for_a_key_is_not_cut_out_of_a_reading(server, ask, make_set, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "EMPTY")
    server.otherwise = completion("EMPTY CRATES 12")
    extra = {"eos_token": "</s>", "stop_token_ids": [2]}
    run = ask("--extra-body", json.dumps(extra), root=make_set(["EMPTY CRATES 12"]))
    assert run.result["overall"]["cer"] == 0
    assert run.result["protocol"]["settings"].items() >= extra.items()
