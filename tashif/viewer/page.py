"""The viewer's HTML file, and the parts in which its data is stored."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from tashif.viewer.html_templates import html_templates

Json = dict[str, Any]

# Opening a sample reads one part of details, so a part is small. Lists are read whole.
DETAILS_IN_PART = 50
ROWS_IN_LIST = 5000

SEARCH_ERROR_MEANING = (
    "That is the error of the reader that steered the search while the set was built. Unless "
    "--target named another, it is Tesseract, given each line cut out and straightened. "
    "A model that is scored gets the raw page, so its error can be far higher."
)

# A file opened from disk may not import modules, so they are joined, each after those it imports.
_SCRIPTS = "dom address data text pictures filters lists sample overview breakdown main"
_STYLES = "base lists scores sample"
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def viewer_page(
    generator: str, title: str, subtitle: str, head: Json, stored: Sequence[tuple[str, str]]
) -> bytes:
    """`head` is read as the page opens. `stored` holds what `stored_part` makes, and images."""
    scripts, styles = _joined("scripts", _SCRIPTS, "js"), _joined("styles", _STYLES, "css")
    beside = " 'self' file:" if "partsFolder" in head else ""
    policy = (
        f"default-src 'none'; base-uri 'none'; img-src data: 'self' file:; "
        f"style-src {_source(styles)}; script-src {_source(scripts)}{beside}"
    )
    common = {"detailsInPart": DETAILS_IN_PART, "searchErrorMeaning": SEARCH_ERROR_MEANING}
    page = html_templates(__package__).get_template("page.html")
    return page.render(
        generator=generator,
        title=title,
        subtitle=subtitle,
        policy=policy,
        styles=Markup(styles),
        scripts=Markup(scripts),
        head=Markup(_json(head | common).replace("<", "\\u003c")),
        stored=stored,
    ).encode(errors="replace")


def stored_part(name: str, content: object) -> tuple[str, str]:
    """A part inside the page, packed."""
    packed = gzip.compress(_json(content).encode(errors="replace"), compresslevel=6, mtime=0)
    return f"part-{name}", base64.b64encode(packed).decode()


def part_file(name: str, content: object) -> bytes:
    """A part in a file beside the page. It is not packed, since zlib's bytes vary by version."""
    return f"receivePart({_json(name)}, {_json(_json(content))});\n".encode(errors="replace")


def present(pairs: Mapping[str, object]) -> Json:
    """Without the keys that say nothing, and with shares rounded."""
    return {
        key: round(value, 6) if isinstance(value, float) else value
        for key, value in pairs.items()
        if value is not None and value is not False and value not in ((), [])
    }


def _json(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":"))


@cache
def _joined(folder: str, names: str, suffix: str) -> str:
    paths = (files(__package__) / folder / f"{name}.{suffix}" for name in names.split())
    return "\n".join(_MODULE_SYNTAX.sub("", path.read_text(encoding="utf-8")) for path in paths)


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
