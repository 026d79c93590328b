"""Rows of a Hugging Face Parquet file, whose `image` column holds the image files themselves."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from tashif.dataset.hashes import sha256
from tashif.errors import InputError, MissingDependencyError

_BATCH_ROWS = 16


@dataclass(frozen=True, slots=True)
class PackedRow:
    name: str  # the image's own where the row has it
    place: str
    columns: dict[str, Any]
    image: bytes
    folder: Path

    @property
    def json(self) -> str:
        return json.dumps(self.columns, default=str)

    def unpack(self) -> Path:
        path = self.folder / f"{sha256(self.image)}.image"
        path.write_bytes(self.image)
        return path


def packed_rows(path: Path, folder: Path) -> Iterator[PackedRow]:
    """`folder` is where images are unpacked."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise MissingDependencyError("Reading Parquet files needs: pip install pyarrow") from error
    try:
        batches = pyarrow.parquet.ParquetFile(path).iter_batches(_BATCH_ROWS)
        rows = (row for batch in batches for row in batch.to_pylist())
        for index, row in enumerate(rows):
            place, image = f"{path}, row {index + 1}", row.pop("image", None)
            if not isinstance(image, dict) or not image.get("bytes"):
                raise InputError(f"{place}: has no image.")
            name = PurePosixPath(image.get("path") or "").stem or f"{path.stem}-{index:05}"
            yield PackedRow(name, place, row, image["bytes"], folder)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(
            f"{path}: not a Parquet file, or a damaged one; fetch it again."
        ) from error
