"""Scoring JSON that has keys of its own: a map from its patterns to the answer's."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz

from tashif.documents.problems import Problems
from tashif.documents.schema import Schema
from tashif.documents.text_files import read_text
from tashif.errors import InputError
from tashif.messages import some_of
from tashif.scoring.outcomes import Labels, value_text, values_of
from tashif.scoring.values import meanings

FieldMap = Mapping[str, str]  # such as {"Items/*/Qty": "items/*/quantity"}
_Steps = tuple[str | int, ...]

_MAX_BYTES = 1 << 20
_EXAMPLE = 'It should be a JSON object of texts, such as {"Items/*/Qty": "items/*/quantity"}.'
_LEAST_LIKENESS = 0.8  # of two keys whose values never agree
_LEAST_AGREEMENT = 0.3  # of two keys that are not alike


def read_field_map(given: str | Path | FieldMap, schemas: Iterable[Schema]) -> dict[str, str]:
    """Raises InputError for a map that leads anywhere but to parts of these schemas."""
    name, found = "field_map", given
    if isinstance(given, str | Path):
        name = str(given)
        try:
            found = json.loads(read_text(Path(given), _MAX_BYTES))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name}: not valid JSON ({error}). {_EXAMPLE}") from error
    if not isinstance(found, Mapping) or not all(isinstance(v, str) for v in found.values()):
        raise InputError(f"{name}: {_EXAMPLE}")
    patterns = list(dict.fromkeys(p for schema in schemas for p, _ in schema.values()))
    field_map = {source.strip("/"): target.strip("/") for source, target in found.items()}
    problems = Problems(name)
    for source, target in field_map.items():
        if not any(f"{pattern}/".startswith(f"{target}/") for pattern in patterns):
            problems.add(
                f"{source!r} leads to {target!r}, which no answer has. The reply's key comes "
                f"first, and then one of {some_of(patterns, 40)}."
            )
        elif source.split("/").count("*") != target.split("/").count("*"):
            problems.add(f"{source!r} and {target!r} need as many * as each other, one a list.")
    problems.raise_any()
    return field_map


def mapped(given: Any, field_map: FieldMap) -> Any:
    """`given` under the answer's keys. The longest pattern that fits wins; other keys stay."""
    rules = [(source.casefold().split("/"), to.split("/")) for source, to in field_map.items()]
    rules.sort(key=lambda rule: -len(rule[0]))
    kept, moved = [], []
    for steps, value in _leaves(given):
        for source, target in rules:
            if len(source) <= len(steps) and all(map(_fits, source, steps)):
                rows = (step for own, step in zip(source, steps, strict=False) if own == "*")
                head = [next(rows) if step == "*" else _fold(step) for step in target]
                moved.append(((*head, *map(_fold, steps[len(source) :])), value))
                break
        else:
            kept.append((tuple(map(_fold, steps)), value))
    tree: dict[Any, Any] = {}
    # A null must not undo the value that another key gave for the same place.
    for steps, value in sorted([*kept, *moved], key=lambda leaf: leaf[1] is not None):
        node = tree
        for step in steps[:-1]:
            if not isinstance(node.get(step), dict):
                node[step] = {}
            node = node[step]
        node[steps[-1]] = value
    return _with_lists(tree)


def _fits(own: str, step: str | int) -> bool:
    return isinstance(step, int) if own == "*" else own == str(_fold(step))


def _fold(step: str | int) -> str | int:
    return step.strip().casefold() if isinstance(step, str) else step


def _leaves(node: Any, steps: _Steps = ()) -> Iterator[tuple[_Steps, Any]]:
    if isinstance(node, dict | list):
        for key, each in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _leaves(each, (*steps, key))
    else:
        yield steps, node


def _with_lists(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if rows := sorted(key for key in node if isinstance(key, int)):
        return [_with_lists(node[row]) for row in rows]
    return {key: _with_lists(each) for key, each in node.items()}


def proposed_map(pairs: Iterable[tuple[Labels, Any]]) -> tuple[list[str], dict[str, str]]:
    """The given patterns that match nothing, and a map from them to the values never given.

    Both are empty unless some value was never given. Keys pair by their values, then their names.
    """
    unmatched: dict[str, None] = {}
    wanted: Counter[str] = Counter()
    agreed: Counter[tuple[str, str]] = Counter()
    matched: set[str] = set()
    for labels, given in pairs:
        patterns = {part: pattern for pattern, part in labels.schema.values()}
        known = {pattern.casefold(): pattern for pattern in patterns.values()}
        spare: dict[str, list[str]] = {}
        for steps, value in _leaves(given):
            source = "/".join("*" if isinstance(step, int) else step for step in steps)
            if source.casefold() in known:
                matched.add(known[source.casefold()])
            elif text := value_text(value):
                spare.setdefault(source, []).append(text)
        unmatched |= dict.fromkeys(spare)
        for path, part, value in values_of(labels.answer, labels.schema):
            if text := value_text(value):
                wanted[patterns[part]] += 1
                texts = [text, *labels.printed.get(path, ())]
                own = frozenset().union(*(meanings(each, part.kind) for each in texts))
                for source, others in spare.items():
                    agrees = any(own & meanings(other, part.kind) for other in others)
                    agreed[source, patterns[part]] += agrees
    never_given = [pattern for pattern in wanted if pattern not in matched]
    candidates = [
        (share + likeness / 2, source, target)
        for source in unmatched
        for target in never_given
        if source.count("*") == target.count("*")
        for share in [agreed[source, target] / wanted[target]]
        for likeness in [fuzz.WRatio(*(_last_key(p) for p in (source, target))) / 100]
        if share >= _LEAST_AGREEMENT or likeness >= _LEAST_LIKENESS
    ]
    proposal: dict[str, str] = {}
    for _, source, target in sorted(candidates, reverse=True):
        if source not in proposal and target not in proposal.values():
            proposal[source] = target
    in_order = {source: proposal[source] for source in unmatched if source in proposal}
    return list(unmatched) if never_given else [], in_order


def _last_key(pattern: str) -> str:
    return pattern.rstrip("/*").rpartition("/")[2].casefold().replace("_", "")
