"""No key reaches a file or the terminal, whatever the server echoes."""

import json

import pytest


def test_no_secret_reaches_a_file(server, ask, tmp_path):
    server.url = server.url.replace("//", "//user:hunter2@")
    server.script = [(400, f"you sent {server.key} and hunter2")]
    run = ask("--report", "report.html")
    written = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*")]
    assert len(written) == 3  # the report, the journal and one reply
    for text in (run.out, run.err, *written):
        assert server.key not in text
        assert "hunter2" not in text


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
    echo = f"you sent Zq81/x+7Lm, Zq81%2Fx%2B7Lm and {server.key}"
    server.script = [
        (400, echo),
        {"content": echo},
        {"content": None, "finish_reason": echo, "refusal": echo},
    ]
    run = ask("--extra-body", json.dumps(extra), "--report", "report.html", pages=3)
    assert server.sent()[0].items() >= extra.items()
    written = [path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.*")]
    assert any("you sent [hidden]" in text for text in written)
    for text in (run.out, run.err, *written):
        assert (server.key in text, "Zq81" in text) == (False, False)


def test_a_stand_in_for_a_key_is_not_cut_out_of_a_reading(server, ask, make_set, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "EMPTY")
    server.otherwise = {"content": "EMPTY CRATES 12"}
    extra = {"eos_token": "</s>", "stop_token_ids": [2]}
    run = ask("--extra-body", json.dumps(extra), root=make_set(["EMPTY CRATES 12"]))
    assert run.result["overall"]["cer"] == 0
    assert run.result["protocol"]["settings"].items() >= extra.items()
