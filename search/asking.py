"""Asks a target engine about pages, several at once, and never twice about the same image."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tashif.ocr.engines import Engine


class Asker:
    """Replies are kept in `folder` as they arrive, so that a run that was stopped pays for none."""

    def __init__(self, engine: Engine, languages: Sequence[str], folder: Path | None) -> None:
        self._engine = engine
        self._languages = languages
        self._folder = folder
        self._replies: dict[str, Future[str]] = {}
        self._threads = ThreadPoolExecutor(engine.concurrency) if engine.concurrency > 1 else None

    def ask(self, image: bytes) -> Future[str]:
        key = hashlib.sha256(image).hexdigest()
        if key in self._replies:
            return self._replies[key]
        if self._threads:
            reply = self._threads.submit(self._read, image, key)
        else:  # an engine that is not made for threads stays on this one
            reply = Future()
            try:
                reply.set_result(self._read(image, key))
            except Exception as error:
                reply.set_exception(error)
        self._replies[key] = reply
        return reply

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(wait=False, cancel_futures=True)

    def _read(self, image: bytes, key: str) -> str:
        path = self._folder and self._folder / key
        if path and path.is_file():
            return path.read_bytes().decode()
        text = self._engine.read(image, self._languages).text.encode(errors="replace")
        if path:
            with suppress(OSError):  # on a cluster's worker there may be no such place
                path.parent.mkdir(parents=True, exist_ok=True)
                path.with_suffix(".part").write_bytes(text)
                path.with_suffix(".part").replace(path)
        return text.decode()
