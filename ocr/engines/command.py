"""Any program as an engine: it gets a page, and prints what it read."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from tashif.errors import EngineError, InputError, MissingDependencyError
from tashif.ocr.engines.base import Engine, EngineUnusableError, Reply
from tashif.ocr.engines.options import seconds
from tashif.ocr.engines.pictures import in_format, scratch_file
from tashif.ocr.engines.secrets import Secrets, secrets_in

_MAX_OUTPUT = 16 << 20
_LAST_WORDS = 400  # characters of a failed command's complaints
_SHELL_WORDS = frozenset({"|", "||", "&&", ";", ">", ">>", "<", "2>", "2>&1", "2>/dev/null"})


class CommandEngine(Engine):
    """`{image}` or `{text}` in an argument becomes the input's path, `{languages}` ara+eng.

    The input also arrives on standard input. No shell is involved.
    """

    def __init__(self, command: str | Sequence[str] = "", timeout: float = 300) -> None:
        try:
            self._template = shlex.split(command) if isinstance(command, str) else list(command)
        except ValueError as error:
            raise InputError(f"--command cannot be split into arguments: {error}.") from error
        if not self._template:
            raise InputError("The command engine needs --command, such as 'my-ocr {image}'.")
        if stray := sorted(_SHELL_WORDS.intersection(self._template)):
            raise InputError(
                f"--command runs without a shell, so {stray[0]!r} would not work. "
                "Put the pipeline in a script and name that."
            )
        if shutil.which(self._template[0]) is None:
            raise MissingDependencyError(
                f"--command: {self._template[0]!r} is not on the PATH, or is not executable."
            )
        self._timeout = seconds("timeout", timeout)
        self._secrets = Secrets(secrets_in(self._template))

    def settings(self) -> dict[str, Any]:
        return {"command": self._template}

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        return self._run(*in_format(image, ("png", "jpeg", "tiff", "webp", "bmp")), languages)

    def read_transcript(self, text: str) -> Reply:
        return self._run(text.encode(), "txt", ())

    def _run(self, content: bytes, suffix: str, languages: Sequence[str]) -> Reply:
        with (
            scratch_file(content, suffix) as path,
            path.open("rb") as page,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as complaints,
        ):
            arguments = [
                argument.replace("{languages}", "+".join(languages) or "eng")
                .replace("{image}", str(path))
                .replace("{text}", str(path))
                for argument in self._template
            ]
            status = self._wait_for(arguments, stdin=page, stdout=output, stderr=complaints)
            if status:
                complaints.seek(max(0, complaints.seek(0, os.SEEK_END) - _MAX_OUTPUT))
                said = self._secrets.hide(complaints.read().decode(errors="replace"))
                last_words = " ".join(said[-_LAST_WORDS:].split())
                raise EngineError(
                    f"{arguments[0]} ended with status {status}. {last_words}".strip()
                )
            output.seek(0)
            printed = output.read(_MAX_OUTPUT + 1)
        text = printed[:_MAX_OUTPUT].decode("utf-8-sig", errors="replace")
        return Reply(self._secrets.hide_in_reply(text), cut=len(printed) > _MAX_OUTPUT)

    def _wait_for(self, arguments: list[str], **streams: Any) -> int:
        environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
        with _guard() as watch:
            try:
                process = subprocess.Popen(
                    arguments, env=environment, start_new_session=True, **streams
                )
            except OSError as error:
                raise EngineUnusableError(f"{arguments[0]} cannot be started: {error}") from error
            try:
                watch(process.pid)
                return process.wait(self._timeout)
            except subprocess.TimeoutExpired as error:
                raise EngineError(f"{arguments[0]} took more than {self._timeout:g} s.") from error
            finally:
                if process.poll() is None:
                    # A wrapper script's children must end with it. Windows has no process groups.
                    with suppress(AttributeError, OSError):
                        os.killpg(process.pid, signal.SIGKILL)
                    process.kill()
                    process.wait()


@contextmanager
def _guard() -> Iterator[Callable[[int], object]]:
    """A function that names a process group to be killed if we die inside the block.

    The guard waits on a pipe, which the kernel closes for us even after SIGKILL.
    """
    if sys.platform == "win32":
        yield lambda group: None
        return
    script = 'read -r group && { read -r _; kill -s KILL -- "-$group"; }'
    with subprocess.Popen(
        ["/bin/sh", "-c", script],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        assert guard.stdin
        pipe = guard.stdin.fileno()
        try:
            yield lambda group: os.write(pipe, b"%d\n" % group)
        finally:
            guard.kill()
