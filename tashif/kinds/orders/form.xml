{# What the [form] of a TOML template draws: an order written into the boxes of a blank form. #}
{% from "parts/wording.xml" import gulf_wording with context %}
{% set arabic = options.direction == "rtl" if options.direction else chance(0.45) %}
{% set form, main = options.form, "ar" if arabic else "en" %}
{% set places = form.rtl if arabic else form.ltr %}
{% set values = {
  "supplier": supplier, "address": address, "title": title, "currency": currency,
  "number": number.code, "date": date, "customer": customer, "place": place,
  "note": (t("Cash on delivery", "الدفع عند الاستلام") if kind == "purchase_order"
    else t("Received in good condition", "استلمت بحالة جيدة")).named("note") if chance(0.2) else "",
} %}
{% set sums = {"total": total, "subtotal": subtotal, "vat": vat} if vat_percent else {"total": total} %}
{% set aligns = {"index": "center", "item": "left", "item_ar": "right", "quantity": "center", "price": "right", "amount": "right"} %}

{% macro printed(entry) %}<p at="{{ entry.at }}" printed="true">{{ entry.text }}</p>{% endmacro %}

{% macro lines(rows, is_last) %}
  {% for row in rows %}
    <line>
      {% for entry in row %}
        {% if entry.text %}{{ printed(entry) }}
        {% elif entry.name in values %}<p at="{{ entry.at }}" hand="{{ form.handwritten }}">{{ values[entry.name] }}</p>
        {% elif entry.name in sums and is_last %}
          <p at="{{ entry.at }}" hand="{{ form.handwritten }}" align="end">{{ sums[entry.name].named("total") }}
            {% if entry.name == "total" and not form.has_currency %}{{ currency }}{% endif %}</p>
        {% endif %}
      {% endfor %}
    </line>
  {% endfor %}
{% endmacro %}

<document {{ gulf_wording(arabic, both=false) }} width="{{ form.width }}" height="0" margin="0" paged="false" leading="1.1"
  background="{{ form.image }}" em="{{ options.fonts.size }}" latin="{{ options.fonts.latin }}" arabic="{{ options.fonts.arabic }}">
  {% for rows in items | batch(places.rows | length - 1) %}
    {% set before, is_last = loop.index0 * (places.rows | length - 1), loop.last %}
    <page>
      {% for box in form.pictures %}<picture at="{{ box }}"/>{% endfor %}
      {% for box in form.signatures %}<picture at="{{ box }}" art="signature" content="{{ loop.index }}"/>{% endfor %}
      {{ lines(places.above, is_last) }}
      <table pad="0">
        <thead><tr role="columns">
          {% for cell in places.rows[0] %}<td>{% for entry in cell.printed %}{{ printed(entry) }}{% endfor %}</td>{% endfor %}
        </tr></thead>
        {% for cells in places.rows[1:] %}
          {% set row, index = rows[loop.index0] if loop.index <= rows | length else none, before + loop.index %}
          {% if row or cells | selectattr("printed") | list %}
            <tr role="entry">
              {% for cell in cells %}
                <td>
                  {% for entry in cell.printed %}{{ printed(entry) }}{% endfor %}
                  {# A form may have its rows' numbers printed. #}
                  {% if row and cell.name and not (cell.printed and cell.name == "index") %}
                    <p at="{{ cell.at }}" hand="{{ form.handwritten }}" align="{{ aligns.get(cell.name, '') }}"
                      languages="{{ {'item': 'en', 'item_ar': 'ar'}.get(cell.name, main) }}">
                      {% if cell.name == "index" %}{{ index }}
                      {% elif cell.name == "sku" %}{{ row.item.sku }}
                      {% elif cell.name in ("item", "item_ar") and form.has_both_names %}{{ row.item.en if cell.name == "item" else row.item.ar }}
                      {% else %}{{ row.get(cell.name, row.item) }}{% endif %}
                    </p>
                  {% endif %}
                </td>
              {% endfor %}
            </tr>
          {% endif %}
        {% endfor %}
      </table>
      {{ lines(places.below, is_last) }}
    </page>
  {% endfor %}
</document>
