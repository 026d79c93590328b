"""Delivery notes, purchase orders and chat confirmations, each with the answer that it holds."""

from random import Random

from tashif.documents.business_chat import chat_lines
from tashif.documents.business_form import form_lines
from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Answer, AnswerItem, Document
from tashif.documents.order import KINDS, Order, OrderLine, draw_order
from tashif.documents.seeds import derive_seed
from tashif.documents.wording import draw_wording, look_up
from tashif.errors import InputError

__all__ = ["KINDS", "Order", "OrderLine", "compose", "generate_document"]


def generate_document(
    id: str, seed: int, catalogue: Catalogue, kind: str | None = None
) -> Document:
    """A fictional document. It depends on `id` and `seed` together, and on nothing else."""
    rng = Random(derive_seed(seed, id, "order"))
    drawn_kind = rng.choice(KINDS)
    return compose(draw_order(kind or drawn_kind, catalogue, rng), id, seed, catalogue)


def compose(order: Order, id: str, seed: int, catalogue: Catalogue) -> Document:
    """Words an order. The seed chooses language, digits, date format and columns, never a fact."""
    if order.kind not in KINDS:
        raise InputError(f"{order.kind!r} is not a kind of document. Use {', '.join(KINDS)}.")
    rng = Random(derive_seed(seed, id, "wording"))
    wording = draw_wording(order.currency, rng)
    is_chat = order.kind == "chat"
    lines = (chat_lines if is_chat else form_lines)(order, wording, catalogue, rng)
    items = tuple(
        AnswerItem(look_up(entry, catalogue)[0].name, entry.quantity, entry.unit, entry.price)
        for entry in order.lines
    )
    return Document(
        id=id,
        category="chat_orders" if is_chat else "arabic_english_mixed",
        kind=order.kind,
        seed=derive_seed(seed, id, "look"),
        lines=tuple(lines),
        answer=Answer(order.date.isoformat(), items),
        direction="rtl" if wording.arabic else "ltr",
        languages=("ara", "eng") if wording.arabic else ("eng", "ara"),
    )
