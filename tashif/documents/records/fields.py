"""The fields that a column of records can stand for. `vocabulary.toml` has their headings."""

from tashif.documents.schema import Kind

CATEGORIES = ("tax_invoice", "delivery_note", "purchase_order", "goods_received", "chat")

# What an order holds.
OF_AN_ORDER = (
    *("document", "date", "item", "quantity", "unit", "price"),
    *("item_ar", "sku", "currency", "supplier", "customer", "kind"),
)
OF_A_DOCUMENT: dict[str, Kind] = {
    "seller_tax_number": "code",
    "buyer_tax_number": "code",
    "supplier_address": "text",
    "customer_address": "text",
    "iban": "code",
    "order_reference": "code",
    "delivery_note": "code",
    "due_date": "date",
    "total_discount": "money",
    "subtotal": "money",
    "tax": "money",
    "total": "money",
}
OF_A_LINE: dict[str, Kind] = {
    "code": "code",
    "batch": "code",
    "expiry": "date",
    "ordered": "number",
    "discount_percent": "number",
    "discount": "money",
    "amount": "money",  # after any discount, before VAT
    "vat_percent": "number",
    "line_tax": "money",
    "line_total": "money",  # with VAT
}
DETAILS = OF_A_DOCUMENT | OF_A_LINE
FIGURES = ("quantity", "price", *(f for f, kind in DETAILS.items() if kind in ("number", "money")))
ALL = (*OF_AN_ORDER, *DETAILS)
