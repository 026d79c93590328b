"""Results and comparisons: their JSON as dicts, which also show themselves in a notebook."""

from collections.abc import Mapping
from typing import Any, Literal

from tashif.api.arguments import checked
from tashif.api.notebook import text_html
from tashif.evaluate import results
from tashif.evaluate.summary import result_summary

_TRAP_VERDICTS = ("right", "fooled", "wrong", "missing")


class Summarised(dict[str, Any]):
    """JSON that a notebook shows as its command's summary."""

    summary = ""

    def _text(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return text_html(self._text())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._text())


class Result(Summarised):
    """What `evaluate_set` returns. `Result(json.load(file))` makes one of a stored result."""

    @checked
    def rows(
        self, by: Literal["category", "rung", "family", "effect", "writing", "trap"] | None = None
    ) -> list[dict[str, Any]]:
        """A flat dict for each sample, or for each group. All have the same keys."""
        if by is None:
            rows = [_flat(sample) | _trapped(sample) for sample in self["samples"]]
        else:
            groups = self.get(f"by_{by}", {}).items()
            rows = [{by: int(name) if by == "rung" else name} | _flat(g) for name, g in groups]
        empty = dict.fromkeys(key for row in rows for key in row)
        names = [key for key in ("id", "document", "category", by) if key in empty]
        return [dict.fromkeys(names) | empty | row for row in rows]

    def _text(self) -> str:
        return result_summary(results.Result.model_validate(self), in_terminal=False)


def _flat(record: Mapping[str, Any]) -> dict[str, Any]:
    """Lists of names are joined by commas. What has no place in one cell is left out."""
    row: dict[str, Any] = {}
    for key, value in record.items():
        if key == "intervals":
            for metric, (low, high) in value.items():
                row |= {f"{metric}_low": low, f"{metric}_high": high}
        elif isinstance(value, dict):
            if key in ("values", "twin", "rise"):
                row |= {f"{key}_{name}": each for name, each in _flat(value).items()}
        elif key == "interval":
            row["low"], row["high"] = value
        elif not isinstance(value, list):
            row[key] = value
        elif key != "mistakes":
            row[key] = ",".join(value)
    return row


def _trapped(sample: Mapping[str, Any]) -> dict[str, int]:
    traps = sample.get("by_trap", {}).values()
    return {f"trapped_{name}": sum(t[name] for t in traps) for name in _TRAP_VERDICTS if traps}
