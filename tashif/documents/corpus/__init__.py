"""Running text: the built-in prose in four scripts, and the reader of a user's own."""

from tashif.documents.corpus.reader import Corpus, read_corpus

__all__ = ["Corpus", "read_corpus"]
