"""A page's layout as models give it beside the text: labels, boxes, DocTags and JSON."""

import json
import re
from typing import Any

_PICTURES = frozenset({"image", "picture", "figure"})
_FORMULAS = frozenset({"formula", "equation", "display_formula", "interline_equation"})
_LABEL = re.compile(
    r"(?:[a-z]{1,12}[_-]){0,3}(?:text|title|subtitle|header|footer|heading|paragraph|list|item|table"
    r"|image|picture|figure|chart|caption|footnote|formula|equation|number|code|algorithm|seal"
    r"|reference|abstract|content|block|logo|stamp|signature)"
)

_BOX = r"\[ ?\d{1,4}(?:, ?\d{1,4}){3} ?\]"
_BOXES = rf"\[{_BOX}(?:, ?{_BOX})*+\]"
_ANY_BOX = re.compile(_BOX)
_BARE_LABEL = re.compile(rf"^[ \t]*+(?P<label>[a-z_-]{{1,40}}+) ?(?P<box>{_BOXES}|{_BOX})", re.M)
_BOX_AFTER_LINE = re.compile(rf"{_BOXES}(?=[ \t]*+$)", re.M)
_CUT_LABEL = re.compile(r"\n([a-z_]{1,40}) ?\[[\d ,\[\]]{0,40}\Z")
_LEAST_SIDE = 5  # of a box, in thousandths of the page: [1, 2, 3, 4] is a printed list

_OPEN_BOX = r"(?:[a-z_ ]{0,40}\[[\d\s,.\[\]]*+)?"
_REFERENCE = re.compile(r"<\|ref\|>([^<\n]*)(?:<\|/ref\|>|$)", re.MULTILINE)
_REFERRED_LABEL = re.compile(r"\s*[a-z_]*\s*")
_DETECTION = re.compile(rf"<\|det\|>(?:[^<\n]*+<\|/det\|>|{_OPEN_BOX})")
_COORDINATES = re.compile(
    r"<(?:\|box_start\|>[^<\n]*<\|box_end\||\|ref_start\|>[a-z_]*<\|ref_end\||loc_\d+|\|LOC_\d+\|"
    r"|bbox>(?:<[xy]_\d+>){4}</bbox|[xy]_[\d.]+|class_[\w-]{1,30}"
    r"|(?:ref>(?P<text>[^<\n]*)</ref><)?(?P<tag>box|bbox|quad)>[\d\s,.()\[\]]++</(?P=tag))>"
)
# DocTags puts a caption last in its table. Its second coordinate, the top, says where it stands.
_CAPTIONED_TABLE = re.compile(
    r"(?P<table><otsl><loc_\d+><loc_(?P<table_top>\d{1,4})>(?:(?!</?otsl>|<caption>).)*+)"
    r"(?P<caption><caption><loc_\d+><loc_(?P<caption_top>\d{1,4})>(?:(?!</?caption>).)*+</caption>)",
    re.DOTALL,
)
_DOCTAG = re.compile(
    r"</?(?:doctag|text|paragraph|title|section_header_level_\d|page_(?:header|footer|break)"
    r"|list_item|(?:un)?ordered_list|picture|chart|caption|footnote|code|form|smiles|logo|other"
    r"|key_value_region|(?:key|value|link)_\d+|checkbox_(?:un)?selected|document_index|inline"
    r"|[a-z_]{1,20}_(?:chart|code|structure)|icon|map|screenshot|signature|stamp|_[\w+#]{1,20}_)>"
)
_DOCTAG_TICKS = {"<checkbox_selected>": "\n☒ ", "<checkbox_unselected>": "\n☐ "}
_DOCTAG_FORMULA = re.compile(r"<formula>(.{0,2000}?)(?:</formula>|(?=<formula>)|\Z)", re.DOTALL)

_BOX_KEYS = ("bbox", "bbox_2d", "box", "box_2d", "block_bbox", "bounding_box", "poly", "polygon")
_LABEL_KEYS = ("category", "block_label", "label", "type")
_TEXT_KEYS = (
    "text",
    "text_content",
    "block_content",
    "content",
    "markdown",
    "html",
    "latex",
    "table_body",
    "natural_text",
)
_JSON_START = re.compile(r'\s*+(?:\{\s*+"\w{1,40}"\s*+:\s*+(?=\[\s*+\{))?(?:\[\s*+)?(?=\{)')
_JSON_GAP = re.compile(r"[\s,\]}]*+")
_CUT_TEXT = re.compile(rf'"(?:{"|".join(_TEXT_KEYS)})"\s*+:\s*+"((?:[^"\\]|\\.)*+)', re.DOTALL)
_LAYOUT_KEY = re.compile(f'"(?:{"|".join(_BOX_KEYS)}|natural_text)"')
_JSON = json.JSONDecoder(strict=False)


