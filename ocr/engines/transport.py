"""Posting JSON to a model server, with time-outs and retries, and without leaking its key."""

import json
import random
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx

from tashif.errors import EngineError, InputError
from tashif.ocr.engines.base import EngineUnusableError, TransportError

KEY_VARIABLE = "OPENAI_API_KEY"
FIRST_PAUSE = 0.5  # seconds; doubles with each retry
_LONGEST_PAUSE = 30.0
_LONGEST_RETRY_AFTER = 600.0
_MAX_REPLY = 64 << 20
_WORTH_RETRYING = frozenset({408, 409, 425, 429})
_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})

T = TypeVar("T")


class _TryAgainError(Exception):
    def __init__(self, reason: str, *, wait: float = 0, unreachable: bool = False) -> None:
        super().__init__(reason)
        self.wait = wait
        self.unreachable = unreachable


class JsonEndpoint:
    """Safe to use from several threads."""

    def __init__(self, base: str, path: str, *, key: str, timeout: float, retries: int) -> None:
        url = _parse_base(base)
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Set it again.")
        root = url.path.rstrip("/").removesuffix(f"/{path}")
        self._url = url.copy_with(path=f"{root}/{path}")
        self.public_base = f"{url.scheme}://{url.netloc.decode()}{root}"
        self._secrets = [secret for secret in (key, url.password, url.query.decode()) if secret]
        self._timeout = timeout
        self._retries = retries
        self._has_answered = False
        self._closed = threading.Event()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            limits=httpx.Limits(max_connections=None),
            trust_env=url.host not in _LOOPBACK,  # a proxy cannot reach this machine's servers
        )

    def post(self, body: object, interpret: Callable[[Any], T]) -> T:
        """`interpret` picks the reply apart; one that it cannot is asked for again."""
        attempt = 0
        while True:
            try:
                return self._post_once(body, interpret)
            except _TryAgainError as failure:
                attempt += 1
                if attempt > self._retries or not self._pause(attempt, failure.wait):
                    raise self._final_error(failure, attempt) from None

    def close(self) -> None:
        self._closed.set()
        self._client.close()

    def _pause(self, attempt: int, asked: float) -> bool:
        if asked > _LONGEST_RETRY_AFTER:
            raise EngineUnusableError(
                f"{self.public_base} asks us to wait {asked:.0f} s. Run again later with --resume."
            )
        backoff = min(_LONGEST_PAUSE, FIRST_PAUSE * 2 ** (attempt - 1))
        return not self._closed.wait(max(asked, backoff * random.uniform(0.5, 1)))

    def _final_error(self, failure: _TryAgainError, attempts: int) -> Exception:
        if failure.unreachable and not self._has_answered:
            return EngineUnusableError(
                f"No server answers at {self.public_base} ({failure}). "
                "Start it, or check --base-url."
            )
        return TransportError(f"{failure} (attempts: {attempts})")

    def _post_once(self, body: object, interpret: Callable[[Any], T]) -> T:
        response, content = self._exchange(body)
        self._has_answered = True
        if not response.is_success:
            raise self._refusal(response, self._server_message(content))
        try:
            return interpret(json.loads(content))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise _TryAgainError(
                f"The reply is not a chat completion: {self._server_message(content)}"
            ) from None

    def _exchange(self, body: object) -> tuple[httpx.Response, bytes]:
        too_slow = f"No reply within {self._timeout:g} s"
        deadline = time.monotonic() + self._timeout  # httpx only limits the wait for each chunk
        content = bytearray()
        try:
            with self._client.stream("POST", self._url, json=body) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if time.monotonic() > deadline:
                        raise _TryAgainError(too_slow)
                    if len(content) > _MAX_REPLY:
                        raise EngineError(f"The reply is over {_MAX_REPLY >> 20} MB.")
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise _TryAgainError(self._redact(str(error)), unreachable=True) from None
        except httpx.TimeoutException:
            raise _TryAgainError(too_slow) from None
        except httpx.HTTPError as error:
            raise _TryAgainError(self._redact(f"The connection broke: {error}")) from None
        return response, bytes(content)

    def _refusal(self, response: httpx.Response, message: str) -> Exception:
        status = response.status_code
        said = f"HTTP {status} from {self.public_base}: {message}"
        if status in (401, 402, 403):
            return EngineUnusableError(f"{said}\nCheck the key in {KEY_VARIABLE}.")
        if status in (404, 405) or status < 400:
            return EngineUnusableError(f"{said}\nCheck --model, and --base-url (most end in /v1).")
        if status in _WORTH_RETRYING or status >= 500:
            return _TryAgainError(said, wait=_retry_after(response.headers.get("Retry-After", "")))
        return EngineError(said)

    def _server_message(self, content: bytes) -> str:
        message: Any = content[:100_000].decode(errors="replace")
        try:
            message = json.loads(message)
            for key in ("error", "detail", "message"):
                message = message.get(key, message) if isinstance(message, dict) else message
        except (ValueError, RecursionError):
            pass
        shown = "".join(c if c.isprintable() else " " for c in self._redact(str(message))[:500])
        return " ".join(shown.split()) or "(empty)"

    def _redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def _parse_base(base: str) -> httpx.URL:
    try:
        url = httpx.URL(base)
    except (httpx.InvalidURL, TypeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("--base-url must be an address such as http://localhost:8000/v1.")
    return url


def _retry_after(header: str) -> float:
    """Seconds to wait. The header holds either a number or a date."""
    try:
        return max(0.0, float(header))
    except ValueError:
        try:
            return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return 0
