"""One try at one task, and what its failure means for the run."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tashif.dataset.system import explain_import_error
from tashif.errors import EngineError, MissingDependencyError, TashifError

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    lasting: bool = False  # the task itself is at fault, so another try would end the same way
    fatal: bool = False  # something must be installed, so every task would end the same way


def attempt(function: Callable[[Task], Result], task: Task) -> Result | Failure:
    try:
        return function(task)
    except Exception as error:
        return failure_from(error)


def failure_from(error: Exception) -> Failure:
    if isinstance(error, ImportError):
        return Failure(str(explain_import_error(error) or error), lasting=True, fatal=True)
    if isinstance(error, TashifError):
        lasting = not isinstance(error, EngineError)
        return Failure(str(error), lasting, fatal=isinstance(error, MissingDependencyError))
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return Failure(f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})")


def with_one_retry(run: Callable[[], Result | Failure]) -> Result | Failure:
    result = run()
    return run() if isinstance(result, Failure) and not result.lasting else result
