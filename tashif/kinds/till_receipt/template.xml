{# An 80 mm roll: one ink, no shading, and as long as the sale. #}
{% set load = items | length %}
{% import "parts/gulf.xml" as house with context %}
{% set dash = pick(0, 0.2, 0.45) %}
{% set is_mono = not house.arabic and chance(0.6) %}
{% set capitals = pick("all", "all", "words") %}
{% set names = house.script if load < 21 and chance(0.7) else house.main %}
{% set is_code_first, is_columned = chance(0.4), not house.bilingual and chance(0.6) %}
{% set rule %}border="top" dashes="{{ dash }}" pad="0.3 0"{% endset %}

{# Labels stand at one edge and values at the other, or both meet at a column of colons. #}
{% macro entries(pairs, strong=none, are_sums=false) %}
  <stack {{ rule }}>
    {% for label, value in pairs if value %}
      <line role="meta" gap="0.4" bold="{{ value is sameas strong }}" size="{{ 1.2 if value is sameas strong else 1 }}">
        {% if not is_columned %}<p size="{{ 0.92 if house.bilingual else 1 }}">{{ label }}</p><p width="fit" languages="{{ house.main }}">{{ value }}</p>
        {% elif are_sums %}<p align="end">{{ label.capitals(capitals) }}:</p><p width="40%" align="end">{{ value }}</p>
        {% else %}<p width="36%">{{ label.capitals(capitals) }}</p><p width="fit">:</p><p>{{ value }}</p>{% endif %}
      </line>
    {% endfor %}
  </stack>
{% endmacro %}

<document {{ house.wording }} medium="thermal" width="640" height="0" margin="30" paged="false" em="{{ 22 if is_mono else pick(23, 24) }}"
  gap="0.2" leading="1.2" stroke="#161618" latin="{{ font('latin', 'mono' if is_mono else 'sans') }}" arabic="{{ pick('NotoKufiArabic', 'NotoNaskhArabic', 'NotoSansArabic', 'Tajawal') }}">
  <stack align="center" pad="0.8 0">
    {% if chance(0.7) %}<picture art="emblem" content="{{ seller.name }}" width="4.5" height="4.5" place="center"/>{% endif %}
    <p role="letterhead" size="1.25" bold="true" stacked="true" above="0.3">{{ seller.name.capitals(capitals if capitals == "all" else "given") }}</p>
    <stack languages="{{ house.main }}" size="0.9">
      <p role="letterhead">{{ seller.street }}</p><p role="letterhead">{{ seller.district }} - {{ seller.city }}</p>
      <p role="letterhead">{{ t("Tel.", "هاتف") }} {{ seller.phone }}</p>
      <p role="letterhead">{{ t("C.R.", "س.ت") }} {{ seller.registration.code }}</p>
      {% if seller_tax_number %}<p role="meta">{{ country.tax_label.named("label") }} {{ seller_tax_number }}</p>{% endif %}
    </stack>
    <p role="title" size="1.15" bold="true" stacked="true" above="0.4" {% if chance(0.4) %}{{ rule }}{% endif %}>{{ title.capitals(capitals) }}</p>
  </stack>
  {{ entries([
    (t("Receipt No.", "رقم الإيصال"), number), (t("Date", "التاريخ"), date), (t("Time", "الوقت"), time),
    (t("Till", "الصندوق"), till), (t("Cashier", "الكاشير"), cashier),
  ]) }}
  <stack {{ rule }} bold="true" size="0.9" stacked="true">
    <line role="columns" gap="0.3">
      <p>{{ t("Item", "الصنف") if not items[0].code else t("Code / item", "الرمز / الصنف") if is_code_first else t("Item / code", "الصنف / الرمز") }}</p>
      <p width="38%" align="center">{{ t("Qty x price", "الكمية × السعر") }}</p><p width="22%" align="end">{{ t("Amount", "المبلغ") }}</p>
    </line>
  </stack>
  <stack {{ rule }} gap="{{ 0.5 if is_code_first else pick(0.1, 0.3) }}" languages="{{ house.main }}">
    {% for row in items %}
      <line role="row"><stack>
        {% set name %}<p languages="{{ names }}" stacked="true">{{ row.item.capitals(capitals) }}</p>{% endset %}
        {{ name if not (is_code_first and row.code) }}
        <row gap="0.35" align="end" valign="bottom">
          {% if row.code %}<p size="0.9" align="start">{{ row.code }}</p>{% endif %}
          <p width="fit">{{ row.quantity }} {{ row.unit }}</p><p width="fit">×</p><p width="fit">{{ row.price }}</p>
          <p width="22%" align="end">{{ row.amount }}</p>
        </row>
        {{ name if is_code_first and row.code }}
      </stack></line>
    {% endfor %}
  </stack>
  {{ entries([
    (t("Lines", "عدد الأصناف"), item_count), (t("Subtotal", "المجموع"), subtotal),
    (t("VAT %s%%" % country.vat_percent.raw, "الضريبة %s%%" % country.vat_percent.raw), tax),
    (t("TOTAL %s" % currency.code.raw, "الإجمالي"), total),
  ], total, true) }}
  {{ entries([
    (t("Paid by", "طريقة الدفع"), payment_method), (t("Tendered", "المدفوع"), paid), (t("Change", "الباقي"), change),
    (t("Card", "البطاقة"), card.code), (t("Approval", "رمز الموافقة"), approval.code), (t("Payment ref.", "مرجع الدفع"), payment_reference),
  ], none, true) }}
  {% if loyalty_number %}{{ entries([(t("Loyalty No.", "رقم العضوية"), loyalty_number), (t("Points earned", "النقاط المكتسبة"), points)]) }}{% endif %}
  <stack {{ rule }} align="center" size="0.9" arabic="{{ house.sturdy_face }}" gap="0.3" languages="{{ house.main }}">
    {% set mark = pick("", "•") %}
    {% for text in terms + notes + [declaration] %}
      <p role="terms" align="{{ 'start' if mark else 'center' }}">{{ mark }} {{ text.capitals("all" if is_mono and capitals == "all" else "given") }}</p>
    {% endfor %}
    {% if qr %}<picture art="qr" content="{{ qr }}" width="13" height="13" place="center" above="0.5"/>{% endif %}
    {% if not qr or chance(0.4) %}<stack pad="0.6 0" gap="0.1">{{ house.bars(22, 3.4) }}<p role="footer">{{ filing_code.code }}</p></stack>{% endif %}
    <p role="footer" bold="true" languages="{{ house.script }}" stacked="true">{{ footer }}</p>
    <p role="footer">{{ seller.website }}</p>
  </stack>
</document>
