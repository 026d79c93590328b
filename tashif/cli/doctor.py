"""Tries each thing that building and scoring rely on, by using it."""

import importlib
import io
import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import metadata

from tashif.errors import MissingDependencyError
from tashif.ocr.tesseract_setup import (
    require_languages,
    tessdata_dir,
    tesseract_program,
    tesseract_version,
)
from tashif.workers import Failure, WorkerSettings, open_workers
from tashif.workers.attempt import failure_from
from tashif.workers.system import usable_cores

_PROBE_TEXT = "Delivery 2468"
_OPTIONAL_LIBRARIES = (
    ("tesserocr", "tesserocr", "makes the search many times faster"),
    ("rapidocr", "rapidocr onnxruntime", "for --engine rapidocr"),
    ("pypdfium2", "pypdfium2", "for PDF scans"),
    ("pillow_heif", "pillow-heif", "for HEIC photos"),
    ("pyarrow", "pyarrow", "for Parquet files"),
    ("distributed", "distributed", "for --scheduler"),
)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    subject: str
    works: bool
    required: bool
    detail: str  # a version, or the fault and its cure


def examine() -> Iterator[Diagnosis]:
    yield _try("tashif", _about)
    yield _try("OpenCV", partial(_library, "cv2", "opencv-python"))
    yield _try("augraphy", partial(_library, "augraphy", "augraphy"))
    yield _try("Tesseract", lambda: f"{tesseract_version()} at {tesseract_program()}")
    yield _try("English and Arabic", partial(_models, "eng", "ara"))
    yield _try("Chinese", partial(_models, "chi_sim", "chi_tra"), required=False)
    yield _try("Raqm", _raqm, required=False)
    yield _try("drawing and reading", _read_on_a_worker)
    for module, packages, use in _OPTIONAL_LIBRARIES:
        yield _try(module, partial(_library, module, packages, use), required=False)


def _try(subject: str, check: Callable[[], str], required: bool = True) -> Diagnosis:
    try:
        return Diagnosis(subject, True, required, check())
    except Exception as error:  # a broken installation can raise anything
        return Diagnosis(subject, False, required, failure_from(error).reason)


def _about() -> str:
    version = metadata.version("tashif")
    return f"{version} on Python {platform.python_version()}, {usable_cores()} cores"


def _library(module: str, packages: str, use: str = "required") -> str:
    try:
        imported = importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingDependencyError(f"{use}: pip install {packages}") from error
    return str(getattr(imported, "__version__", None) or metadata.version(packages.split()[0]))


def _models(*codes: str) -> str:
    require_languages(codes)
    return f"{', '.join(codes)} in {tessdata_dir()}"


def _raqm() -> str:
    from tashif.render.shaping import shaper_name

    if shaper_name() != "raqm":
        raise MissingDependencyError(
            "Arabic is shaped by arabic-reshaper, in fewer fonts. Raqm needs FriBiDi: "
            "sudo apt-get install libfribidi0, or brew install fribidi"
        )
    return "shapes Arabic"


def _read_on_a_worker() -> str:
    with open_workers(WorkerSettings(jobs=1)) as workers:
        (outcome,) = workers.map(_draw_and_read, [_PROBE_TEXT], deadline=60)
    if isinstance(outcome.result, Failure):
        raise MissingDependencyError(outcome.result.reason)
    if outcome.result != _PROBE_TEXT:
        raise MissingDependencyError(
            f"Tesseract read {_PROBE_TEXT!r} as {outcome.result!r}; reinstall its English model"
        )
    return f"a worker drew {_PROBE_TEXT!r}, and Tesseract read it back"


def _draw_and_read(text: str) -> str:
    from PIL import Image, ImageOps

    from tashif.ocr.engines import EngineSpec, open_engine
    from tashif.render.page import Face
    from tashif.render.shaping import draw_word

    ink = draw_word(text, Face("LiberationSans-Regular", 40)).ink
    file = io.BytesIO()
    ImageOps.expand(Image.fromarray(255 - ink), 30, 255).save(file, "PNG")
    with open_engine(EngineSpec("tesseract")) as engine:
        return engine.read(file.getvalue(), ("eng",)).text.strip()
