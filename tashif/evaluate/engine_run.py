"""Getting a prediction for every entry from an engine: saved, resumed, stopped when hopeless."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from tashif.dataset.load import LoadedSet
from tashif.errors import InputError
from tashif.evaluate import cases
from tashif.evaluate.asking import Question, ask_all
from tashif.evaluate.predictions import Prediction, PredictionSaver
from tashif.evaluate.results import Reader, Task
from tashif.ocr.engines import Engine, EngineSpec, EngineUnusableError, open_engine
from tashif.ocr.engines.function import FunctionEngine
from tashif.ocr.engines.registry import is_registered_here
from tashif.progress import Progress
from tashif.scoring.extracted import extraction_prompt
from tashif.workers import WorkerSettings

EngineChoice = EngineSpec | Engine | str | Callable[..., object]

FAILURES_BEFORE_STOPPING = 5


@dataclass(frozen=True, slots=True)
class EngineRun:
    task: Task
    preprocess: tuple[str, ...]
    save_in: Path | None
    resume: bool
    workers: WorkerSettings
    progress: Progress


def run_engine(
    choice: EngineChoice, loaded: LoadedSet, entries: Sequence[cases.Entry], run: EngineRun
) -> tuple[Reader, dict[str, Prediction]]:
    if isinstance(choice, str):
        choice = EngineSpec(choice)
    if isinstance(choice, EngineSpec) and choice.name == "openai" and run.task == "extract":
        schemas = filter(None, (cases.read_schema_of(loaded, entry) for entry in entries))
        choice = EngineSpec("openai", {"prompt": extraction_prompt(schemas), **choice.options})

    with ExitStack() as stack:
        engine, spec = open_choice(choice, stack)
        portable = isinstance(choice, EngineSpec) and not is_registered_here(choice)
        _check(engine, spec.name, entries, run, portable)
        cases.check_files(loaded, entries, run.task, run.progress)
        settings = spec.recorded_settings(engine)
        reader = Reader(engine=spec.name, settings=settings, preprocess=run.preprocess)

        saver = None
        if run.save_in is not None:
            ids = [entry.id for entry in entries]
            saver = PredictionSaver(
                run.save_in, ids, reader, run.task, resume=run.resume, progress=run.progress
            )
            stack.callback(saver.close)
        predictions = _resumed(saver, loaded, entries, run.progress) if saver and run.resume else {}

        left = [entry for entry in entries if entry.id not in predictions]
        questions = _questions(loaded, left, run.preprocess)
        answers = ask_all(engine, spec if portable else None, questions, run.workers, run.progress)
        stack.enter_context(closing(answers))
        watch = _FailureWatch(has_worked=bool(predictions))
        tracked = run.progress.track(answers, "reading", len(entries), len(predictions))
        for question, prediction in tracked if left else ():
            predictions[question.id] = prediction
            if saver:
                saver.save(question.id, question.sha256, prediction)
            if prediction.failure:
                run.progress.note(f"{question.id} failed: {prediction.error}")
            watch.see(prediction)
    return reader, predictions


def open_choice(
    choice: EngineSpec | Engine | Callable[..., object], stack: ExitStack
) -> tuple[Engine, EngineSpec]:
    """`stack` closes an engine that is opened here, but not the caller's own."""
    if isinstance(choice, EngineSpec):
        return stack.enter_context(open_engine(choice)), choice
    named = choice if hasattr(choice, "__qualname__") else type(choice)
    spec = EngineSpec(f"{named.__module__}:{getattr(named, '__qualname__', '')}")
    if isinstance(choice, Engine):
        return choice, spec
    if not callable(choice):
        raise InputError(f"An engine is a name, an EngineSpec or a function, not {choice!r}.")
    return FunctionEngine(choice), spec


def _check(
    engine: Engine, name: str, entries: Sequence[cases.Entry], run: EngineRun, portable: bool
) -> None:
    if run.task == "extract" and not engine.can_extract:
        raise InputError(
            f"{name} only transcribes. --task ocr scores the fields parsed from its text."
        )
    if run.workers.scheduler is not None and not portable:
        raise InputError(
            f"A cluster's workers cannot open {name}. Give it as module:function or by entry point."
        )
    for languages in dict.fromkeys(map(cases.languages_of, entries)):
        engine.check(languages)


def _resumed(
    saver: PredictionSaver, loaded: LoadedSet, entries: Sequence[cases.Entry], progress: Progress
) -> dict[str, Prediction]:
    if saver.settings_changed:
        progress.note("The saved predictions come from other settings, so none is reused.")
        return {}
    reused = {
        question.id: prediction
        for question in _questions(loaded, entries, ())
        if (prediction := saver.earlier(question.id, question.sha256))
    }
    progress.note(f"Reusing {len(reused):,} of {len(entries):,} predictions.")
    return reused


def _questions(
    loaded: LoadedSet, entries: Sequence[cases.Entry], preprocess: tuple[str, ...]
) -> Iterator[Question]:
    for entry in entries:
        content = cases.read_input(loaded, entry)
        languages = cases.languages_of(entry)
        yield Question(entry.id, content, cases.input_hash(content), languages, preprocess)


@dataclass(slots=True)
class _FailureWatch:
    """Stops a run in which the engine has never worked, or the server has stopped answering."""

    has_worked: bool
    in_a_row: int = 0

    def see(self, prediction: Prediction) -> None:
        if prediction.failure is None:
            self.has_worked, self.in_a_row = True, 0
        elif prediction.failure == "transport" or not self.has_worked:
            self.in_a_row += 1
        if self.in_a_row >= FAILURES_BEFORE_STOPPING:
            raise EngineUnusableError(
                f"Stopped after {self.in_a_row} pages in a row failed. The last: {prediction.error}"
                + ("\nOnce that is put right, add --resume to go on." if self.has_worked else "")
            )
