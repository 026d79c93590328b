"""Posting JSON to a model server, with time-outs and retries, and without leaking its key."""

import base64
import json
import random
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx

from tashif.errors import EngineError, InputError
from tashif.ocr.engines.base import EngineUnusableError, TransportError
from tashif.ocr.engines.secrets import Secrets, secrets_in

KEY_VARIABLE = "OPENAI_API_KEY"
FIRST_PAUSE = 0.5  # seconds; doubles with each retry
_LONGEST_PAUSE = 30.0
_LONGEST_RETRY_AFTER = 600.0
_MAX_REPLY = 64 << 20
_WORTH_RETRYING = frozenset({408, 409, 425, 429})
_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})

T = TypeVar("T")


class BadRequestError(EngineError):
    """The server will not take this request, however often it is sent."""


class _TryAgainError(Exception):
    def __init__(self, reason: str, *, wait: float = 0, unreachable: bool = False) -> None:
        super().__init__(reason)
        self.wait = wait
        self.unreachable = unreachable


class JsonEndpoint:
    """Safe to use from several threads."""

    def __init__(
        self,
        base: str,
        path: str,
        *,
        key: str,
        secrets: Iterable[str],
        timeout: float,
        retries: int,
    ) -> None:
        """`secrets` are those that a request's body holds."""
        url = _parse_base(base)
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Set it again.")
        root = url.path.rstrip("/").removesuffix(f"/{path}")
        self._url = url.copy_with(path=f"{root}/{path}")
        self.public_base = f"{url.scheme}://{url.netloc.decode()}{root}"
        self.secrets = Secrets([key, *secrets, *_secrets_of(url)])
        self._timeout = timeout
        self._retries = retries
        self._has_answered = False
        self._closed = threading.Event()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            # A connection for each request, which `_hanging_up` can then end.
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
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
        content = bytearray()
        try:
            with (
                _hanging_up(self._timeout) as extensions,
                self._client.stream(
                    "POST", self._url, json=body, extensions=extensions
                ) as response,
            ):
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > _MAX_REPLY:
                        raise EngineError(f"The reply is over {_MAX_REPLY >> 20} MB.")
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise _TryAgainError(self.secrets.hide(str(error)), unreachable=True) from None
        except httpx.TimeoutException:
            raise _TryAgainError(f"No reply within {self._timeout:g} s") from None
        except httpx.HTTPError as error:
            raise _TryAgainError(self.secrets.hide(f"The connection broke: {error}")) from None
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
        return BadRequestError(said)

    def _server_message(self, content: bytes) -> str:
        message: Any = content[:100_000].decode(errors="replace")
        try:
            message = json.loads(message)
            for key in ("error", "detail", "message"):
                message = message.get(key, message) if isinstance(message, dict) else message
        except (ValueError, RecursionError):
            pass
        shown = "".join(
            c if c.isprintable() else " " for c in self.secrets.hide(str(message))[:500]
        )
        return " ".join(shown.split()) or "(empty)"


@contextmanager
def _hanging_up(seconds: float) -> Iterator[dict[str, Any]]:
    """httpx extensions that end a request's connection when its time is up.

    httpx itself limits only the wait for each byte, so a server that drips would never time out.
    """
    connections: list[socket.socket] = []
    late = threading.Event()

    def hang_up() -> None:
        late.set()
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A copy, because TLS takes the original over.
            connections.append(details["return_value"].get_extra_info("socket").dup())
            if late.is_set():
                hang_up()

    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield {"trace": trace}
    except httpx.HTTPError as error:
        if not late.is_set() or isinstance(error, httpx.ConnectTimeout):
            raise
    finally:
        timer.cancel()
        for connection in connections:
            connection.close()
    if late.is_set():
        raise httpx.ReadTimeout("The time is up.")


def _secrets_of(url: httpx.URL) -> list[str]:
    secrets = [url.password or url.username, url.query.decode(), *secrets_in(dict(url.params))]
    if url.userinfo:
        secrets.append(base64.b64encode(f"{url.username}:{url.password}".encode()).decode())
    return secrets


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
