"""One try at one task, and what its failure means for the run."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tashif.errors import EngineError, MissingDependencyError, TashifError
from tashif.ocr.engines import EngineUnusableError
from tashif.workers.system import explain_import_error

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    lasting: bool = False  # the task itself is at fault, so another try would end the same way
    fatal: type[TashifError] | None = None  # every task would end so: the error that stops the run


def attempt(function: Callable[[Task], Result], task: Task) -> Result | Failure:
    try:
        return function(task)
    except Exception as error:
        return failure_from(error)


def failure_from(error: Exception) -> Failure:
    if isinstance(error, ImportError):
        error = explain_import_error(error) or MissingDependencyError(str(error))
    for fatal in (MissingDependencyError, EngineUnusableError):
        if isinstance(error, fatal):
            return Failure(str(error), lasting=True, fatal=fatal)
    if isinstance(error, TashifError):
        return Failure(str(error), lasting=not isinstance(error, EngineError))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return Failure(f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})")


def with_one_retry(run: Callable[[], Result | Failure]) -> Result | Failure:
    result = run()
    return run() if isinstance(result, Failure) and not result.lasting else result
