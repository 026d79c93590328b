"""Which of Tesseract's models a transcript calls for, judged by its scripts."""

import regex

# Script, model, and the share of the letters from which the model is worth loading. A few Greek
# letters in a table of measurements do not make it Greek.
_SCRIPTS = (
    (r"\p{Latin}", "eng", 0.0),
    (r"\p{Arabic}", "ara", 0.0),
    (r"\p{Han}", "chi_sim", 0.0),
    (r"[\p{Hiragana}\p{Katakana}]", "jpn", 0.2),
    (r"\p{Hangul}", "kor", 0.2),
    (r"\p{Cyrillic}", "rus", 0.2),
    (r"\p{Greek}", "ell", 0.4),
    (r"\p{Hebrew}", "heb", 0.2),
    (r"\p{Devanagari}", "hin", 0.2),
    (r"\p{Thai}", "tha", 0.2),
)
_MARKUP = regex.compile(r"</?(?:table|thead|tbody|tr|td|th|br|b|i|sup|sub)\b[^<>]*>")


def languages_of(text: str) -> tuple[str, ...]:
    """The main language first. Latin script counts as English."""
    text = _MARKUP.sub(" ", text)
    letters = "".join(regex.findall(r"\p{L}+", text))
    counts = {
        model: count
        for script, model, share in _SCRIPTS
        if (count := len(regex.findall(script, letters))) > share * len(letters)
    }
    if not counts:
        return ("ara",) if regex.search(r"\p{Arabic}", text) else ("eng",)
    if "chi_sim" in counts and _is_traditional(letters):
        counts["chi_tra"] = counts.pop("chi_sim")
    return tuple(sorted(counts, key=lambda model: -counts[model]))


def _is_traditional(letters: str) -> bool:
    """Big5 holds only traditional characters and GB 2312 only simplified ones."""
    han = "".join(regex.findall(r"\p{Han}", letters))
    return len(han.encode("big5", "ignore")) > len(han.encode("gb2312", "ignore"))
