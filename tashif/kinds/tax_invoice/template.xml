{% import "parts/gulf.xml" as house with context %}
{% set first = items[0] %}
{% set references = [("code", t("Barcode", "الباركود")), ("batch", t("Batch", "التشغيلة"))] | selectattr(0, "in", first | items | selectattr(1) | map(attribute=0) | list) | list %}
{% set by_line = first.tax and references | length < 2 and chance(0.6) %}
{% set before_amount = 5 + references | length + (1 if first.discount else 0) %}

{% macro carried(way, label) %}
  <tr carry="{{ way }}" role="total" bold="true">
    <td colspan="{{ before_amount }}" align="end">{{ label }}</td><td align="end"><sum of="items/*/amount"/></td>
    {% if by_line %}<td colspan="2"/>{% endif %}
  </tr>
{% endmacro %}

<document {{ house.sheet() }}>
  {% call house.letterhead(seller) %}{{ number }}{% endcall %}
  {{ house.heading() }}
  <row gap="1" valign="top">
    {{ house.details([
      (t("Invoice No.", "رقم الفاتورة"), number), (t("Date", "التاريخ"), date), (t("Hijri date", "التاريخ الهجري"), hijri_date),
      (t("Date of supply", "تاريخ التوريد"), supply_date), (country.tax_label.named("label"), seller_tax_number),
    ]) }}
    {{ house.details([
      (t("Customer", "العميل"), buyer.name), (t("Address", "العنوان"), buyer.address),
      (t("Customer's tax No.", "الرقم الضريبي للعميل"), buyer_tax_number), (t("Order No.", "رقم الطلب"), order_reference),
    ]) }}
  </row>
  <table ruling="{{ house.ruling }}" stripe="{{ house.tint }}" pad="0.12 0.35" stretch="{{ house.ruling == 'columns' }}" languages="{{ house.main }}">
    <thead bold="true" size="0.92" align="center" fill="{{ house.tint }}" languages="{{ house.script }}" stacked="true">
      <tr role="columns">
        {% set down = 2 if by_line else 1 %}
        {% for label in [t("No.", "م"), t("Description", "البيان")] + references | map(attribute=1) | list
          + [t("Qty", "الكمية"), t("Unit", "الوحدة"), t("Price", "السعر")] + ([t("Discount", "الخصم")] if first.discount else [])
          + [t("Amount", "المبلغ")] %}<th rowspan="{{ down }}">{{ label }}</th>{% endfor %}
        {% if by_line %}<th colspan="2" stacked="false">{{ t("VAT", "الضريبة") }}</th>{% endif %}
      </tr>
      {% if by_line %}<tr role="columns"><th>{{ t("Rate", "النسبة") }}</th><th>{{ t("Value", "القيمة") }}</th></tr>{% endif %}
    </thead>
    {{ carried("in", t("Brought forward", "ما قبله")) }}
    {% for row in items %}
      <tr>
        <td align="center">{{ loop.index }}</td><td>{{ row.item }}</td>
        {% for key, _ in references %}<td align="center">{{ row[key] }}</td>{% endfor %}
        <td align="center">{{ row.quantity }}</td><td align="center">{{ row.unit }}</td><td align="right">{{ row.price }}</td>
        {% if first.discount %}<td align="right">{{ row.discount }}</td>{% endif %}
        <td align="right">{{ row.amount }}</td>
        {% if by_line %}<td align="center">{{ row.vat_percent }}%</td><td align="right">{{ row.tax }}</td>{% endif %}
      </tr>
    {% endfor %}
    {{ carried("out", t("Carried forward", "ما بعده")) }}
  </table>
  <row gap="1" valign="top">
    {% if qr %}<picture art="qr" content="{{ qr }}" width="7.5" height="7.5"/>{% endif %}
    <stack gap="0.3" languages="{{ house.main }}">
      <p role="words" bold="true">{{ total_in_words }}</p>
      <p role="bank">{{ bank.name }} {{ bank.branch }}</p>
      <p role="bank">{{ t("IBAN", "الآيبان") }} {{ iban.grouped if chance(0.5) else iban }}</p>
    </stack>
    {{ house.details([
      (t("Discounts", "الخصومات"), total_discount), (t("Subtotal", "المجموع"), subtotal),
      (t("VAT", "ضريبة القيمة المضافة"), tax), (t("Total", "الإجمالي"), total),
    ], "42%") }}
  </row>
  {{ house.small_print(terms) }}
  {{ house.signatures(seller) }}
  {{ house.foot(seller) }}
</document>
