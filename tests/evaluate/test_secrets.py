"""Secrets are hidden wherever they stand in an engine's settings, and nothing else is."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.ocr.engines.secrets import without_secrets

KEY = "Zq81-x7Lm0"
NAMES = st.sampled_from(["max_tokens", "stop_token_ids", "author", "top_k", "prompt"])
PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("abc 012<>", max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)
HOLDERS = st.sampled_from(
    [
        {"apiKey": KEY},
        {"x-api-key": [KEY]},
        {"auth": {"user": KEY}},
        ["--password", KEY],
        f"ACCESS_TOKEN={KEY}",
        f"http://localhost/read?page=1&key={KEY}",
        f"Bearer {KEY}",
    ]
)


@given(PLAIN, HOLDERS, st.lists(NAMES, max_size=3))
@settings(max_examples=60, derandomize=True, deadline=None)
def test_a_secret_is_hidden_at_any_depth_and_the_rest_is_kept(plain, holder, path):
    for name in path:
        holder = {name: [holder]}
    cleaned = without_secrets({"plain": plain, "holder": holder, "echo": f"with {KEY}"})
    assert cleaned["plain"] == plain
    assert json.dumps(cleaned["holder"]) == json.dumps(holder).replace(KEY, "[hidden]")
    assert cleaned["echo"] == "with [hidden]"
