"""The one place that calls augraphy: seeded, one thread at a time, offline and without files."""

import functools
import importlib
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from tashif.degrade_img.sheet import as_pixels
from tashif.render.page import Pixels

# augraphy draws from generators that belong to the whole process.
_GLOBAL_STATE = threading.Lock()


# augraphy's packages import all its effects, and through them scikit-learn and more: 1.5 s and
# 200 MB in every worker. So each effect's own file is imported alone, under empty packages.
_PACKAGES = ("augraphy", "augraphy.augmentations", "augraphy.base", "augraphy.utilities")
_SELDOM_CALLED = ("sklearn.datasets", "skimage.filters")
_modules: dict[str, ModuleType] = {}  # ours alone: a program's own `import augraphy` gets all of it


@functools.cache
def _effect(name: str) -> Any:
    """augraphy's class of this name."""

    def is_ours(module: str) -> bool:
        return module.partition(".")[0] == "augraphy" or module in _SELDOM_CALLED

    if not _modules:
        _modules.update({package: _empty(package) for package in _PACKAGES})
        _modules.update({library: _deferred(library) for library in _SELDOM_CALLED})
    theirs = {key: sys.modules.pop(key) for key in list(sys.modules) if is_ours(key)}
    sys.modules.update(_modules)
    try:
        module: Any = importlib.import_module(f"augraphy.augmentations.{name.lower()}")
        if name == "DirtyDrum":  # it takes this from a package, with a star
            overlays = importlib.import_module("augraphy.utilities.overlaybuilder")
            module.OverlayBuilder = overlays.OverlayBuilder
    finally:
        _modules.update({key: sys.modules.pop(key) for key in list(sys.modules) if is_ours(key)})
        sys.modules.update(theirs)
    # Left alone, BleedThrough prints a random page of ./augraphy_cache through this one.
    module.load_image_from_cache = lambda **_: None
    # ShadowCast's is compiled by numba, and starts OpenMP, after which a fork is unsafe.
    module.smooth = _cut_corners
    return getattr(module, name)


def _empty(package: str) -> ModuleType:
    installed = find_spec("augraphy")
    if installed is None or installed.origin is None:
        raise ModuleNotFoundError("No module named 'augraphy'", name="augraphy")
    spec = ModuleSpec(package, None, is_package=True)
    folder = Path(installed.origin).parents[1].joinpath(*package.split("."))
    spec.submodule_search_locations = [str(folder)]
    return module_from_spec(spec)


def _deferred(library: str) -> ModuleType:
    """Stands for a library of functions, and imports it when one of them is called."""

    def function(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **keys: getattr(_imported(library), name)(*args, **keys)

    module = ModuleType(library)
    vars(module)["__getattr__"] = function
    return module


@functools.cache
def _imported(library: str) -> ModuleType:
    with _generators_kept():  # importing scikit-learn draws random numbers
        return importlib.import_module(library)


@contextmanager
def _generators_kept() -> Iterator[None]:
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _cut_corners(points: NDArray[np.float64], rounds: int) -> NDArray[np.float64]:
    """Chaikin's smoothing of an open line."""
    for _ in range(rounds):
        cuts = points[:-1, None] + np.diff(points, axis=0)[:, None] * np.array([[0.25], [0.75]])
        points = np.vstack([points[0], cuts.reshape(-1, 2), points[-1]])
    return points


def augment(name: str, image: Pixels, rng: Generator, **parameters: object) -> Pixels:
    """Runs an augraphy effect on a grey image, and puts the caller's generators back.

    Only for effects that move no ink and run no numba code, whose generator is not seeded here.
    """
    seed = int(rng.integers(2**31))
    with _GLOBAL_STATE, _generators_kept():
        effect = _effect(name)
        random.seed(seed)
        np.random.seed(seed)
        cv2.setRNGSeed(seed)
        result = effect(**parameters)(image, force=True)
    return as_pixels(result if result.ndim == 2 else cv2.cvtColor(result, cv2.COLOR_BGR2GRAY))


def augment_ink(name: str, image: Pixels, rng: Generator, **parameters: object) -> Pixels:
    """`augment` for effects that touch ink alone: blank rows and margins are left out."""
    ink = image < 170
    rows = np.convolve(ink.any(axis=1), np.ones(7))[3:-3] > 0
    columns = np.flatnonzero(ink.any(axis=0))
    if rows.sum() < 16 or columns[-1] - columns[0] < 16:
        return image
    span = slice(max(0, int(columns[0]) - 4), int(columns[-1]) + 5)
    result = image.copy()
    result[rows, span] = augment(name, image[rows, span], rng, **parameters)
    return result
