"""Evaluating a model on a set, from the files to the result."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import get_args

from tashif.dataset.atomic import write_atomically
from tashif.dataset.load import LoadedSet, load_set
from tashif.dataset.schema import Sample
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import CheckFailedError, InputError, TashifError
from tashif.evaluate import cases, outputs
from tashif.evaluate.engine_run import EngineChoice, EngineRun, run_engine
from tashif.evaluate.groups import summed_result
from tashif.evaluate.hints import give_hints
from tashif.evaluate.on_photos import expected_on_photos
from tashif.evaluate.parts import EVERYTHING, Choice, chosen_part
from tashif.evaluate.predictions import Prediction, open_predictions
from tashif.evaluate.results import Inputs, Protocol, Result, SampleResult, Task
from tashif.evaluate.scored_set import ScoredSet, entry_digest, set_digest
from tashif.evaluate.scorer import Case, Scorer
from tashif.evaluate.whole_documents import whole_documents as group_pages
from tashif.messages import counted
from tashif.progress import SILENT, Progress
from tashif.scoring.comparable import Rules
from tashif.scoring.field_map import FieldMap, read_field_map
from tashif.scoring.text import Confusions
from tashif.textops import normal_forms
from tashif.workers import IN_PROCESS, Failure, WorkerSettings, open_workers

_BATCH = 100
_MANY_LOST = 3  # fewer pages without a reply never fail a run that has others


def evaluate(
    set_path: str | Path,
    engine: EngineChoice | None = None,
    *,
    predictions: str | Path | Mapping[str, object] | None = None,
    choice: Choice = EVERYTHING,
    task: Task = "ocr",
    inputs: Inputs | None = None,
    field_map: str | Path | FieldMap | None = None,
    whole_documents: bool = False,
    normalize: normal_forms.Profile = "standard",
    case_blind: bool = False,
    preprocess: Sequence[str] = (),
    min_accuracy: float | None = None,
    save_predictions: str | Path | None = None,
    resume: bool = False,
    json_file: str | Path | None = None,
    report_file: str | Path | None = None,
    workers: WorkerSettings = IN_PROCESS,
    progress: Progress = SILENT,
) -> Result:
    """Score `engine`, or `predictions`, on a set or the part of it that `choice` names.

    An engine is a name, an `EngineSpec`, an `Engine`, or a function from a Pillow image to text.
    """
    if (engine is None) == (predictions is None):
        raise InputError("Give either an engine (--engine) or saved replies (--predictions).")
    if engine is None and (preprocess or resume or save_predictions):
        raise InputError("--preprocess, --save-predictions and --resume need --engine.")
    if resume and save_predictions is None:
        raise InputError("There is nothing to resume from: name the folder of saved predictions.")
    if task not in get_args(Task) or inputs not in (None, *get_args(Inputs)):
        raise InputError("The task is ocr or extract, and the inputs are images or transcripts.")
    if task != "extract" and (field_map is not None or whole_documents):
        raise InputError("--field-map and --whole-documents need --task extract.")
    rules = Rules(normal_forms.check_profile(normalize), case_blind)
    loaded = load_set(set_path)
    inputs, entries = cases.choose_entries(loaded, task, inputs)
    steps = _checked_steps(preprocess, inputs)
    if whole_documents:
        if inputs == "transcripts":
            raise InputError("--whole-documents works on images, not on transcripts.")
        entries = group_pages([entry for entry in entries if isinstance(entry, Sample)], progress)
    every_id = [entry.id for entry in entries]
    entries, part = chosen_part(loaded, entries, choice, progress)
    loaded.check_hashes([page for entry in entries for page in cases.pages_of(entry)], progress)
    schemas = filter(None, (cases.read_schema_of(loaded, entry) for entry in entries))
    keys = None if field_map is None else read_field_map(field_map, schemas)
    scorer = Scorer(task, rules, loaded.catalogue or builtin_catalogue(), keys)
    if min_accuracy is not None:
        _check_ladder(loaded, entries, min_accuracy)
    outputs.check_outputs(
        {"--json": (json_file, outputs.RESULT_MARK), "--report": (report_file, outputs.REPORT_MARK)}
    )

    prediction_for: Callable[[str], Prediction]
    if engine is None:
        assert predictions is not None
        given = open_predictions(predictions, every_id, task, progress)
        reader, prediction_for = given.reader, given.get
    else:
        save_in = None if save_predictions is None else Path(save_predictions)
        run = EngineRun(task, steps, save_in, resume, workers, progress)
        reader, made = run_engine(engine, loaded, entries, run)
        prediction_for = made.__getitem__

    def case_for(entry: cases.Entry) -> Case:
        return Case(entry, cases.read_expected(loaded, entry, task), prediction_for(entry.id))

    samples, confusions, digest = _score(entries, case_for, scorer, workers, progress)
    protocol = Protocol(
        **dict(reader),
        task=task,
        inputs=inputs,
        normalize=rules.profile,
        normalize_version=normal_forms.VERSION,
        case_blind=case_blind,
        set_name=loaded.root.resolve().name,
        set_digest=digest,
        tashif_version=version("tashif"),
        field_map=keys,
        whole_documents=whole_documents or None,
        part=part,
    )
    result = summed_result(protocol, samples, confusions, min_accuracy)
    result = result.model_copy(update={"like": expected_on_photos(loaded.manifest, samples)})
    give_hints(result, entries, case_for, progress)
    if json_file is not None:
        write_atomically(Path(json_file), result.to_json().encode())
    if report_file is not None:
        from tashif.evaluate.report import write_report

        scored = ScoredSet(loaded, {entry.id: entry for entry in entries})
        write_report(Path(report_file), [result], scored, progress=progress)
    return result


def require_some_reply(result: Result) -> None:
    if result.overall.failures == result.overall.count:
        raise CheckFailedError(f"Every page failed. The first: {result.samples[0].error}")


def shortfall(result: Result) -> str | None:
    """Why the scores say little about the model, if too many pages have no reply."""
    samples = result.samples
    lost = [sample for sample in samples if sample.failure]
    outage = list(takewhile(lambda s: s.failure in ("engine", "transport"), reversed(samples)))
    if len(outage) >= _MANY_LOST:
        what = f"The last {counted(len(outage), 'page')} all failed, from {outage[-1].id} on"
        lost = outage[::-1]
    elif len(lost) >= _MANY_LOST and 2 * len(lost) > len(samples):
        what = f"{len(lost):,} of {counted(len(samples), 'page')} had no reply"
    else:
        return None
    if lost[0].failure == "missing":
        return f"{what}, and scored as empty. The first is {lost[0].id}: add the missing replies."
    return (
        f"{what}, and scored as empty. The first: {lost[0].error}\n"
        "Once that is put right, run the engine again with --resume."
    )


def _checked_steps(names: Sequence[str], inputs: Inputs) -> tuple[str, ...]:
    if not names:
        return ()
    if inputs == "transcripts":
        raise InputError("--preprocess works on images, not on transcripts.")
    from tashif.evaluate.preprocess import check_steps

    return check_steps(names)


def _check_ladder(loaded: LoadedSet, entries: Sequence[cases.Entry], min_accuracy: float) -> None:
    if not 0 < min_accuracy < 1:
        raise InputError(
            f"--min-accuracy is a share between 0 and 1, such as 0.95, not {min_accuracy:g}."
        )
    on_rungs = (entry for entry in entries if entry.rung is not None)
    if not any(cases.read_schema_of(loaded, entry) for entry in on_rungs):
        raise InputError(
            f"--min-accuracy needs samples with a rung and an answer, and {loaded.root} has none. "
            "`tashif build` gives answers to the documents that it draws, and to --scans that "
            "come with --records."
        )


def _score(
    entries: Sequence[cases.Entry],
    case_for: Callable[[cases.Entry], Case],
    scorer: Scorer,
    workers: WorkerSettings,
    progress: Progress,
) -> tuple[list[SampleResult], Confusions, str]:
    """Each entry's result in the set's order, the confusions, and a hash of what was expected."""
    digests: list[bytes] = []

    def batches() -> Iterator[list[Case]]:
        batch: list[Case] = []
        for entry in progress.track(entries, "scoring", len(entries)):
            batch.append(case_for(entry))
            digests.append(entry_digest(entry, batch[-1].expected))
            if len(batch) == _BATCH or len(digests) == len(entries):
                yield batch
                batch = []

    # Starting workers takes as long as scoring many hundreds of pages, so it is done on request.
    spread = workers.scheduler is not None or ((workers.jobs or 0) > 1 and len(entries) > _BATCH)
    scored: dict[int, list[SampleResult]] = {}
    confusions: Confusions = Counter()
    with open_workers(workers if spread else IN_PROCESS, progress=progress) as pool:
        for outcome in pool.map(scorer.score_all, batches()):
            if isinstance(outcome.result, Failure):
                first = outcome.task[0].entry.id
                raise TashifError(f"Scoring failed at or after {first}: {outcome.result.reason}")
            scored[outcome.index] = outcome.result[0]
            confusions.update(outcome.result[1])
    samples = [sample for index in sorted(scored) for sample in scored[index]]
    return samples, confusions, set_digest(digests)
