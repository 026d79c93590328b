{# A user's record has no `paper`, and its page then says nothing that the record does not.
   The parser reads every line, so a page has one date, and no unit between two figures but in its rows. #}
{% set load, is_mixed, is_purchase = items | length, true, kind == "purchase_order" %}
{% set own = paper or {
  "seller": {"name": supplier, "address": address}, "buyer": {"name": customer}, "title": title,
  "signatories": [t("Approved", "الاعتماد"), t("Signature", "التوقيع")] if is_purchase else [t("Receiver", "المستلم"), t("Driver", "السائق")],
} %}
{% set title, signatories, country, filing_code = own.title, own.signatories, own.get("country"), own.get("filing_code") %}
{% set notes, declaration, footer = own.get("notes"), own.get("declaration"), own.get("footer") %}
{% import "parts/gulf.xml" as house with context %}
{% set issuer, addressee = (own.buyer, own.seller) if is_purchase else (own.seller, own.buyer) %}
{% set has_batches, has_skus = items[0].batch, items | map(attribute="item.sku") | select | list %}
{% set in_both = not needs_sku and not items | map(attribute="item.raw") | rejectattr("arabic") | list
  and not items | map(attribute="item.raw") | rejectattr("english") | list %}
{% set is_stacked = in_both and load < 10 and (has_batches or chance(0.5)) %}
{% set in_two_columns = in_both and not is_stacked and not has_batches %}

<document {{ house.sheet() }} fill="{{ pick('#ffffff', '#ffffff', '#ffffff', '#fffbe3') }}">
  {% call house.letterhead(issuer) %}{{ number.code }} {{ t("dated", "بتاريخ") }} {{ date }}{% endcall %}
  {{ house.heading(t("Original", "الأصل") if paper else none) }}
  <row gap="0.8">
    {% if addressee.name or addressee.get("address") %}
      {{ house.addressee(t("Supplier", "المورد") if is_purchase else t("Customer", "العميل"), addressee,
        [(t("Tel.", "هاتف"), addressee.get("phone"))]) }}
    {% endif %}
    {{ house.details([
      (t("Order No.", "رقم الأمر") if is_purchase else t("Note No.", "رقم السند"), number.code), (t("Date", "التاريخ"), date),
      (t("Destination", "الوجهة"), place),
      (t("Our tax No.", "رقمنا الضريبي"), paper and (paper.buyer_tax_number if is_purchase else paper.seller_tax_number).code),
      (t("Currency", "العملة"), paper and paper.currency.name),
    ]) }}
  </row>
  {% if paper %}
    {{ house.strip([
      (t("Your quotation", "عرض السعر") if is_purchase else t("Your order", "طلبكم"), paper.reference.code),
      (t("Payment terms", "شروط الدفع"), paper.payment_terms), (t("Deliver to", "مكان التسليم"), paper.buyer.city),
      (t("Contact", "للتواصل"), issuer.mobile) if is_purchase else (t("Vehicle", "المركبة"), paper.vehicle.code),
    ]) }}
  {% endif %}
  {{ house.table(
    [("line", t("No.", "م"), "center")]
    + ([("sku", t("Code", "الرمز"), "center")] if has_skus and (needs_sku or (not in_two_columns and chance(0.7))) else [])
    + ([("item", t("Description", "البيان")[house.main], "start"), ("other_name", t("Description", "البيان")[house.other], "end")]
      if in_two_columns else [("item", pick(t("Description", "البيان"), t("Item", "الصنف")), "start")])
    + [("batch", t("Batch", "التشغيلة"), "center"), ("quantity", t("Qty", "الكمية"), "center"), ("unit", t("Unit", "الوحدة"), "center")]
    + ([(none, t("Value", "القيمة"), [("price", t("Price", "السعر"), "right"), ("amount", t("Amount", "المبلغ"), "right")])] if chance(0.4) and not house.is_crowded
      else [("price", t("Price", "السعر"), "right"), ("amount", t("Amount", "المبلغ"), "right")]),
    items, both_names=is_stacked) }}
  <row gap="0.8" valign="top">
    <stack gap="0.3">
      {% if paper %}<p role="words" size="0.92" bold="true" languages="{{ house.main }}">{{ paper.total_in_words }}</p>{{ house.remarks() }}{% endif %}
    </stack>
    {% set due %}{{ total }} {{ currency }}{% endset %}
    {{ house.totals(([
      (t("Subtotal", "المجموع"), subtotal.named("total")), (t("VAT %s%%" % vat_percent.raw, "الضريبة %s%%" % vat_percent.raw), vat.named("total")),
    ] if vat_percent else []) + [(t("Total", "الإجمالي"), due)], "40%") }}
  </row>
  {{ house.closing(paper.terms, issuer) if paper else house.signatures(issuer) }}
  {{ house.foot(issuer) }}
</document>
