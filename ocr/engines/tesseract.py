"""Tesseract on a whole page, as its users run it."""

import os
import shlex
from collections.abc import Sequence
from typing import Any

import pytesseract

from tashif.errors import EngineError
from tashif.ocr import tesseract_setup
from tashif.ocr.engines.base import Engine, Reply
from tashif.ocr.engines.options import seconds, whole_number
from tashif.ocr.engines.pictures import in_format, open_picture, scratch_file


class TesseractEngine(Engine):
    can_extract = False
    one_per_core = True

    def __init__(self, languages: str = "", psm: int = 3, timeout: float = 300) -> None:
        """`languages`, such as ara+eng, overrides each sample's own."""
        tesseract_setup.tesseract_program()
        self._languages = tuple(str(languages).split("+")) if languages else ()
        self._psm = whole_number("psm", psm, 1, 13)
        self._timeout = seconds("timeout", timeout)
        self._models: dict[str, str] = {}
        if self._languages:
            self.check(self._languages)

    def check(self, languages: Sequence[str]) -> None:
        self._models |= tesseract_setup.model_hashes(self._codes(languages))

    def settings(self) -> dict[str, Any]:
        return {
            "version": tesseract_setup.tesseract_version(),
            "psm": self._psm,
            "languages": "+".join(self._languages) or None,
            "models": dict(sorted(self._models.items())),
        }

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        codes = self._codes(languages)
        tesseract_setup.require_languages(codes)
        width, height = open_picture(image).size
        if max(width, height) > tesseract_setup.MAX_SIDE:
            raise EngineError(
                f"The image is {width} x {height} px, and Tesseract reads at most "
                f"{tesseract_setup.MAX_SIDE:,} px a side. Cut it or scale it down."
            )
        # Two Tesseracts with several OpenMP threads each slow one another down many times over.
        # pytesseract takes no environment, but passes on ours.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        models = shlex.quote(tesseract_setup.tessdata_dir().as_posix())
        # Given an image rather than a path, pytesseract would compress a JPEG a second time.
        with scratch_file(*in_format(image, ("png", "jpeg", "tiff"))) as path:
            try:
                output = pytesseract.image_to_string(
                    str(path),
                    lang="+".join(codes),
                    config=f"--tessdata-dir {models} --psm {self._psm}",
                    timeout=self._timeout,
                    output_type=pytesseract.Output.BYTES,
                )
            except pytesseract.TesseractError as error:
                raise EngineError(f"Tesseract failed ({error.status}): {error.message}") from error
            except RuntimeError as error:
                raise EngineError(f"Tesseract took more than {self._timeout:g} s.") from error
            except (OSError, UnicodeDecodeError) as error:
                raise EngineError(f"Tesseract gave no readable output: {error}") from error
        return Reply(output.decode(errors="replace").rstrip())

    def _codes(self, languages: Sequence[str]) -> Sequence[str]:
        return self._languages or languages or ("eng",)
