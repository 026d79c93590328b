{# An invoice on paper, or a receipt from a till. It holds one date, which is its answer's. #}
{% set dates = pick("YYYY-MM-DD", "D MMMM YYYY", "D MMM YYYY", *(["DD/MM/YYYY"] if date.raw.day > 12 else [])) %}
{% set accent, head = pick("#161618", "#183468", "#701c22", "#14503e"), pick("start", "center") %}

{% macro pairs(entries, role, align="end") %}
  {% for entry in entries %}
    {% set is_total = role == "total" and loop.last %}
    <tr role="{{ role }}" bold="{{ is_total }}" size="{{ 1.15 if is_total else 1 }}">
      <td width="fit">{{ entry.label }}</td><td align="{{ align }}">{{ entry.value.named(entry.role.raw) }}</td>
    </tr>
  {% endfor %}
{% endmacro %}

{% macro dated(align) %}<tr role="meta"><td width="fit">{{ date_label.named("label") }}</td><td align="{{ align }}">{{ date }}</td></tr>{% endmacro %}

{% if kind == "invoice" %}
  {% set ruling = pick("grid", "book", "rows", "striped", "plain") %}
  {% set columns = (["sku"] if needs_sku or (items[0].item.sku and chance(0.5)) else []) + ["item", "quantity", "unit", "price", "amount"] %}
  <document width="1240" height="1754" margin="70" em="{{ pick(24, 25, 27) }}" dates="{{ dates }}" gap="1.1" leading="1.45" stroke="{{ accent }}">
    <stack align="{{ head }}" border="bottom" pad="0.4 0">
      <p role="letterhead" size="1.5" bold="true" colour="{{ accent }}">{{ supplier }}</p>
      {% for line in address %}<p role="contact" size="0.9">{{ line }}</p>{% endfor %}
    </stack>
    <p role="title" size="1.6" bold="true" colour="{{ accent }}" align="{{ head }}">{{ title }}</p>
    <group pad="0 0.3">{{ dated("start") }}{{ pairs(details, "meta", "start") }}</group>
    <table ruling="{{ ruling }}" pad="{{ pick(0.3, 0.45) }} 0.6" weight="{{ pick(1, 2) }}">
      <thead bold="true" fill="{{ '#e8e8ec' if ruling in ('grid', 'striped') else '' }}"><tr role="columns">
        {% for column in columns %}
          <th align="{{ 'end' if column in ('quantity', 'price', 'amount') else '' }}">{{ headings[column].named("heading") }}</th>
        {% endfor %}
      </tr></thead>
      {% for row in items %}
        <tr>
          {% if "sku" in columns %}<td>{{ row.item.sku }}</td>{% endif %}
          <td>{{ row.item.capitals() }}</td><td align="end">{{ row.quantity }}</td><td>{{ row.unit.after(row.quantity) }}</td>
          <td align="end">{{ row.price }}</td><td align="end">{{ row.amount }}</td>
        </tr>
      {% endfor %}
    </table>
    <group width="44%" place="end" pad="0.05 0.6">{{ pairs(totals, "total") }}</group>
    <stack size="0.9">{% for note in notes %}<p role="note">{{ note }}</p>{% endfor %}</stack>
  </document>
{% else %}
  {% set is_mono, is_stacked, em = chance(0.75), chance(0.5), pick(24, 26) %}
  <document width="{{ 72 + em * (21 if is_stacked else 32 if is_mono else 26) }}" height="0" margin="36" em="{{ em }}" paged="false"
    medium="thermal" dates="{{ dates }}" gap="0.5" leading="1.3" latin="{{ font('latin', 'mono' if is_mono else 'sans') }}">
    <stack align="center">
      <p role="letterhead" size="1.3" bold="true">{{ supplier }}</p>
      {% for line in address %}<p role="contact">{{ line }}</p>{% endfor %}
      <p role="title" bold="true" above="0.5">{{ title }}</p>
    </stack>
    <group pad="0">{{ dated("end") }}{{ pairs(details, "meta") }}</group>
    <stack border="top bottom" dashes="{{ pick(0, 0.25, 0.5) }}" pad="0.5 0" gap="0.15">
      {% for row in items %}
        {% set name %}{% if needs_sku %}{{ row.item.sku }}{% endif %} {{ row.item.capitals() }}{% endset %}
        {% set figures %}{{ row.quantity }} {{ row.unit.after(row.quantity) }} {{ t("@") }} {{ row.price }}{% endset %}
        <line role="row" valign="bottom" gap="1">
          <stack>{% if is_stacked %}<p>{{ name }}</p><p indent="1">{{ figures }}</p>{% else %}<p>{{ name }} {{ figures }}</p>{% endif %}</stack>
          <p width="fit">{{ row.amount }}</p>
        </line>
      {% endfor %}
    </stack>
    <group pad="0">{{ pairs(totals, "total") }}{{ pairs(payments, "payment") }}</group>
    <stack align="center" above="0.4">{% for note in notes %}<p role="note">{{ note }}</p>{% endfor %}</stack>
  </document>
{% endif %}
