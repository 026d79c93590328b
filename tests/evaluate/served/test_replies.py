"""The `openai` engine's requests, and what it makes of each reply and fault."""

import base64
import json
import socket
import threading
import time

import pytest

from tashif.evaluate.run import evaluate


def test_the_request_follows_the_protocol(server, ask):
    run = ask("--extra-body", '{"skip_special_tokens": false, "vllm_xargs": {"ngram_size": 35}}')
    path, headers, body = server.requests[0]
    image, prompt = body.pop("messages")[0]["content"]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {server.key}")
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
    server.otherwise = {"content": json.dumps(order.answer)}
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
    server.script = [fault, {"content": "text"}, fault, fault]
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
        ({"content": None}, "engine", False, "no content"),
        ((400, '{"error": {"message": "context is 4096"}}'), "engine", False, "context is 4096"),
        ({"content": "te", "finish_reason": "length"}, None, True, ""),
        ({"content": None, "finish_reason": "length"}, None, True, ""),
        ({"content": ""}, None, False, ""),
        ({"content": "half a pair \ud83d"}, None, False, ""),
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
        ((401, "bad key {key}"), 1, "OPENAI_API_KEY"),
        ((404, "no such model"), 1, "--model"),
        ((400, "max_tokens is too large"), 5, "max_tokens is too large"),
        ((503, "down"), 5, "in a row"),
    ],
)
def test_a_hopeless_run_stops_early(server, ask, reply, requests, words):
    server.otherwise = reply[0], reply[1].format(key=server.key)
    run = ask("--retries", 0, pages=9)
    assert (run.code, len(server.requests), words in run.err) == (2, requests, True)
    assert server.key not in run.err


def test_a_dead_server_is_named(server, ask):
    with socket.socket() as reserved:  # bound by us and not listening
        reserved.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        run = ask()
    assert (run.code, f"No server answers at {server.url}" in run.err) == (2, True)


def test_requests_run_three_at_once_and_no_more(server, ask):
    together, at_once, most = threading.Barrier(3), [], []

    def answer():
        at_once.append(1)
        together.wait(20)
        most.append(len(at_once))
        together.wait(20)
        at_once.pop()
        return {"content": "text"}

    server.otherwise = answer
    assert ask("--concurrency", 3, pages=9).result["overall"]["failures"] == 0
    assert max(most) == 3


def test_resuming_with_more_patience_asks_only_for_what_was_lost(server, ask):
    server.script = [{"content": "text"}, (500, "oops")]
    assert ask("--retries", 0).result["overall"]["transport_failures"] == 1
    run = ask("--retries", 5, "--timeout", 900, "--resume")
    assert (run.result["overall"]["cer"], len(server.requests)) == (0, 3)


@pytest.mark.parametrize("change", [["--prompt", "Read."], ["--max-tokens", 9], ["--model", "n"]])
def test_other_settings_inherit_nothing(server, ask, change):
    ask("--save-predictions", "saved")
    server.otherwise = {"content": "tent"}
    run = ask("--save-predictions", "saved", "--resume", *change)
    assert run.result["overall"]["cer"] == 0.25


@pytest.mark.parametrize(
    "reply",
    [
        {"content": "text", "finish_reason": "content_filter"},
        {"content": "text", "finish_reason": "abort"},
        {"content": "text", "finish_reason": "error"},
        {"content": None, "refusal": "text"},
        {"content": "", "refusal": "text"},
        {"content": [{"type": "refusal", "refusal": "text"}]},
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


def test_the_user_is_told_where_another_models_replies_are_kept(server, ask):
    ask("--save-predictions", "saved")
    assert "earlier-1" in ask("--save-predictions", "saved", "--resume", "--model", "n").err
    ask("--save-predictions", "saved", "--resume")
    assert len(server.requests) == 4
