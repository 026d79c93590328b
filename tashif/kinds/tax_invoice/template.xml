{# A long invoice takes several pages anyway. #}
{% set load, room = items | length, 19 if items | length < 28 else 120 %}
{% import "parts/gulf.xml" as house with context %}
{% set first = items[0] %}
{% set spare_columns = 3 - [first.code, first.batch, first.discount] | select | list | length %}
{% set own = [
  (t("Invoice No.", "رقم الفاتورة"), number), (t("Invoice date", "تاريخ الفاتورة"), date),
  (t("Hijri date", "التاريخ الهجري"), hijri_date if country.code == "SA" or chance(0.2) else none),
  (t("Date of supply", "تاريخ التوريد"), supply_date), (country.tax_label.named("label"), seller_tax_number),
] %}
{% set order = (pick(t("Your order No.", "رقم طلب الشراء"), t("P.O. No.", "رقم أمر الشراء")), order_reference) %}
{% set has_strip = not house.is_tight and chance(0.7) %}

<document {{ house.sheet() }}>
  {% call house.letterhead(seller) %}{{ number }}{% endcall %}
  {{ house.heading(pick(t("Original", "الأصل"), t("Customer's copy", "نسخة العميل"))) }}
  <row gap="0.8">
    {% set customer = house.addressee(pick(t("Bill to", "فاتورة إلى"), t("Customer", "العميل"), t("Sold to", "المشتري")), buyer,
      [(t("Customer's tax No.", "الرقم الضريبي للعميل"), buyer_tax_number)] + ([] if has_strip else [order])) %}
    {% if chance(0.5) %}{{ customer }}{{ house.details(own) }}{% else %}{{ house.details(own) }}{{ customer }}{% endif %}
  </row>
  {% if has_strip %}
    {{ house.strip([
      order, (t("Delivery note", "سند التسليم"), delivery_note.code), (t("Customer code", "رمز العميل"), customer_number.code),
      (t("Payment terms", "شروط الدفع"), payment_terms), (t("Due date", "تاريخ الاستحقاق"), due_date),
    ]) }}
  {% endif %}
  {{ house.table(
    [("line", pick(t("No.", "م"), t("Sl.", "م"), t("#", "م")), "center")]
    + ([("sku", t("SKU", "رمز الصنف"), "center")] if spare_columns > 1 and not first.code and first.sku and chance(0.5) else [])
    + [
      ("item", pick(t("Description", "البيان"), t("Item", "الصنف"), t("Particulars", "الوصف")), "start"),
      ("code", t("Barcode", "الباركود"), "center"), ("batch", pick(t("Batch", "التشغيلة"), t("Lot No.", "رقم الدفعة")), "center"),
      ("quantity", t("Qty", "الكمية"), "center"), ("unit", pick(t("Unit", "الوحدة"), t("UOM", "الوحدة")), "center"),
      ("price", pick(t("Unit price", "سعر الوحدة"), t("Price", "السعر"), t("Rate", "السعر")), "right"), ("discount", t("Discount", "الخصم"), "right"),
      ("amount", pick(t("Amount", "المبلغ"), t("Net amount", "الصافي")), "right"),
    ]
    + ([(none, t("VAT", "الضريبة"), [("vat_percent", t("Rate", "النسبة"), "center"), ("tax", t("Value", "القيمة"), "right")])]
      if spare_columns > 1 and first.tax and not house.is_crowded and chance(0.75) else []),
    items, "amount", house.bilingual and load < 9) }}
  {# The totals and the signatures stay on one page. #}
  <stack gap="0.5">
    <row gap="0.8" valign="top">
      {% if qr %}<picture art="qr" content="{{ qr }}" width="8.4" height="8.4"/>{% endif %}
      <stack gap="0.3">
        <p role="words" size="0.92" bold="true" languages="{{ house.main }}">{{ total_in_words }}</p>
        {{ house.bank_account() }}
      </stack>
      {{ house.totals([
        (t("Before discounts", "قبل الخصم"), gross), (t("Discounts", "الخصومات"), total_discount),
        (t("Total before VAT", "المجموع قبل الضريبة") if not gross else t("Net before VAT", "الصافي قبل الضريبة"), subtotal),
        (t("VAT %s%%" % country.vat_percent.raw, "الضريبة %s%%" % country.vat_percent.raw), tax),
        (t("Total, %s" % currency.code.raw, "الإجمالي المستحق"), total),
      ], "41%" if house.bilingual else "34%") }}
    </row>
    {% if not house.is_tight %}{{ house.remarks() }}{% endif %}
    {{ house.closing(terms, seller) }}
  </stack>
  {{ house.foot(seller) }}
</document>
