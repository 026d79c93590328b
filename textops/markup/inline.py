"""Markdown inside a line, read with markdown-it: emphasis, links, pictures, escapes, entities."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline.state_inline import Scanned, StateInline

from tashif.textops.markup.blocks import CLOSE, OPEN
from tashif.textops.markup.scripts import raised

# markdown-it is slow, so it gets only the lines in which it could find something.
INLINE_SIGNS = "*_`~[\\&<"
_MAY_HAVE_MARKUP = re.compile(
    r"\*[^*]++\*|(?<![^\W_])_[^_]++_|`[^`]++`|~~|\]\(|\\[!-/:-@\[-`{-~]|&#?\w{1,32};|<https?:"
)
# Its time also grows with the square of a line's length.
_PIECE = re.compile(r".{1,4000}(?: |\Z)|.{1,4000}", re.DOTALL)
_CHECK_BOX = re.compile(
    r"\[(?<![^\s\U0010fe00-\U0010feff]\[)([ xX✓✔])\](?![^\s\U0010fe00-\U0010feff])"
)
_FOOTNOTE = re.compile(r"^\[\^(\d{1,3})\]:|(?<!\\)\[\^(\d{1,3})\]", re.M)
_PICTURE = re.compile(r"!\[[^\[\]]*+\]\((?:[^()]|\([^()]*+\))*+\)(?:\d{1,4}(?:,\d{1,4}){3})?")
_EMBEDDED_PICTURE = re.compile(r"(?<=\]\()data:image/[^()\s]*+")
_ADDRESS = re.compile(r"https?:|mailto:|tel:|www\.|#|\.{0,2}/")
_MARKS = {
    f"{token}_{edge}": marks[style]
    for token, style in (("strong", "b"), ("em", "i"), ("s", "del"))
    for edge, marks in (("open", OPEN), ("close", CLOSE))
}


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """A link needs an address: "[1](a)" is printed text."""
        return _ADDRESS.match(url) is not None

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def normalizeLinkText(self, link: str) -> str:  # noqa: N802
        return link


class _Line(StateInline):
    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:  # noqa: N802, N803
        """Emphasis as models write it. "2*3*4", "****1234" and a blank of underscores are text."""
        run = super().scanDelims(start, canSplitWord)
        sign, end = self.src[start], start + run.length
        before, after = self.src[start - 1 : start] or " ", self.src[end : end + 1] or " "
        if run.length > (3 if sign == "*" else 2):
            return Scanned(False, False, run.length)
        if sign == "_":
            return run
        opens, closes = not after.isspace(), not before.isspace()
        if sign == "*" and (run.length == 1 or (before.isdigit() and after.isdigit())):
            opens, closes = opens and not before.isalnum(), closes and not after.isalnum()
        else:
            closes |= self.src.endswith(": ", 0, start)  # "**Total: **"
        return Scanned(opens, closes, run.length)


def _skip_picture(state: StateInline, _silent: bool) -> bool:
    """Unlike CommonMark, it takes a file name with spaces, and the box that may follow."""
    picture = _PICTURE.match(state.src, state.pos, state.posMax)
    if picture:
        state.pos = picture.end()
    return picture is not None


_PARSER = _Markdown("zero").enable(
    ["escape", "backticks", "strikethrough", "emphasis", "link", "autolink", "entity"]
)
_PARSER.inline.ruler.before("link", "picture", _skip_picture)


def read_inline(text: str) -> str:
    """The text with marks in place of its inline Markdown."""
    if not any(sign in text for sign in INLINE_SIGNS):
        return text
    if "[" in text:
        text = _CHECK_BOX.sub(lambda box: "☐" if box[1] == " " else "☒", text)
        text = _FOOTNOTE.sub(lambda note: raised(note[1] or note[2]), text)
        text = _EMBEDDED_PICTURE.sub("", text)
    return "\n".join(
        "".join(map(_read_piece, _PIECE.findall(line))) if _MAY_HAVE_MARKUP.search(line) else line
        for line in text.split("\n")
    )


@lru_cache(maxsize=1024)  # a loop's lines are read once
def _read_piece(text: str) -> str:
    line = _Line(text, _PARSER, {}, [])
    _PARSER.inline.tokenize(line)
    for rule in _PARSER.inline.ruler2.getRules(""):
        rule(line)
    return "".join(_MARKS.get(token.type, token.content) for token in line.tokens)
