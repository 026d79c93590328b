"""Reads a folder of a user's own text, for pages of running text."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tashif.documents.corpus.library import Language
from tashif.documents.corpus.paragraphs import split_paragraphs
from tashif.documents.corpus.repertoire import chinese_variety, language_of, undrawable
from tashif.documents.problems import Problems
from tashif.documents.text_files import read_text
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError
from tashif.messages import counted

MAX_BYTES = 16 << 20
MAX_FILES = 10_000
SUFFIXES = (".txt", ".md")

# The characters on an ordinary page.
PAGE_LENGTH: Mapping[Language, int] = {
    "english": 1400,
    "simplified": 480,
    "traditional": 480,
    "mixed": 700,
    "arabic": 1000,
}
_NAMES: Mapping[Language, str] = {
    "english": "English",
    "simplified": "Simplified Chinese",
    "traditional": "Traditional Chinese",
    "mixed": "Chinese with English",
    "arabic": "Arabic",
}


@dataclass(frozen=True, slots=True)
class Corpus:
    """Paragraphs by language, in the order of their files. It holds no path."""

    paragraphs: Mapping[Language, tuple[str, ...]]
    left_out: str = ""  # what was not used, and why

    @property
    def digest(self) -> str:
        text = "\0".join("\n".join((name, *self.paragraphs.get(name, ()))) for name in _NAMES)
        return hashlib.sha256(text.encode()).hexdigest()

    @property
    def summary(self) -> str:
        pages = {
            name: sum(map(len, self.paragraphs.get(language, ()))) // PAGE_LENGTH[language]
            for language, name in _NAMES.items()
        }
        held = ", ".join(f"{counted(n, 'page')} of {name}" for name, n in pages.items() if n)
        missing = ", ".join(name for name, count in pages.items() if not count)
        built_in = f" Built-in text is used for {missing}." if missing else ""
        return f"The corpus holds about {held}.{built_in} {self.left_out}".rstrip()

    def passage(self, language: Language, length: int, rng: Random) -> tuple[str, ...]:
        """Consecutive paragraphs from a random place, of about `length` characters in all."""
        pool = self.paragraphs[language]
        start = rng.randrange(len(pool))
        taken: list[str] = []
        for offset in range(len(pool)):
            paragraph = pool[(start + offset) % len(pool)]
            if taken and len(paragraph) > 2 * length:
                break
            taken.append(paragraph)
            length -= len(paragraph)
        return tuple(taken)


def read_corpus(folder: Path) -> Corpus:
    """Every .txt and .md file under `folder`. A language needs at least a page of text."""
    found: dict[Language, dict[str, None]] = {language: {} for language in _NAMES}
    strange: Counter[str] = Counter()
    skipped = 0
    for path, text in _texts(folder):
        variety = chinese_variety(text)
        for paragraph in split_paragraphs(text, markdown=path.suffix.lower() == ".md"):
            if characters := undrawable(paragraph):
                strange.update(sorted(characters))
                skipped += 1
            elif language := language_of(paragraph, variety):
                found[language][paragraph] = None

    notes = []
    if skipped:
        examples = " ".join(f"U+{ord(character):04X}" for character, _ in strange.most_common(5))
        notes.append(
            f"Paragraphs left out for characters that the fonts lack: {skipped:,} ({examples})."
        )
    paragraphs = {
        language: tuple(pool)
        for language, pool in found.items()
        if sum(map(len, pool)) >= PAGE_LENGTH[language]
    }
    if not paragraphs:
        least = ", ".join(f"{PAGE_LENGTH[language]:,} in {_NAMES[language]}" for language in _NAMES)
        advice = f"{folder}: less than a page of text in any language. Add text; in characters,"
        raise InputError(" ".join([advice, f"a page is {least}.", *notes]))
    if short := [_NAMES[name] for name, pool in found.items() if pool and name not in paragraphs]:
        notes.append(f"Left out as less than a page: {', '.join(short)}.")
    return Corpus(paragraphs, " ".join(notes))


def _texts(folder: Path) -> Iterator[tuple[Path, str]]:
    problems = Problems(str(folder))
    for path in _files(folder):
        try:
            text = read_text(path, MAX_BYTES)
        except InputError as error:
            problems.add(str(error))
        else:
            yield path, truth_form(text)
    problems.raise_any()


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder. Give a folder of .txt or .md files.")
    files: list[Path] = []
    size = 0
    for path in folder.rglob("*"):
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not hidden and path.is_file():
            files.append(path)
            size += path.stat().st_size
            if size > MAX_BYTES or len(files) > MAX_FILES:
                raise InputError(
                    f"{folder}: over the limit of {MAX_BYTES >> 20} MB or {MAX_FILES:,} files of "
                    "text. Give a part of it; a full release uses less than 1 MB."
                )
    if not files:
        raise InputError(f"{folder}: no .txt or .md file in it. Save the text as plain text.")
    return sorted(files, key=lambda path: truth_form(path.relative_to(folder).as_posix()))
