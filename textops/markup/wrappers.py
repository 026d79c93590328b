"""What models put around their text: reasoning, answer tags, fences, front matter and tokens."""

import re

from tashif.textops.markup.layout import drop_layout

_REASONING = (
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis", "<|channel|>final"),
    ("<|channel>thought", "<channel|>"),
)
_ANSWER_TAGS = "answer|final_answer|output|response|result|transcription|markdown|ocr"
_ANSWER = re.compile(rf"\s*+<(?P<tag>{_ANSWER_TAGS})>", re.I)
# A line feed is far quicker to find than `^`.
_FENCES = re.compile(r"\n(?:[ \t]*+(?:```+|~~~+)[ \t]*+[\w+-]*+[ \t]*(?:\n|\Z))+")
_CLOSING_FENCE = re.compile(r"```\s*\Z")
_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*\n(?:[a-z_][\w-]*:.*\n(?:[ \t].*\n|- .*\n)*+)++---[ \t]*$", re.M
)
_SPECIAL_TOKEN = re.compile(r"<[|｜][^<>|｜\s]{1,40}[|｜]>|<(?:end_of_\w{1,20}|eos|bos|pad|image)>")
_CUT_TOKEN = re.compile(r"<(?:[|｜]/?\w{0,20}[|｜]?|loc_\d*)\s*\Z")
_ESCAPED_BRACKET = re.compile(r"\\\\|\\(<)")


def drop_wrappers(text: str) -> str:
    if "\\<" in text:  # as an entity, an escaped bracket can open no tag or token
        text = _ESCAPED_BRACKET.sub(lambda escape: "&lt;" if escape[1] else escape[0], text)
    if "<" in text or "[" in text or "◁" in text:
        text = drop_layout(_answer(_after_reasoning(text)))
        text = _CUT_TOKEN.sub("", _SPECIAL_TOKEN.sub("", text))
    if "```" in text or "~~~" in text:
        text = _CLOSING_FENCE.sub("", _FENCES.sub("\n", f"\n{text}")[1:])
    return _FRONT_MATTER.sub("", text, count=1) if "---" in text else text


def _after_reasoning(text: str) -> str:
    """Reasoning comes first, or it is printed text. A chat template may have written its opener."""
    for opener, closer in _REASONING:
        before, opened, _ = text.partition(opener)
        if opened and not _SPECIAL_TOKEN.sub("", before).strip():
            return text.rpartition(closer)[2] if closer in text else ""
        if closer in before:
            return text.rpartition(closer)[2]
    return text


def _answer(text: str) -> str:
    """The text without the tags of an answer that opens it. Whatever follows them still counts."""
    if text.rstrip().endswith("</answer>") and "\n<answer>" in text:  # after untagged reasoning
        text = text[text.find("<answer>") :]
    opener = _ANSWER.match(text)
    if not opener:
        return text
    inside, closed, after = text[opener.end() :].rpartition(f"</{opener['tag']}>")
    if closed:
        return f"{inside}\n{after}"
    return after if opener["tag"] == "answer" else text  # cut at the token limit
