{# What the [layout] and [labels] of a TOML template draw. Their keys are in `options`. #}
{% from "parts/wording.xml" import gulf_wording with context %}
{% set layout, labels = options.layout, options.labels %}
{% set arabic = options.direction == "rtl" if options.direction else chance(0.45) %}
{% set main, other = ("ar", "en") if arabic else ("en", "ar") %}
{% set is_purchase = kind == "purchase_order" %}
{% set headings = {
  "index": t("No", "رقم"), "sku": t("Code", "الرمز"), "item": t("Item", "الصنف").en,
  "item_ar": t("Item", "الصنف").ar, "quantity": t("Qty", "الكمية"), "unit": t("Unit", "الوحدة"),
  "price": t("Price", "السعر"), "amount": t("Amount", "المبلغ"),
} %}
{% set wanted = layout.columns or (["sku"] if needs_sku else pick(["index"], ["sku"], ["index", "sku"], []))
  + (["item_ar", "item"] if arabic else ["item", "item_ar"]) + ["quantity", "unit", "price"]
  + (["amount"] if is_purchase or chance(0.5) else []) %}
{% set names = {"sku": "sku", "item": "en", "item_ar": "ar"} %}
{% set both_names = "item" in wanted and "item_ar" in wanted %}
{% set empty = namespace(columns=[]) %}
{% for column in wanted if column == "sku" or (column in names and both_names) %}
  {% if not items | map(attribute="item." ~ names[column]) | select | list %}
    {% set empty.columns = empty.columns + [column] %}
  {% endif %}
{% endfor %}
{% set columns = wanted | reject("in", empty.columns) | list %}

{% macro label(name, usual, role="label") %}
  {% for text in labels.get(name, ()) %} {{ t(text).named(role) }} {% else %} {{ usual }} {% endfor %}
{% endmacro %}

{% macro logo() %}
  {% if layout.logo == "emblem" %}<picture art="emblem" width="3.7" height="3.7" place="center"/>
  {% elif layout.logo %}<picture src="{{ layout.logo }}" width="7" height="3.7" align="center" place="center"/>{% endif %}
{% endmacro %}

{% macro company(place, align="start") %}
  {% set given = labels.get("supplier") %}
  {% if given %}{% if place < given | length %}
    <p role="supplier" size="1.25" bold="true" colour="{{ layout.accent }}" align="{{ align }}">{{ t(given[place]).named("supplier") }}</p>
  {% endif %}{% elif supplier and (place == 0 or (place == 1 and supplier.raw is not string)) %}
    <p role="supplier" size="1.25" bold="true" colour="{{ layout.accent }}" align="{{ align }}">{{ supplier[(main, other)[place]] }}</p>
  {% endif %}
{% endmacro %}

<document {{ gulf_wording(arabic) }} width="{{ layout.width }}" height="{{ [layout.height, 1754] | max }}"
  margin="{{ layout.margin }}" em="{{ options.fonts.size }}" fill="{{ layout.paper }}" gap="0.8"
  latin="{{ options.fonts.latin }}" arabic="{{ options.fonts.arabic }}" stroke="{{ layout.accent }}">
<page height="{{ layout.height / options.fonts.size if layout.height < 1754 else '' }}">
  <header gap="0.8">
    {% set align = "center" if layout.letterhead == "centered" else "start" %}
    <stack border="bottom" pad="0.3 0" weight="3" languages="{{ main }}">
      {% if layout.letterhead == "centered" %}
        {{ logo() }}{% for place in range(4) %}{{ company(place, align) }}{% endfor %}
      {% elif layout.letterhead == "split" %}
        <row gap="1" valign="middle">
          <stack>{{ company(0) }}{{ company(2) }}</stack>{{ logo() }}<stack>{{ company(1, "end") }}{{ company(3, "end") }}</stack>
        </row>
      {% else %}
        <row gap="1" valign="middle">{{ logo() }}<stack>{% for place in range(4) %}{{ company(place) }}{% endfor %}</stack></row>
      {% endif %}
      <p role="address" above="0.2" align="{{ align }}">{{ label("address", address, "address") }}</p>
    </stack>
    <p role="title" size="1.3" bold="true" colour="{{ layout.accent }}" pad="0.3 {{ 0 if layout.title == 'plain' else 0.8 }}"
      align="{{ 'start' if layout.title == 'plain' else 'center' }}" place="center"
      width="{{ 'fit' if layout.title in ('boxed', 'underlined') else '' }}" fill="{{ layout.tint if layout.title == 'band' else '' }}"
      border="{{ {'boxed': 'all', 'underlined': 'bottom'}.get(layout.title, '') }}">{{ label(kind.raw, title, "title") }}</p>
    <group ruling="{{ 'grid' if layout.details == 'boxed' else 'plain' }}" pad="0.25 {{ 0.5 if layout.details == 'boxed' else 0.2 }}" languages="{{ main }}">
      {% for name, usual, value in [
        ("number", pick(t("Number", "الرقم"), t("Reference", "المرجع")), number.code),
        ("date", t("Date", "التاريخ"), date),
        ("customer", t("Buyer", "المشتري") if is_purchase else t("Customer", "العميل"), customer),
        ("place", t("Destination", "الوجهة"), place),
      ] if value %}
        <tr role="meta">
          <td bold="true" colour="{{ layout.accent }}" width="fit">{{ label(name, usual) }}</td>
          <td border="{{ 'bottom' if layout.details == 'dotted' else '' }}" dashes="0.08">{{ value }}</td>
        </tr>
      {% endfor %}
    </group>
  </header>

  {% set is_ruled = layout.table in ("grid", "columns") %}
  {% set aligns = {"index": "center", "item_ar": "right", "quantity": "center", "price": "end", "amount": "end"}
    if not arabic or is_ruled else {} %}
  <table ruling="{{ layout.table }}" stripe="{{ layout.stripe }}" pad="0.3 0.45" languages="{{ main }}">
    <thead bold="true" colour="{{ layout.accent }}" fill="{{ layout.tint if layout.table in ('grid', 'striped') else '' }}">
      <tr role="columns">
        {% for column in columns %}<th align="{{ aligns.get(column, '') }}">{{ label(column, headings[column], "heading") }}</th>{% endfor %}
      </tr>
    </thead>
    {% for row in items %}{% set index = loop.index %}
      <tr>
        {% for column in columns %}
          <td align="{{ aligns.get(column, '') }}" languages="{{ {'item': 'en', 'item_ar': 'ar'}.get(column, main) }}">
            {% if column == "index" %}{{ index }}
            {% elif column == "sku" or (column in names and both_names) %}{{ row.item[names[column]] }}
            {% else %}{{ row.get(column, row.item) }}{% endif %}
          </td>
        {% endfor %}
      </tr>
    {% endfor %}
  </table>

  <group width="46%" place="end" ruling="{{ 'grid' if is_ruled else 'plain' }}" pad="0.25 0.45" languages="{{ main }}">
    {% if vat_percent %}
      <tr role="total"><td>{{ label("subtotal", t("Subtotal", "المجموع")) }}</td><td align="end">{{ subtotal.named("total") }}</td></tr>
      <tr role="total"><td>{{ t("VAT", "الضريبة") }} {{ vat_percent }}%</td><td align="end">{{ vat.named("total") }}</td></tr>
    {% endif %}
    <tr role="total" bold="true"><td>{{ label("total", t("Total", "الإجمالي")) }}</td><td align="end">{{ total }} {{ currency }}</td></tr>
  </group>

  {% set signers = labels.get("signatures") or (
    [t("Approved", "الاعتماد"), t("Signature", "التوقيع")] if is_purchase else [t("Receiver", "المستلم"), t("Driver", "السائق")]) %}
  <footer on="last" languages="{{ main }}">
    <row gap="6">
      {% for signer in signers %}
        <stack>
          <picture art="{{ 'signature' if chance(0.75) else '' }}" content="{{ loop.index }}" height="2.8" width="11" place="center" border="bottom"/>
          <p role="signature" align="center" above="0.5">{{ t(signer) if signer is string else signer }}</p>
        </stack>
      {% endfor %}
    </row>
  </footer>
</page>
</document>