def drop_layout(text: str) -> str:
    """The text without labels and boxes, whether or not the server kept their special tokens."""
    if "<" in text:
        is_doctags = "<doctag>" in text or "<loc_" in text
        text = _CAPTIONED_TABLE.sub(_in_printed_order, text)
        text = _DETECTION.sub("", _REFERENCE.sub(_referred_text, text))
        text = _COORDINATES.sub(lambda box: f"{box['text']}\n" if box["text"] else "", text)
        if is_doctags:
            text = _DOCTAG_FORMULA.sub(r"\n$$\1$$\n", text)
            text = _DOCTAG.sub(lambda tag: _DOCTAG_TICKS.get(tag[0], "\n"), text)
    return _drop_bare_labels(text) if _ANY_BOX.search(text) else text


def _referred_text(reference: re.Match[str]) -> str:
    """Asked for plain OCR with boxes, DeepSeek-OCR puts the text where the label would be."""
    return "" if _REFERRED_LABEL.fullmatch(reference[1].strip()) else f"{reference[1]} "


def _drop_bare_labels(text: str) -> str:
    def is_label(found: re.Match[str]) -> bool:
        return bool(_LABEL.fullmatch(found["label"])) and _is_box(found["box"])

    labels = list(filter(is_label, _BARE_LABEL.finditer(text)))
    # A printed list of four numbers has a space or a stop after it.
    if len(labels) > 1 or (labels and not text.startswith((" ", ".", ","), labels[0].end())):
        text = _BARE_LABEL.sub(lambda found: "" if is_label(found) else found[0], text)
        return _CUT_LABEL.sub(lambda cut: "" if _LABEL.fullmatch(cut[1]) else cut[0], text)
    first_line = text.lstrip().partition("\n")[0]
    box = _BOX_AFTER_LINE.search(first_line)
    if box and first_line[: box.start()][-1:] not in " =" and _is_box(box[0]):
        return _BOX_AFTER_LINE.sub("", text)
    return text


def _is_box(numbers: str) -> bool:
    left, top, right, bottom = map(int, re.findall(r"\d+", numbers)[:4])
    return right >= left and bottom >= top and max(right - left, bottom - top) >= _LEAST_SIDE


def layout_json_text(text: str) -> str:
    """The text of each element of a layout in JSON. Any other text, or JSON, is left as it is."""
    start = _JSON_START.match(text)
    if not start:
        return text
    parts: list[str] = []
    at = start.end()
    while text.startswith("{", at):
        try:  # one at a time, so that a cut reply keeps what it gave
            element, end = _JSON.raw_decode(text, at)
        except (ValueError, RecursionError):
            if not parts and not _LAYOUT_KEY.search(text, 0, 300):
                return text
            return "\n\n".join(parts + [_unescaped(cut) for cut in _CUT_TEXT.findall(text, at)])
        given = _element_text(element)
        if given is None:
            break
        parts.append(given)
        gap = _JSON_GAP.match(text, end)
        at = gap.end() if gap else end
    return "\n\n".join([*parts, text[at:]]) if parts else text


def _element_text(element: dict[str, Any]) -> str | None:
    """None for an object that is no part of a layout."""
    if "natural_text" in element:  # olmOCR's whole page
        return str(element["natural_text"] or "")
    label = next((str(element[key]).lower() for key in _LABEL_KEYS if key in element), "")
    text = next((element[key] for key in _TEXT_KEYS if isinstance(element.get(key), str)), None)
    has_box = any(isinstance(element.get(key), list | dict) for key in _BOX_KEYS)
    is_labelled = _LABEL.fullmatch(label) is not None
    if not (has_box and (is_labelled or text is not None)) and not (
        is_labelled and ("category" in element or "page_idx" in element)
    ):
        return None
    if not text or label in _PICTURES:
        return ""
    is_bare = label in _FORMULAS and not re.search(r"\$|\\[(\[]|<math", text)
    return f"$${text}$$" if is_bare else str(text)


def _unescaped(content: str) -> str:
    """The inside of a JSON string that may end in half an escape, or hold LaTeX's backslashes."""
    content = re.sub(r"\\u[0-9a-fA-F]{0,3}\Z", "", content)
    content = re.sub(r'(\\(?:["\\/nt]|u[0-9a-fA-F]{4}))|\\', lambda m: m[1] or r"\\", content)
    return str(_JSON.decode(f'"{content}"'))


def _in_printed_order(match: re.Match[str]) -> str:
    is_above = int(match["caption_top"]) <= int(match["table_top"])
    return match["caption"] + match["table"] if is_above else match[0]
