"""Any server that speaks OpenAI's chat completions: vLLM, Ollama, llama.cpp, hosted models."""

import base64
import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

from tashif.errors import EngineError, InputError
from tashif.ocr.engines.base import Engine, Reply, UnfinishedReplyError
from tashif.ocr.engines.options import seconds, whole_number
from tashif.ocr.engines.pictures import at_most, in_format
from tashif.ocr.engines.presets import Preset, find_preset
from tashif.ocr.engines.secrets import secrets_in, without_secrets
from tashif.ocr.engines.transport import KEY_VARIABLE, BadRequestError, JsonEndpoint

# Servers have their own words for why a reply ended. Any other word stands for a whole reply.
_CUT = re.compile(r"length|max_tokens|repetition", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"filter|refus|safety|recitation|block|prohibited|sensitive|guardrail"
    r"|abort|cancel|error|timeout|insufficient|_call",
    re.IGNORECASE,
)
_QUOTED_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class _Choice:
    content: str | None
    refusal: str
    finish_reason: str


class OpenAIEngine(Engine):
    def __init__(
        self,
        base_url: str = "",
        model: str = "",
        prompt: str | None = None,
        max_tokens: int | None = None,
        temperature: float | EllipsisType | None = ...,
        extra_body: Mapping[str, Any] | None = None,
        concurrency: int = 4,
        timeout: float = 600,
        retries: int = 3,
        preset: str | None = None,
    ) -> None:
        """An option that is left out is the preset's.

        A field of `extra_body` replaces ours, and a null one removes it.
        """
        self._preset = card = Preset() if preset is None else find_preset(preset)
        model = model or (preset if preset and "/" in preset else card.model)
        if not base_url or not model:
            raise InputError(
                "The openai engine needs --base-url (such as http://localhost:8000/v1) and --model."
            )
        if not isinstance(extra_body, Mapping | None):
            raise InputError("--extra-body must be a JSON object.")
        extra_body = extra_body or {}
        if fixed := sorted({"messages", "stream"}.intersection(extra_body)):
            raise InputError(f"--extra-body cannot set {fixed[0]!r}.")
        if isinstance(temperature, EllipsisType):
            temperature = 0.0 if card.sends_temperature else None
        self.concurrency = whole_number("concurrency", concurrency, 1, 1024)
        limit = card.max_tokens if max_tokens is None else whole_number("max_tokens", max_tokens, 1)
        ours = {"model": model, card.limit_field: limit, "temperature": temperature}
        self._prompt = card.prompt if prompt is None else prompt
        self._fields = _without_nulls({**ours, **card.extra_body, **extra_body})
        self._pages_prompt = (card.pages_prompt or card.prompt) if prompt is None else prompt
        self._pages_fields = _without_nulls({**self._fields, **card.pages_body, **extra_body})
        self._optional = card.if_refused.keys() - extra_body.keys()
        self._refused: set[str] = set()
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._endpoint = JsonEndpoint(
            base_url,
            "chat/completions",
            key=self._key,
            secrets=secrets_in(extra_body),
            timeout=seconds("timeout", timeout),
            retries=whole_number("retries", retries, 0, 100),
        )

    def settings(self) -> dict[str, Any]:
        named = {"preset": self._preset.name} if self._preset.name else {}
        asked = {"base_url": self._endpoint.public_base, "prompt": self._prompt, **named}
        return without_secrets(self._fields | asked, [self._key])

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        return self.read_pages([image], languages)

    def read_pages(self, images: Sequence[bytes], languages: Sequence[str]) -> Reply:
        several = len(images) > 1
        text = [{"type": "text", "text": self._pages_prompt if several else self._prompt}]
        pages = [_image_part(at_most(image, self._preset.longest_side)) for image in images]
        content = text + pages if self._preset.prompt_first else pages + text
        return self._ask(content, self._pages_fields if several else self._fields)

    def read_transcript(self, text: str) -> Reply:
        return self._ask(f"{self._prompt}\n\n{text}", self._fields)

    def close(self) -> None:
        self._endpoint.close()

    def _ask(self, content: object, fields: Mapping[str, Any]) -> Reply:
        choice = self._post(content, fields)
        secrets = self._endpoint.secrets
        text = secrets.hide_in_reply("\n".join(filter(None, (choice.content, choice.refusal))))
        reason = f"finish_reason {secrets.hide(choice.finish_reason)[:_QUOTED_CHARACTERS]!r}"
        if choice.refusal or _UNFINISHED.search(choice.finish_reason):
            fault = "The model refused" if choice.refusal else f"The reply was stopped ({reason})"
            quoted = f": {text[:_QUOTED_CHARACTERS]!r}" if text else "."
            raise UnfinishedReplyError(fault + quoted, text)
        cut = bool(_CUT.search(choice.finish_reason))
        if choice.content is None and not cut:
            raise EngineError(f"The server's reply has no content ({reason}).")
        return Reply(text, cut)

    def _post(self, content: object, fields: Mapping[str, Any]) -> _Choice:
        sent = {name: value for name, value in fields.items() if name not in self._refused}
        body = {**sent, "messages": [{"role": "user", "content": content}], "stream": False}
        try:
            return self._endpoint.post(body, _first_choice)
        except BadRequestError as error:
            refused = {name for name in self._optional & sent.keys() if name in str(error)}
            if not refused:
                if "max_tokens" in sent and "use 'max_completion_tokens'" in str(error).lower():
                    raise EngineError(f"{error} Try --preset reasoning.") from None
                raise
        for name in refused - self._refused:
            self._refused.add(name)
            logging.getLogger(__name__).warning(
                "The server refuses %s, so it is left out. %s", name, self._preset.if_refused[name]
            )
        return self._post(content, fields)


def _without_nulls(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _image_part(image: bytes) -> dict[str, Any]:
    content, kind = in_format(image, ("png", "jpeg"))
    url = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _first_choice(reply: Any) -> _Choice:
    choice = reply["choices"][0]
    finish_reason = str(choice.get("finish_reason"))
    # A filter may take the whole message away.
    is_stopped = _UNFINISHED.search(finish_reason)
    message = (choice.get("message") or {}) if is_stopped else choice["message"]
    content, refusal = message.get("content"), message.get("refusal") or ""
    if isinstance(content, list):
        refusal += "".join(part["refusal"] for part in content if part.get("type") == "refusal")
        content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    if not isinstance(content, str | None) or not isinstance(refusal, str):
        raise TypeError("the content is not text")
    return _Choice(content, refusal, finish_reason)
