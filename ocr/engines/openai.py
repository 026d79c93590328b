"""Any server that speaks OpenAI's chat completions: vLLM, Ollama, llama.cpp, hosted models."""

import base64
import os
from collections.abc import Mapping, Sequence
from typing import Any

from tashif.errors import EngineError, InputError
from tashif.ocr.engines.base import Engine, Reply
from tashif.ocr.engines.options import seconds, whole_number
from tashif.ocr.engines.pictures import in_format
from tashif.ocr.engines.transport import KEY_VARIABLE, JsonEndpoint

DEFAULT_PROMPT = "<image>document parsing."


class OpenAIEngine(Engine):
    def __init__(
        self,
        base_url: str = "",
        model: str = "",
        prompt: str = DEFAULT_PROMPT,
        max_tokens: int = 8192,
        temperature: float = 0.0,
        extra_body: Mapping[str, Any] | None = None,
        concurrency: int = 4,
        timeout: float = 600,
        retries: int = 3,
    ) -> None:
        """A field of `extra_body` replaces ours, and a null one removes it."""
        if not base_url or not model:
            raise InputError(
                "The openai engine needs --base-url (such as http://localhost:8000/v1) and --model."
            )
        if not isinstance(extra_body, Mapping | None):
            raise InputError("--extra-body must be a JSON object.")
        if fixed := sorted({"messages", "stream"}.intersection(extra_body or ())):
            raise InputError(f"--extra-body cannot set {fixed[0]!r}.")
        self.concurrency = whole_number("concurrency", concurrency, 1, 1024)
        self._prompt = prompt
        fields = {
            "model": model,
            "max_tokens": whole_number("max_tokens", max_tokens, 1),
            "temperature": temperature,
            **(extra_body or {}),
        }
        self._fields = {name: value for name, value in fields.items() if value is not None}
        self._endpoint = JsonEndpoint(
            base_url,
            "chat/completions",
            key=os.environ.get(KEY_VARIABLE, "").strip(),
            timeout=seconds("timeout", timeout),
            retries=whole_number("retries", retries, 0, 100),
        )

    def settings(self) -> dict[str, Any]:
        return {**self._fields, "base_url": self._endpoint.public_base, "prompt": self._prompt}

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        return self.read_pages([image], languages)

    def read_pages(self, images: Sequence[bytes], languages: Sequence[str]) -> Reply:
        # DeepSeek-OCR needs the image before the text.
        return self._ask([*map(_image_part, images), {"type": "text", "text": self._prompt}])

    def read_transcript(self, text: str) -> Reply:
        return self._ask(f"{self._prompt}\n\n{text}")

    def close(self) -> None:
        self._endpoint.close()

    def _ask(self, content: object) -> Reply:
        body = {**self._fields, "messages": [{"role": "user", "content": content}], "stream": False}
        text, finish = self._endpoint.post(body, _first_choice)
        if text is None and finish != "length":
            raise EngineError(f"The server's reply has no content (finish_reason {finish!r}).")
        return Reply(text or "", cut=finish == "length")


def _image_part(image: bytes) -> dict[str, Any]:
    content, kind = in_format(image, ("png", "jpeg"))
    url = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _first_choice(reply: Any) -> tuple[str | None, object]:
    choice = reply["choices"][0]
    content = choice["message"].get("content")
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    if not isinstance(content, str | None):
        raise TypeError("the content is not text")
    return content, choice.get("finish_reason")
