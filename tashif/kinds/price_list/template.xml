{% set load, room = items | length, 27 %}
{% import "parts/gulf.xml" as house with context %}
{% set extra = pick("sku", "availability", "") %}

<document {{ house.sheet() }}>
  {% call house.letterhead(seller) %}{{ number }}{% endcall %}
  {{ house.heading(t("For the trade only", "خاص بالتجار")) }}
  {{ house.strip([
    (t("List No.", "رقم القائمة"), number), (t("Date of issue", "تاريخ الإصدار"), date), (t("Valid until", "سارية حتى"), valid_until),
    (t("Currency", "العملة"), currency.name), (country.tax_label.named("label") if seller_tax_number else none, seller_tax_number),
  ]) }}
  {{ house.table(
    [("line", t("No.", "م"), "center")] + ([("sku", t("SKU", "رمز الصنف"), "center")] if extra == "sku" and items[0].sku else [])
    + [
      ("code", t("Barcode", "الباركود"), "center"), ("item", pick(t("Product", "المنتج"), t("Description", "الصنف")), "start"),
      ("unit", t("Unit", "الوحدة"), "center"), ("price", pick(t("Unit price", "سعر الوحدة"), t("List price", "السعر")), "right"),
      (none, t("In bulk", "بالجملة"), [("bulk_quantity", t("Min. qty", "أقل كمية"), "center"), ("bulk_price", t("Bulk price", "سعر الجملة"), "right")]),
    ] + ([("availability", t("Stock", "التوفر"), "center")] if extra == "availability" else []),
    items, stretch=false) }}
  <row gap="1">
    {{ house.bank_account() }}
    <stack width="42%">
      <p role="meta" {{ house.fine }} languages="{{ house.main }}">{{ t("Minimum order:", "أقل قيمة للطلب:") }} {{ minimum_order }} {{ currency.symbol }}</p>
      {{ house.remarks() }}
    </stack>
  </row>
  {{ house.small_print(terms) }}
  {% if load < (25 if house.arabic else 31) %}{{ house.signatures(seller) }}{% endif %}
  {{ house.foot(seller) }}
</document>
