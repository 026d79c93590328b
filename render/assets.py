"""A user's fonts and pictures, held by content, so that no document depends on a path."""

import base64
import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import BeforeValidator, PlainSerializer

from tashif.errors import InputError
from tashif.render.page import Pixels

_Bytes = Annotated[
    bytes,
    BeforeValidator(lambda value: base64.b64decode(value) if isinstance(value, str) else value),
    PlainSerializer(lambda data: base64.b64encode(data).decode(), str, when_used="json"),
]


@dataclass(frozen=True)
class Asset:
    name: str  # as the template or the command spells it
    data: _Bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def asset_named(assets: Sequence[Asset], name: str) -> Asset:
    for asset in assets:
        if asset.name == name:
            return asset
    raise InputError(
        f"There is no font or picture {name!r}. Name a font family that ships with Tashif, or "
        "write the file's name in full in the template. If a set names it, upgrade Tashif."
    )


def picture_size(asset: Asset) -> tuple[int, int]:
    with Image.open(io.BytesIO(asset.data)) as image:
        return image.size


@lru_cache(maxsize=4)
def scaled_picture(asset: Asset, width: int, height: int) -> Pixels:
    with Image.open(io.BytesIO(asset.data)) as image:
        return np.asarray(image.convert("RGB").resize((width, height), Image.Resampling.LANCZOS))
