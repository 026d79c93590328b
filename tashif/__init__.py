"""Tashif: documents as hard as you ask for, whose labels are still true.

The names in `__all__` are the whole public API. Every module inside the package is private.
"""

from typing import TYPE_CHECKING

__all__ = [
    "CheckFailedError",
    "Dataset",
    "Engine",
    "EngineError",
    "InputError",
    "MissingDependencyError",
    "Page",
    "Reply",
    "Result",
    "Sample",
    "TashifError",
    "Transcript",
    "Verdict",
    "build_set",
    "check_files",
    "compare_results",
    "degrade_page",
    "degrade_text",
    "evaluate_set",
    "export_set",
    "grade_images",
    "import_set",
    "load_page",
    "load_set",
    "preview_template",
    "register_effect",
    "register_engine",
    "register_kind",
    "register_operator",
    "release_set",
    "render_page",
    "report_results",
    "run_paper",
    "shrink_sample",
    "validate_text",
    "verify_set",
]

# No function may be called `render`, `validate` or `evaluate`: importing the sub-package of that
# name would take its place.
_HOMES = {
    "api.building": "build_set check_files release_set verify_set",
    "api.converting": "export_set import_set preview_template",
    "api.datasets": "Dataset Sample load_set",
    "api.diagnosing": "grade_images shrink_sample",
    "api.extending": "register_effect register_engine register_kind register_operator",
    "api.pages": "Page degrade_page load_page render_page",
    "api.paper": "run_paper",
    "api.results": "Result",
    "api.scoring": "compare_results evaluate_set report_results",
    "api.texts": "degrade_text validate_text",
    "api.values": "Transcript Verdict",
    "errors": "CheckFailedError EngineError InputError MissingDependencyError TashifError",
    "ocr.engines": "Engine Reply",
}

if TYPE_CHECKING:
    from tashif.api.building import build_set, check_files, release_set, verify_set
    from tashif.api.converting import export_set, import_set, preview_template
    from tashif.api.datasets import Dataset, Sample, load_set
    from tashif.api.diagnosing import grade_images, shrink_sample
    from tashif.api.extending import (
        register_effect,
        register_engine,
        register_kind,
        register_operator,
    )
    from tashif.api.pages import Page, degrade_page, load_page, render_page
    from tashif.api.paper import run_paper
    from tashif.api.results import Result
    from tashif.api.scoring import compare_results, evaluate_set, report_results
    from tashif.api.texts import degrade_text, validate_text
    from tashif.api.values import Transcript, Verdict
    from tashif.errors import (
        CheckFailedError,
        EngineError,
        InputError,
        MissingDependencyError,
        TashifError,
    )
    from tashif.ocr.engines import Engine, Reply
else:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `import tashif` and `tashif --help` stay quick."""
        from importlib import import_module

        home = next((home for home, names in _HOMES.items() if name in names.split()), None)
        if home is None:
            raise AttributeError(f"module 'tashif' has no attribute {name!r}")
        try:
            value = globals()[name] = getattr(import_module(f"tashif.{home}"), name)
        except ImportError as error:
            from tashif.workers.system import explain_import_error

            if explained := explain_import_error(error):
                raise explained from error
            raise
        return value

    def __dir__() -> list[str]:
        return __all__
