"""Whether two results can be compared, and what but the model sets them apart."""

from tashif.errors import InputError
from tashif.evaluate.results import Result

# What two runs must share to be compared at all.
_MUST_MATCH = {
    "task": "tasks",
    "inputs": "inputs",
    "set_digest": "sets",
    "normalize": "normalisations",
    "normalize_version": "versions of the normalisation",
    "case_blind": "--case-blind settings",
}
_MODEL_IDENTITY = frozenset({"model", "base_url"})


def refuse_other_samples(base: Result, new: Result) -> None:
    """Refuses two results unless they score the same samples by the same rules."""
    for key, what in _MUST_MATCH.items():
        one, other = getattr(base.protocol, key), getattr(new.protocol, key)
        if one != other:
            if key == "set_digest":
                one, other = map(_set_named, (base, new))
            raise InputError(
                f"The results come from different {what} ({one} and {other}). "
                "Score both the same way; `tashif eval --predictions` needs no model."
            )
    ids = [sorted(sample.id for sample in result.samples) for result in (base, new)]
    if not base.samples or ids[0] != ids[1]:
        raise InputError("The results do not list the same samples. Make them again.")


def _set_named(result: Result) -> str:
    protocol = result.protocol
    if protocol.part:
        return f"{len(result.samples):,} of the {protocol.part.of:,} samples of {protocol.set_name}"
    return f"{protocol.set_name} {protocol.set_digest[:8]}"


def refuse_unlike(base: Result, new: Result, across_preprocessing: bool) -> None:
    refuse_other_samples(base, new)
    if base.protocol.preprocess != new.protocol.preprocess and not across_preprocessing:
        one, other = ("+".join(r.protocol.preprocess) or "raw" for r in (base, new))
        raise InputError(
            f"The results have different preprocessing ({one} and {other}). "
            "If that is what you are testing, add --across-preprocessing."
        )
    for name, result in (("base", base), ("new", new)):
        if lost := result.overall.transport_failures:
            raise InputError(
                f"The {name} result has transport failures ({lost}), which say nothing about the "
                "model. Run its `tashif eval` again with --resume."
            )


def other_differences(base: Result, new: Result) -> list[str]:
    found = []
    one, other = base.protocol, new.protocol
    if one.engine == other.engine:
        for key in sorted((one.settings.keys() | other.settings.keys()) - _MODEL_IDENTITY):
            values = one.settings.get(key), other.settings.get(key)
            if values[0] != values[1]:
                found.append(f"Different {key}: {values[0]!r} and {values[1]!r}.")
    else:
        found.append(f"Different engines: {one.engine} and {other.engine}.")
    if one.preprocess != other.preprocess:
        found.append("Different preprocessing: the differences are not the model's alone.")
    for name, result, fate in (("base", base, "left out"), ("new", new, "scored as empty")):
        overall = result.overall
        if overall.failures or overall.missing:
            found.append(
                f"The {name} result has {overall.failures} failed and {overall.missing} "
                f"missing replies. Those pages are {fate}."
            )
    return found
