"""Putting pages to an engine: in this process, on its own threads, or on workers."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from tashif.errors import EngineError, TashifError
from tashif.evaluate.cases import Content
from tashif.evaluate.predictions import Prediction, well_formed
from tashif.ocr.engines import Engine, EngineSpec, TransportError, UnfinishedReplyError, open_engine
from tashif.progress import Progress
from tashif.workers import Failure, WorkerSettings, open_workers

# Engines keep their own time-outs. This only ends a worker that is stuck past all of them.
_LAST_DEADLINE = 3600.0


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    content: Content
    sha256: str
    languages: tuple[str, ...] = ()
    preprocess: tuple[str, ...] = ()


Answered = tuple[Question, Prediction]


def ask_all(
    engine: Engine,
    spec: EngineSpec | None,
    questions: Iterable[Question],
    workers: WorkerSettings,
    progress: Progress,
) -> Generator[Answered, None, None]:
    """Answers as they arrive. Without a `spec`, no worker can open the engine."""
    if spec is not None and _wants_workers(engine, workers):
        yield from _on_workers(engine, spec, questions, workers, progress)
    elif engine.concurrency > 1:
        yield from _on_threads(partial(ask, engine), questions, engine.concurrency)
    else:
        yield from ((question, ask(engine, question)) for question in questions)


def ask(engine: Engine, question: Question) -> Prediction:
    """One page's failure is a prediction too. What would fail every page is raised."""
    content = question.content
    started = time.perf_counter()
    try:
        if isinstance(content, str):
            reply = engine.read_transcript(content)
        else:
            pages = content if isinstance(content, tuple) else (content,)
            if question.preprocess:
                from tashif.evaluate.preprocess import preprocess  # OpenCV is slow to import

                pages = tuple(preprocess(page, question.preprocess) for page in pages)
                started = time.perf_counter()
            if len(pages) > 1:
                reply = engine.read_pages(pages, question.languages)
            else:
                reply = engine.read(pages[0], question.languages)
        text = well_formed(reply.text)
    except TransportError as error:
        return Prediction(failure="transport", error=well_formed(str(error)))
    except UnfinishedReplyError as error:
        kept = well_formed(error.text)
        return Prediction(failure="engine", error=well_formed(str(error)), unfinished=kept)
    except EngineError as error:
        return Prediction(failure="engine", error=well_formed(str(error)))
    except TashifError:
        raise
    except Exception as error:  # another package's engine
        return Prediction(failure="engine", error=well_formed(repr(error)))
    return Prediction(text, reply.cut, round(time.perf_counter() - started, 4))


def _wants_workers(engine: Engine, workers: WorkerSettings) -> bool:
    if workers.scheduler is not None:
        return True
    if workers.jobs == 0 or engine.concurrency > 1:
        return False
    return engine.one_per_core or workers.jobs is not None or workers.deadline is not None


def _on_workers(
    engine: Engine,
    spec: EngineSpec,
    questions: Iterable[Question],
    settings: WorkerSettings,
    progress: Progress,
) -> Iterator[Answered]:
    if settings.scheduler is None and settings.jobs is None and not engine.one_per_core:
        settings = WorkerSettings(1, None, settings.deadline)
    # A cluster's workers must have the same Tesseract models as this machine.
    models = tuple((engine.settings() or {}).get("models", ())) if spec.name == "tesseract" else ()
    deadline = max(_LAST_DEADLINE, 10 * (spec.timeout or 0))
    with open_workers(settings, models, progress) as workers:
        for outcome in workers.map(partial(_ask_on_worker, spec), questions, deadline):
            result = outcome.result
            if isinstance(result, Failure):
                result = Prediction(failure="engine", error=result.reason)
            yield outcome.task, result


_warm_engine = cache(open_engine)


def _ask_on_worker(spec: EngineSpec, question: Question) -> Prediction:
    return ask(_warm_engine(spec), question)


def _on_threads(
    answer: Callable[[Question], Prediction], questions: Iterable[Question], threads: int
) -> Iterator[Answered]:
    """Daemon threads, because an executor's would hold up Ctrl-C until their requests ended."""
    arrived: queue.SimpleQueue[Answered | BaseException] = queue.SimpleQueue()

    def work(question: Question) -> None:
        try:
            arrived.put((question, answer(question)))
        except BaseException as error:
            arrived.put(error)

    waiting, running = iter(questions), 0
    while True:
        for question in islice(waiting, threads - running):
            threading.Thread(target=work, args=(question,), daemon=True).start()
            running += 1
        if not running:
            return
        outcome = arrived.get()
        running -= 1
        if isinstance(outcome, BaseException):
            raise outcome
        yield outcome
