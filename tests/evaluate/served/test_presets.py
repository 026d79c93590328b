"""What each preset sends, and the advice that names one."""

import base64
import io
import json

import pytest
from PIL import Image

from tashif.ocr.engines import EngineSpec, open_engine
from tashif.ocr.engines.presets import presets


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
    body, prompt, parts = server.sent()
    assert (prompt[: len(start)], parts[0]) == (start, first)
    assert {name: body.get(name) for name in fields} == fields
    assert (settings["prompt"], settings["preset"] in presets()) == (prompt, True)


def test_flags_override_a_preset(server, ask):
    flags = ["--prompt", "Read.", "--max-tokens", 9, "--temperature", 0.5]
    ask("--preset", "unlimited-ocr", *flags, "--extra-body", '{"vllm_xargs": null}')
    ours = {"model": "m", "temperature": 0.5, "stream": False}
    assert server.sent()[:2] == ({**ours, "max_tokens": 9, "skip_special_tokens": False}, "Read.")
    ask("--preset", "reasoning", *flags)
    assert server.sent()[0] == {**ours, "max_completion_tokens": 9}


def test_a_preset_needs_no_engine_and_no_model(server, tashif, make_set):
    root, options = make_set(["text"]), ["--preset", "paddleocr-vl", "--base-url", server.url]
    assert tashif("eval", root, *options).code == 0
    assert server.sent()[0]["model"] == "PaddlePaddle/PaddleOCR-VL"
    tashif("eval", root, "--preset", "deepseek-ai/DeepSeek-OCR-2", "--base-url", server.url)
    assert server.sent()[0]["model"] == "deepseek-ai/DeepSeek-OCR-2"
    for command in (["build", "out"], ["eval", root]):
        run = tashif(*command, "--preset", "no-such")
        assert (run.code, "Choose unlimited-ocr" in run.err) == (2, True)
    assert "--engine" not in tashif("shrink", root, "p0", *options).err
    assert "--engine" in tashif("shrink", root, "p0").err


def test_the_extraction_prompt_wins_over_a_presets(server, ask, make_set, order):
    root = make_set([order.text], annotations=[order.annotation])
    ask("--task", "extract", "--preset", "reasoning", root=root)
    body, prompt, _ = server.sent()
    assert ('"quantity"' in prompt, "max_completion_tokens" in body) == (True, True)


def test_several_pages_are_several_parts_with_the_cards_own_settings(server):
    spec = EngineSpec("openai", {"base_url": server.url, "preset": "unlimited-ocr"})
    with open_engine(spec) as engine:
        engine.read_pages([blank(), blank()], ())
    body, prompt, parts = server.sent()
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


def test_empty_replies_get_advice(server, ask):
    server.script = [{"content": ""}]
    assert "Every reply is empty" not in ask().err
    server.otherwise = {"content": " "}
    assert "give --preset" in " ".join(ask().err.split())
    assert "unlimited-ocr-sglang" in ask("--preset", "unlimited-ocr").err


def test_a_reasoning_models_refusal_of_our_limit_names_its_preset(server, ask):
    server.otherwise = 400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    assert "Try --preset reasoning." in ask().err
