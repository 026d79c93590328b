"""`tashif shrink`: from a sample of a set to the least damage that breaks an engine."""

import difflib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet, load_set
from tashif.dataset.schema import Sample
from tashif.dataset.stored_sources import load_source
from tashif.errors import EngineError, InputError
from tashif.evaluate.engine_run import open_choice
from tashif.evaluate.shrink_folder import ReadPage, ShrinkRecord, earlier_files, write_folder
from tashif.messages import counted, some_of
from tashif.ocr.engines import Engine, EngineSpec
from tashif.progress import SILENT, Progress
from tashif.search.recipe import Recipe
from tashif.search.shrink import NothingToShrinkError, Shrinker, Trial, described

_LAYOUTS = {
    "size": "print of {:g} points",
    "digits": "{} digits",
    "density": "a line spacing of {:g}",
    "ruling": "the ruling {}",
    "turn": "a turn of {} degrees",
}


def shrink(
    set_path: Path,
    sample_name: str,
    choice: EngineSpec | Engine | Callable[..., object],
    out: Path | None = None,
    *,
    calls: int,
    field: str | None = None,
    progress: Progress = SILENT,
) -> tuple[ShrinkRecord, str]:
    """Writes the pages to `out`, also when it is interrupted. Returns the record and a summary."""
    loaded = load_set(set_path)
    sample = _find(loaded, sample_name)
    source, annotation = load_source(loaded, sample), loaded.annotation(sample)
    if source is None or annotation is None or annotation.recipe is None:
        raise InputError(
            f"{sample.id} has no recipe, so its damage cannot be undone. Shrink a sample that "
            "Tashif damaged; `tashif build --scans` does that to your own pages."
        )
    if not annotation.recipe.steps:
        raise NothingToShrinkError(
            f"{sample.id} is undamaged. Choose a sample with damage or traps."
        )
    out = out or Path(f"{sample.id}-shrunk")
    if out.resolve().is_relative_to(loaded.root.resolve()):
        raise InputError(f"{out} is inside the set, which must stay as built. Give another --out.")
    earlier_files(out)

    # Every page is read in the same languages, so that only the pixels differ.
    languages = sample.languages or source.languages
    with ExitStack() as stack:
        engine, spec = open_choice(choice, stack)
        engine.check(languages)

        def read(image: bytes) -> str:
            """A lone surrogate could not be stored."""
            return engine.read(image, languages).text.encode(errors="replace").decode()

        try:
            shrinker = Shrinker(
                source,
                annotation.recipe,
                read,
                calls=calls,
                field=field,
                case_blind=bool(sample.case_blind),
            )
        except EngineError as error:
            raise EngineError(f"{spec.name} gave no reply to start from: {error}") from error
        if sha256(shrinker.sample.image) != sample.sha256:
            progress.note("The set was built with other versions: this is the recipe drawn anew.")
        run = {"sample": sample.id, "engine": spec.name, "settings": spec.recorded_settings(engine)}
        finished = repeats = False
        try:
            for trial in shrinker.improvements():
                progress.note(f"call {shrinker.calls} of at most {calls}: {_steps(trial.recipe)}")
            repeats, finished = shrinker.repeats(), True
        finally:
            minimal = finished and not shrinker.ran_out and not shrinker.failed
            record = _record(shrinker, minimal=minimal, repeats=repeats, **run)
            write_folder(out, record, _images(shrinker))
            if not finished:
                progress.note(f"The least damage found so far is in {out}.")
    return record, _summary(shrinker, out, repeats)


def _find(loaded: LoadedSet, name: str) -> Sample:
    """By id, or by the path of its image."""
    samples = {sample.id: sample for sample in loaded.manifest.samples}
    if sample := samples.get(name) or samples.get(Path(name).stem):
        return sample
    near = difflib.get_close_matches(name, samples, 1)
    cure = f"Did you mean {near[0]}?" if near else "Its ids are the names in images/."
    raise InputError(f"{loaded.root} has no sample {name!r}. {cure}")


def _pages(shrinker: Shrinker) -> dict[str, Trial]:
    return {"clean": shrinker.clean, "original": shrinker.sample, "shrunk": shrinker.best}


def _images(shrinker: Shrinker) -> dict[str, bytes]:
    return {name + trial.suffix: trial.image for name, trial in _pages(shrinker).items()}


def _record(shrinker: Shrinker, **run: Any) -> ShrinkRecord:
    pages: dict[str, Any] = {}
    for name, trial in _pages(shrinker).items():
        reading = trial.fields[shrinker.field]
        pages[name] = ReadPage(
            image=name + trial.suffix,
            damage=trial.damage,
            recipe=trial.recipe,
            printed="" if reading.field.loss else reading.field.text,
            read=reading.read,
            truth=trial.truth,
            reply=trial.reply,
        )
    files = {name: sha256(content) for name, content in _images(shrinker).items()}
    return ShrinkRecord(
        field=shrinker.field,
        path=shrinker.sample.fields[shrinker.field].field.path or None,
        cause=_cause(shrinker),
        calls=shrinker.calls,
        budget=shrinker.budget,
        files=files,
        **run | pages,
    )


def _steps(recipe: Recipe) -> str:
    edits = (f"{edit.operator} at {edit.target}" for edit in recipe.writing)
    layout = (f"{step.name} {step.value}" for step in recipe.layout)
    effects = (f"{step.effect} {step.severity:.2f}" for step in recipe.pixels)
    return ", ".join([*edits, *(t.name for t in recipe.traps), *layout, *effects]) or "no steps"


def _cause(shrinker: Shrinker) -> str:
    """What breaks the engine, in one sentence."""
    recipe, field = shrinker.best.recipe, shrinker.best.fields[shrinker.field].field
    *others, last = (
        *(f"the writing edit {edit.operator}" for edit in recipe.writing),
        *(f"the trap {trap.name}" for trap in recipe.traps),
        *(_LAYOUTS[step.name].format(step.value) for step in recipe.layout),
        *(f"{step.effect} at {step.severity:.2f}" for step in recipe.pixels),
    )
    cause = f"{', '.join(others)} and {last} together make" if others else f"{last} alone makes"
    slip = "make up" if field.loss else "misread"
    return f"On this page, {cause} the engine {slip} {field.path or field.id}."


def _summary(shrinker: Shrinker, out: Path, repeats: bool) -> str:
    lines = []
    for name, trial in _pages(shrinker).items():
        lines += [
            f"{out / (name + trial.suffix)}",
            f"  damage {trial.damage:.3f}: {_steps(trial.recipe)}",
            f"  {shrinker.field} {described(trial.fields[shrinker.field])}",
        ]
    lines += ["", _cause(shrinker), f"Used {shrinker.calls} of {shrinker.budget} calls."]
    if shrinker.ran_out:
        lines[-1] += " Less damage may do: raise --calls."
    elif shrinker.failed:
        lines[-1] += (
            f" Less damage may do: the engine failed on {counted(shrinker.failed, 'page')}."
        )
    else:
        lines[-1] += " No one step can be dropped or lowered further."
    if not repeats:
        lines.append("The engine did not repeat the error on a second try, so it may be chance.")
    if others := [field for field in shrinker.broken if field != shrinker.field]:
        lines.append(f"The original also breaks {some_of(others, 8)}: see --field.")
    return "\n".join(lines)
