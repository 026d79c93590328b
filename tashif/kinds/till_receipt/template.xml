{# An 80 mm roll: one ink, no shading, and as long as the sale. #}
{% set load = items | length %}
{% import "parts/gulf.xml" as house with context %}
{% set dash = pick(0, 0.2, 0.45) %}
{% set is_mono = not house.arabic and chance(0.6) %}
{% set capitals = pick("all", "all", "words") %}
{% set names = house.script if load < 21 and chance(0.7) else house.main %}
{% set rule %}border="top" dashes="{{ dash }}" pad="0.3 0"{% endset %}

{% macro entries(pairs, strong=none) %}
  <stack {{ rule }}>
    {% for label, value in pairs if value %}
      <line role="meta" gap="0.4" bold="{{ value is sameas strong }}" size="{{ 1.2 if value is sameas strong else 1 }}">
        <p size="{{ 0.87 if house.bilingual else 1 }}">{{ label }}</p><p width="fit" languages="{{ house.main }}">{{ value }}</p>
      </line>
    {% endfor %}
  </stack>
{% endmacro %}

<document {{ house.wording }} medium="thermal" width="640" height="0" margin="30" paged="false" em="{{ 22 if is_mono else pick(23, 24) }}"
  gap="0.2" leading="1.2" stroke="#161618" latin="{{ font('latin', 'mono' if is_mono else 'sans') }}" arabic="{{ font('arabic', 'sans') }}">
  <stack align="center" pad="0.8 0">
    {% if chance(0.7) %}<picture art="emblem" content="{{ seller.initials }}" width="4.5" height="4.5" place="center"/>{% endif %}
    <p role="letterhead" size="1.25" bold="true" stacked="true" above="0.3">{{ seller.name }}</p>
    <stack languages="{{ house.main }}" size="0.9">
      <p role="letterhead">{{ seller.address }}</p>
      <p role="letterhead">{{ t("Tel.", "هاتف") }} {{ seller.phone }}</p>
      <p role="letterhead">{{ t("C.R.", "س.ت") }} {{ seller.registration.code }}</p>
      {% if seller_tax_number %}<p role="meta">{{ country.tax_label.named("label") }} {{ seller_tax_number }}</p>{% endif %}
    </stack>
    <p role="title" size="1.15" bold="true" stacked="true" above="0.4">{{ title }}</p>
  </stack>
  {{ entries([
    (t("Receipt No.", "رقم الإيصال"), number), (t("Date", "التاريخ"), date), (t("Time", "الوقت"), time),
    (t("Till", "الصندوق"), till), (t("Cashier", "الكاشير"), cashier),
  ]) }}
  <stack {{ rule }} bold="true" size="0.9" stacked="true">
    <line role="columns" gap="0.3">
      <p>{{ t("Item / barcode", "الصنف / الباركود") if items[0].code else t("Item", "الصنف") }}</p><p width="30%" align="center">{{ t("Qty x price", "الكمية × السعر") }}</p><p width="24%" align="end">{{ t("Amount", "المبلغ") }}</p>
    </line>
  </stack>
  <stack {{ rule }} gap="{{ pick(0.1, 0.3) }}" languages="{{ house.main }}">
    {% for row in items %}
      <line role="row"><stack>
        <p languages="{{ names }}" stacked="true">{{ row.item.capitals(capitals) }}</p>
        <row gap="0.35" align="end" valign="bottom">
          {% if row.code %}<p size="0.9" align="start">{{ row.code }}</p>{% endif %}
          <p width="fit">{{ row.quantity }} {{ row.unit }}</p><p width="fit">×</p><p width="fit">{{ row.price }}</p>
          <p width="22%" align="end">{{ row.amount }}</p>
        </row>
      </stack></line>
    {% endfor %}
  </stack>
  {{ entries([
    (t("Lines", "عدد الأصناف"), item_count), (t("Subtotal", "المجموع"), subtotal),
    (t("VAT %s%%" % country.vat_percent.raw, "الضريبة %s%%" % country.vat_percent.raw), tax),
    (t("TOTAL %s" % currency.code.raw, "الإجمالي"), total),
  ], total) }}
  {{ entries([
    (t("Paid by", "طريقة الدفع"), payment_method), (t("Tendered", "المدفوع"), paid), (t("Change", "الباقي"), change),
    (t("Card", "البطاقة"), card.code), (t("Approval", "رمز الموافقة"), approval.code), (t("Payment ref.", "مرجع الدفع"), payment_reference),
  ]) }}
  {% if loyalty_number %}{{ entries([(t("Loyalty No.", "رقم العضوية"), loyalty_number), (t("Points earned", "النقاط المكتسبة"), points)]) }}{% endif %}
  <stack {{ rule }} align="center" size="0.88" gap="0.3" languages="{{ house.main }}">
    {% for text in terms + notes + [declaration] %}<p role="terms">{{ text }}</p>{% endfor %}
    {% if qr %}<picture art="qr" content="{{ qr }}" width="13" height="13" place="center" above="0.5"/>{% endif %}
    <stack pad="0.6 0">{{ house.bars(22, 3.4) }}</stack>
    <p role="footer" bold="true" languages="{{ house.script }}" stacked="true">{{ footer }}</p>
    <p role="footer">{{ seller.website }}</p>
  </stack>
</document>
