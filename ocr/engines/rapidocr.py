"""RapidOCR. Its wheel has a model for Latin and Chinese, and it downloads the one for Arabic."""

from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tashif.documents.text_files import read_bytes
from tashif.errors import EngineError, InputError, MissingDependencyError
from tashif.ocr.engines.base import Engine, Reply
from tashif.ocr.engines.pictures import decode
from tashif.ocr.engines.reading_order import in_reading_order

_MAX_MODEL_BYTES = 1024 << 20
_PARAMETERS = {
    "Global.log_level": "critical",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}


class RapidOcrEngine(Engine):
    can_extract = False
    one_per_core = True

    def __init__(
        self, upside_down: bool = False, script: str | None = None, recogniser: str | None = None
    ) -> None:
        """`upside_down` lets it turn lines over, which it also does to some long upright ones.

        `script="arabic"` chooses its Arabic model. `recogniser` is an ONNX file to use instead.
        """
        if script not in (None, "arabic"):
            raise InputError(f"The engine's script is arabic, or is left out; not {script!r}.")
        self._upside_down = bool(upside_down)
        self._chosen: dict[str, str] = {}
        parameters = dict(_PARAMETERS)
        try:
            import cv2
            from rapidocr import ModelType, OCRVersion, RapidOCR

            self._versions = {name: version(name) for name in ("rapidocr", "onnxruntime")}
        except ImportError as error:
            raise MissingDependencyError(
                f"The rapidocr engine needs an extra ({error}): pip install rapidocr onnxruntime"
                f"{_same_opencv()}"
            ) from error
        cv2.setNumThreads(1)
        if script:
            self._chosen["script"] = parameters["Rec.lang_type"] = script
            parameters |= {
                "Rec.ocr_version": OCRVersion.PPOCRV5,
                "Rec.model_type": ModelType.MOBILE,
            }
        if recogniser is not None:
            parameters["Rec.model_path"] = path = str(recogniser)
            self._chosen["recogniser"] = sha256(
                read_bytes(Path(path), _MAX_MODEL_BYTES)
            ).hexdigest()
        self._reader = RapidOCR(params=parameters)
        if self._chosen:
            self._load_recogniser(recogniser)

    def settings(self) -> dict[str, Any]:
        return {**self._versions, **self._chosen, "upside_down": self._upside_down}

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        output = self._run(np.asarray(decode(image))[:, :, ::-1], detect=True)
        if not getattr(output, "txts", None):
            return Reply("")
        found = list(zip(output.boxes.tolist(), output.txts, strict=True))
        return Reply("\n".join(in_reading_order(found, right_to_left="ara" in languages[:1])))

    def read_crop(self, crop: NDArray[np.uint8]) -> str:
        """Recognise one upright line of text, grey or BGR, with no detection."""
        return "".join(getattr(self._run(crop, detect=False), "txts", None) or ()).strip()

    def _load_recogniser(self, file: str | None) -> None:
        """RapidOCR would wait for the first page, and then every worker would download it."""
        try:
            self.read_crop(np.zeros((48, 48), np.uint8))
        except EngineError as error:
            if file is not None:
                raise InputError(f"{file}: not a recogniser in ONNX format. {error}") from error
            raise MissingDependencyError(
                f"The Arabic model cannot be fetched. {error}. Download it elsewhere, and add "
                "--engine-option recogniser=FILE."
            ) from error

    def _run(self, pixels: NDArray[np.uint8], *, detect: bool) -> Any:
        try:
            # RapidOCR remembers these switches from call to call, so all are always given.
            return self._reader(
                np.ascontiguousarray(pixels),
                use_det=detect,
                use_cls=detect and self._upside_down,
                use_rec=True,
            )
        except Exception as error:  # its errors and onnxruntime's share no base class
            raise EngineError(f"RapidOCR failed: {error!r}") from error


def _same_opencv() -> str:
    """RapidOCR brings a second OpenCV that is written over ours, so it must be of our release."""
    try:
        return f" opencv-python-headless=={version('opencv-python')}"
    except PackageNotFoundError:
        return ""
