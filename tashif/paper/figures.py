"""The figures of the paper's Results, as plain JSON data. Rates and shares run from 0 to 1."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from tashif.paper.experiment import DocumentRun, PaperSettings
from tashif.paper.orders import KINDS
from tashif.search.transcript_settings import RUNGS
from tashif.search.transcripts import Kept, Offspring
from tashif.textops.flatten import flatten
from tashif.textops.operator import FAMILIES
from tashif.textops.operators import OPERATORS
from tashif.validate.alignment import FIELDS

Figures = dict[str, Any]

HEADLINES = (
    "clean_recoverable",
    "recoverable_share",
    "hardest_cer_evolved",
    "hardest_cer_random",
    "cer_ratio",
    "evolved_wins_by_fitness",
    "cells_filled",
    "random_recoverable_first",
    "random_recoverable_last",
)


def _mean(values: Iterable[float]) -> float | None:
    """None where there is nothing to average, as in a rung that a short run never reached."""
    listed = list(values)
    return statistics.fmean(listed) if listed else None


def _share(part: float | None, whole: float | None) -> float | None:
    return part / whole if whole and part is not None else None


def _recoverable(trials: Iterable[Offspring]) -> float | None:
    return _mean(not trial.lost for trial in trials)


def _cer(kept: Kept | None) -> float:
    return kept.difficulty.cer if kept else 0.0


def _fitness(kept: Kept | None) -> float:
    return kept.fitness if kept else 0.0


def _whole_text_cer(kept: Kept) -> float:
    clean = kept.child.draft.origin.text
    return Levenshtein.distance(kept.text, clean) / len(clean)


def count_figures(runs: Sequence[DocumentRun], settings: PaperSettings) -> Figures:
    children = [trial for run in runs for trial in run.children]
    rejected = [trial for trial in children if trial.lost]
    random_trials = [trial for run in runs for trial in run.random_trials]
    elites = [kept for run in runs for kept in run.elites]
    hardest = [run.hardest for run in runs if run.hardest]
    evolved_cer = _mean(_cer(run.hardest) for run in runs)
    random_cer = _mean(_cer(run.hardest_random) for run in runs)
    by_level = [
        _recoverable(trial for trial in random_trials if trial.generation == level)
        for level in range(1, settings.search.budget + 1)
    ]
    rungs = range(1, RUNGS + 1)
    return {
        "documents": len(runs),
        "clean_recoverable": sum(run.clean_recoverable for run in runs),
        "clean_characters": _mean(len(flatten(run.document.lines)) for run in runs),
        "items_per_document": _mean(len(run.document.answer["items"]) for run in runs),
        "children": len(children),
        "recoverable": len(children) - len(rejected),
        "recoverable_share": _recoverable(children),
        "competed_share": _mean(trial.competed for trial in children),
        "applications": sum(len(trial.applied) for trial in children),
        "restorations": sum(trial.restorations for trial in children),
        "random_variants": len(random_trials),
        "hardest_cer_evolved": evolved_cer,
        "hardest_cer_random": random_cer,
        "cer_ratio": _share(evolved_cer, random_cer),
        "evolved_wins_by_cer": sum(_cer(r.hardest) > _cer(r.hardest_random) for r in runs),
        "evolved_wins_by_fitness": sum(
            _fitness(run.hardest) > _fitness(run.hardest_random) for run in runs
        ),
        "cells": len(runs) * len(FAMILIES) * RUNGS,
        "cells_filled": len(elites),
        "ladder_cer": [_mean(_cer(k) for k in elites if k.cell.rung == rung) for rung in rungs],
        "random_recoverable": by_level,
        "random_recoverable_first": by_level[0],
        "random_recoverable_last": by_level[-1],
        "by_generation": [
            _generation(runs, children, number)
            for number in range(1, settings.search.generations + 1)
        ],
        "operators": _operators(children, elites, hardest, settings.search.operators),
        "rejected": len(rejected),
        "lost_fields": {name: _mean(name in t.lost for t in rejected) for name in FIELDS},
        "by_template": {kind: _template(runs, kind) for kind in KINDS},
        "line_wise_cer": {"archive": _mean(map(_cer, elites)), "hardest": evolved_cer},
        "whole_text_cer": {
            "archive": _mean(map(_whole_text_cer, elites)),
            "hardest": _mean(_whole_text_cer(r.hardest) if r.hardest else 0.0 for r in runs),
        },
        "archive": {
            family: [_cell([k for k in elites if k.cell == (family, rung)]) for rung in rungs]
            for family in FAMILIES
        },
        "by_document": [
            {
                "id": run.document.id,
                "template": run.kind,
                "evolved_cer": _cer(run.hardest),
                "random_cer": _cer(run.hardest_random),
                "evolved_fitness": _fitness(run.hardest),
                "random_fitness": _fitness(run.hardest_random),
            }
            for run in runs
        ],
    }


def _generation(runs: Sequence[DocumentRun], children: list[Offspring], number: int) -> Figures:
    snapshots = [run.snapshots[number - 1] for run in runs if run.snapshots]
    cers = [cer for snapshot in snapshots for cer in snapshot.cell_cers]
    return {
        "generation": number,
        "hardest_cer": _mean(snapshot.hardest_cer for snapshot in snapshots),
        "archive_cer": _mean(cers),
        "archive_median_cer": statistics.median(cers) if cers else None,
        "recoverable_share": _recoverable(t for t in children if t.generation == number),
        "hardest_applications": _mean(n for each in snapshots for n in each.hardest_steps),
    }


def _operators(
    children: list[Offspring], elites: list[Kept], hardest: list[Kept], names: Sequence[str]
) -> Figures:
    def carried(variants: list[Kept]) -> Counter[str]:
        return Counter(edit.operator for kept in variants for edit in kept.child.draft.edits)

    mixes = {
        "proposed": Counter(name for trial in children for name in trial.applied),
        "archive": carried(elites),
        "hardest": carried(hardest),
    }
    singles = [trial for trial in children if len(trial.applied) == 1]
    alone = Counter(trial.applied[0] for trial in singles)
    broke = Counter(trial.applied[0] for trial in singles if trial.lost)
    return {
        name: {
            "family": OPERATORS[name].family,
            **{key: _share(mix[name], mix.total()) for key, mix in mixes.items()},
            "applied_alone": alone[name],
            "broke": broke[name],
            "breaks": _share(broke[name], alone[name]),
        }
        for name in names
    }


def _template(runs: Sequence[DocumentRun], kind: str) -> Figures:
    own = [run for run in runs if run.kind == kind]
    return {
        "documents": len(own),
        "characters": _mean(len(flatten(run.document.lines)) for run in own),
        "hardest_cer": _mean(_cer(run.hardest) for run in own),
    }


def _cell(holders: list[Kept]) -> Figures:
    return {"filled": len(holders), "cer": _mean(map(_cer, holders))}


def spread(by_seed: dict[int, Figures]) -> Figures:
    """The headline figures across seeds. The deviation is the sample's."""

    def summary(name: str) -> Figures:
        values = [figures[name] for figures in by_seed.values()]
        known = [value for value in values if value is not None]
        return {
            "values": values,
            "mean": _mean(known),
            "deviation": statistics.stdev(known) if len(known) > 1 else None,
            "min": min(known, default=None),
            "max": max(known, default=None),
        }

    return {"seeds": list(by_seed), "figures": {name: summary(name) for name in HEADLINES}}
