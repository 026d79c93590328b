"""One file of a Hugging Face data set at a fixed commit, kept in the user's cache."""

import os
import re
from pathlib import Path

import httpx

from tashif.dataset.atomic import replacing
from tashif.errors import InputError
from tashif.workers.system import cache_folder

_MAX_BYTES = 1 << 30
_TIMEOUT_SECONDS = 60


def download(repository: str, revision: str, name: str) -> Path:
    """Honours HF_ENDPOINT, for mirrors, and XDG_CACHE_HOME."""
    if not re.fullmatch(r"[0-9a-f]{7,40}", revision):
        raise InputError(f"{revision!r} is not a commit SHA of {repository}; a branch can move.")
    path = cache_folder() / repository / revision / name
    if path.is_file():
        return path
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/datasets/{repository}/resolve/{revision}/{name}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            _fetch(url, partial)
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        raise InputError(
            f"Cannot download {url}: {error}. Check the revision, or use a local copy of the set."
        ) from error
    return path


def _fetch(url: str, path: Path) -> None:
    with (
        httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as reply,
        path.open("wb") as file,
    ):
        if not reply.is_success:
            raise OSError(f"HTTP {reply.status_code}")
        if "html" in reply.headers.get("content-type", ""):
            raise OSError("a web page came back, perhaps a proxy's")
        for chunk in reply.iter_bytes():
            file.write(chunk)
            if file.tell() > _MAX_BYTES:
                raise OSError("the file is over 1 GB")
