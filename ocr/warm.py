"""Tesseract kept in memory, for reading many small crops."""

import functools
import importlib.util
import os
import threading
from typing import Any, NamedTuple

from tashif.errors import EngineError
from tashif.ocr.tesseract_setup import require_languages, tessdata_dir
from tashif.render.page import Pixels

# Page segmentation modes. Tesseract's line finder gives up on many short Arabic crops, which
# RAW_LINE passes straight to the recogniser.
LINE = 7
RAW_LINE = 13

_TIME_LIMIT = 30  # seconds for one crop
_HAS_TESSEROCR = importlib.util.find_spec("tesserocr") is not None
_engines = threading.local()


class CropReading(NamedTuple):
    confidence: int
    text: str


def read_crop(crop: Pixels, language: str, mode: int) -> CropReading:
    """A grey crop of one line. Raises EngineError; a blank crop reads as empty."""
    if not _HAS_TESSEROCR:
        return read_crop_cold(crop, language, mode)
    height, width = crop.shape
    return _read(crop.tobytes(), width, height, language, mode)


# A clean page repeats its words and figures, and its next drawing repeats most of the page.
@functools.lru_cache(maxsize=1024)
def _read(pixels: bytes, width: int, height: int, language: str, mode: int) -> CropReading:
    engine = _engine(language)
    engine.SetPageSegMode(mode)
    engine.SetImageBytes(pixels, width, height, 1, width)
    if not engine.Recognize(_TIME_LIMIT * 1000):
        raise EngineError(f"Tesseract failed on a crop of {width}x{height} pixels.")
    return CropReading(engine.MeanTextConf(), engine.GetUTF8Text())


def read_crop_cold(crop: Pixels, language: str, mode: int) -> CropReading:
    """One process a crop, some twenty times slower: for platforms where tesserocr has no wheel."""
    import pytesseract

    require_languages([language])
    options = f"--oem 1 --psm {mode} -c tessedit_do_invert=0"
    try:
        found = pytesseract.image_to_data(
            crop, language, options, output_type="dict", timeout=_TIME_LIMIT
        )
    except RuntimeError as error:
        raise EngineError(f"Tesseract failed on a crop: {error}") from error
    words = [(c, text) for c, text in zip(found["conf"], found["text"], strict=True) if c >= 0]
    confidence = sum(c for c, _ in words) // max(1, len(words))
    return CropReading(confidence, " ".join(text for _, text in words))


def _engine(language: str) -> Any:
    """One for each thread and language: an engine cannot be shared."""
    engines = _engines.__dict__
    if language not in engines:
        import tesserocr

        require_languages([language])
        engines[language] = tesserocr.PyTessBaseAPI(
            path=str(tessdata_dir()),
            lang=language,
            oem=tesserocr.OEM.LSTM_ONLY,
            variables={"tessedit_do_invert": "0", "debug_file": os.devnull},
        )
    return engines[language]
