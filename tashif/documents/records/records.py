"""A user's checked records, and the answers that they give."""

from dataclasses import dataclass, replace
from functools import cached_property

from tashif.documents.catalogue import Catalogue
from tashif.documents.ids import distinct_ids
from tashif.documents.order import Order
from tashif.documents.records.detailed import DetailedOrder
from tashif.documents.schema import Json
from tashif.documents.seeds import derive_seed


@dataclass(frozen=True)
class Records:
    orders: dict[str, Order | DetailedOrder]  # by the user's document number, in the file's order
    catalogue: Catalogue
    listed: int = 0  # how many of the catalogue's first items are from the user's own list
    unused: tuple[str, ...] = ()  # the headings of columns that its plain orders lack

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The user's document number for each id."""
        return {id: number for number, id in distinct_ids(list(self.orders)).items()}

    @cached_property
    def answers(self) -> dict[str, Json]:
        """By the user's document number."""
        return {number: order.answer(self.catalogue) for number, order in self.orders.items()}

    def sample(self, count: int | None, seed: int) -> "Records":
        """A larger sample with the same seed holds the smaller one."""
        if count is None or count >= len(self.orders):
            return self
        drawn = set(sorted(self.orders, key=lambda n: derive_seed(seed, n, "sample"))[:count])
        orders = {number: order for number, order in self.orders.items() if number in drawn}
        used = {line.item for order in orders.values() for line in order.lines}
        items = self.catalogue.items
        kept = (*items[: self.listed], *(i for i in items[self.listed :] if i.key in used))
        return replace(self, orders=orders, catalogue=Catalogue(kept, self.catalogue.units))
