"""RapidOCR with the Latin and Chinese models that come in its wheel. It has none for Arabic."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tashif.errors import EngineError, MissingDependencyError
from tashif.ocr.engines.base import Engine, Reply
from tashif.ocr.engines.pictures import decode
from tashif.ocr.engines.reading_order import in_reading_order

_PARAMETERS = {
    "Global.log_level": "critical",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}


class RapidOcrEngine(Engine):
    can_extract = False
    one_per_core = True

    def __init__(self, upside_down: bool = False) -> None:
        """`upside_down` lets it turn lines over, which it also does to some long upright ones."""
        self._upside_down = bool(upside_down)
        try:
            import cv2
            from rapidocr import RapidOCR

            self._versions = {name: version(name) for name in ("rapidocr", "onnxruntime")}
        except ImportError as error:
            raise MissingDependencyError(
                f"The rapidocr engine needs an extra ({error}): pip install rapidocr onnxruntime"
            ) from error
        cv2.setNumThreads(1)
        self._reader = RapidOCR(params=_PARAMETERS)

    def settings(self) -> dict[str, Any]:
        return {**self._versions, "upside_down": self._upside_down}

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        output = self._run(np.asarray(decode(image))[:, :, ::-1], detect=True)
        if not getattr(output, "txts", None):
            return Reply("")
        found = list(zip(output.boxes.tolist(), output.txts, strict=True))
        return Reply("\n".join(in_reading_order(found, right_to_left="ara" in languages[:1])))

    def read_crop(self, crop: NDArray[np.uint8]) -> str:
        """Recognise one upright line of text, grey or BGR, with no detection."""
        return "".join(getattr(self._run(crop, detect=False), "txts", None) or ()).strip()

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
