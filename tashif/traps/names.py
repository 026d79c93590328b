"""The traps' names, apart from their code so that bad input is refused at once."""

from collections.abc import Iterable

from tashif.errors import InputError

# Without a target, stacks fill in this order. docs/measurements/traps.md says why.
TRAP_NAMES = (
    *("small_print", "turned", "repeated_digits", "indic_digits", "random_codes", "similar_rows"),
    *("altered_word", "empty_cells", "wrong_sum", "corrected", "decoy", "hidden"),
)


def checked_traps(given: Iterable[str], stack: int | None) -> tuple[str, ...]:
    """From `all`, or from names that may be parted by commas, in the order of TRAP_NAMES."""
    names = {name.strip() for name in ",".join(given).split(",")} - {""}
    for name in sorted(names - {"all", *TRAP_NAMES}):
        choices = ", ".join(TRAP_NAMES)
        raise InputError(f"There is no trap {name!r}. Choose all, or some of {choices}.")
    chosen = tuple(name for name in TRAP_NAMES if name in names or "all" in names)
    if stack is not None and not 1 <= stack <= len(chosen):
        raise InputError(
            f"--stack is from 1 to the number of traps that --traps names, {len(chosen)}, "
            f"not {stack}."
        )
    return chosen
