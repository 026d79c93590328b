"""The one door for effects, operators, engines and kinds of document, ours and others' alike.

Another package adds its own through an entry point in the group `tashif.plugins`: a function that
takes no arguments and calls `tashif.register_effect` or the like.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from importlib.metadata import entry_points
from typing import TypeVar

from tashif.errors import InputError, MissingDependencyError

Entry = TypeVar("Entry")

PLUGIN_GROUP = "tashif.plugins"


class Registry(Mapping[str, Entry]):
    """Built-in entries in their own order, then the others by name, however they were added."""

    def __init__(self, noun: str, built_in: Callable[[], Iterable[tuple[str, Entry]]]) -> None:
        self._noun = noun
        self._load_built_in = built_in
        self._added: dict[str, Entry] = {}
        self._from_plugins: set[str] = set()

    @cached_property
    def built_in(self) -> dict[str, Entry]:
        return dict(self._load_built_in())

    @property
    def added(self) -> dict[str, Entry]:
        load_plugins()
        return dict(sorted(self._added.items()))

    def check_name(self, name: str) -> None:
        if name in self.built_in:
            raise InputError(f"{name!r} is already a built-in {self._noun}. Choose another name.")

    def add(self, name: str, entry: Entry) -> None:
        """It takes the place of one that was added before under this name."""
        self.check_name(name)
        self._added[name] = entry
        (self._from_plugins.add if _loading else self._from_plugins.discard)(name)

    def is_local(self, name: str) -> bool:
        """Whether only this process knows it. Every process loads the plug-ins."""
        return name in self.added and name not in self._from_plugins

    def remove(self, name: str) -> None:
        del self._added[name]

    def __getitem__(self, name: str) -> Entry:
        return self.built_in[name] if name in self.built_in else self.added[name]

    def __iter__(self) -> Iterator[str]:
        return iter((*self.built_in, *self.added))

    def __len__(self) -> int:
        return len(self.built_in) + len(self.added)


_loading: list[str] = []  # the plug-in that is registering, and may look something up meanwhile


def load_plugins() -> None:
    if not _loading:
        _load_plugins()


@cache
def _load_plugins() -> None:
    for point in entry_points(group=PLUGIN_GROUP):
        _loading.append(point.name)
        try:
            point.load()()
        except (ImportError, AttributeError) as error:
            raise MissingDependencyError(
                f"The plug-in {point.name} ({point.value}) cannot be loaded: {error}. "
                "Reinstall its package, or remove it."
            ) from error
        finally:
            _loading.pop()
