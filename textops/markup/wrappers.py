"""What models put around their text: fences, front matter, layout labels, special tokens."""

import re

from tashif.textops.markup.tables import otsl_to_html

# A line feed is far quicker to find than `^`.
_FENCES = re.compile(r"\n(?:[ \t]*+(?:```+|~~~+)[ \t]*+[\w+-]*+[ \t]*(?:\n|\Z))+")
_CLOSING_FENCE = re.compile(r"```\s*\Z")
_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?:[a-z_][\w-]*:.*\n(?:[ \t].*\n|- .*\n)*+)++---[ \t]*$", re.M
)
_BOX = r"(?:[a-z_ ]{0,40}\[[\d\s,.\[\]]*+)?"
_REFERENCE = re.compile(r"<\|ref\|>([^<\n]*)(?:<\|/ref\|>|$)", re.MULTILINE)
_LAYOUT_LABEL = re.compile(r"\s*[a-z_]*\s*")
_DETECTION = re.compile(rf"<\|det\|>(?:[^<\n]*+<\|/det\|>|{_BOX})")
_COORDINATES = re.compile(r"<\|box_start\|>[^<\n]*<\|box_end\|>|<loc_\d+>|<\|LOC_\d+\|>")
_SPECIAL_TOKEN = re.compile(r"<[|｜][^<>|｜\s]{1,40}[|｜]>|<(?:end_of_\w{1,20}|eos|bos|pad|image)>")
_CUT_TOKEN = re.compile(r"<(?:[|｜]/?\w{0,20}[|｜]?|loc_\d*)\s*\Z")
_DOCTAG = re.compile(
    r"</?(?:doctag|text|paragraph|title|section_header_level_\d|page_(?:header|footer|break)"
    r"|list_item|(?:un)?ordered_list|picture|chart|caption|footnote|code|form|smiles|logo|other"
    r"|key_value_region|(?:key|value|link)_\d+|checkbox_(?:un)?selected|document_index|inline)>"
)
_ESCAPED_BRACKET = re.compile(r"\\\\|\\(<)")
_FORMULA = re.compile(r"<formula>(.{0,2000}?)(?:</formula>|(?=<formula>)|\Z)", re.DOTALL)


def drop_wrappers(text: str) -> str:
    if "\\<" in text:  # as an entity, an escaped bracket can open no tag or token
        text = _ESCAPED_BRACKET.sub(lambda escape: "&lt;" if escape[1] else escape[0], text)
    if "<" in text:
        text = _drop_tokens(_drop_reasoning(text))
    if "```" in text or "~~~" in text:
        text = _CLOSING_FENCE.sub("", _FENCES.sub("\n", f"\n{text}")[1:])
    return _FRONT_MATTER.sub("", text, count=1) if "---" in text else text


def _drop_reasoning(text: str) -> str:
    # Some chat templates write the opening tag themselves, so only the closing one is certain.
    if "</think>" in text:
        return text.rpartition("</think>")[2]
    return "" if text.lstrip().startswith("<think>") else text


def _drop_tokens(text: str) -> str:
    is_doctags = "<doctag>" in text or "<loc_" in text
    text = _REFERENCE.sub(_referred_text, text)
    text = _COORDINATES.sub("", _DETECTION.sub("", text))
    text = _CUT_TOKEN.sub("", _SPECIAL_TOKEN.sub("", text))
    if is_doctags:
        text = _DOCTAG.sub("\n", _FORMULA.sub(r"\n$$\1$$\n", text))
    return otsl_to_html(text)


def _referred_text(reference: re.Match[str]) -> str:
    """Asked for plain OCR with boxes, DeepSeek-OCR puts the text where the label would be."""
    return "" if _LAYOUT_LABEL.fullmatch(reference[1].strip()) else f"{reference[1]} "
