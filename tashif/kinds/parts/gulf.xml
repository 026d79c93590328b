{# The parts of a Gulf business paper. The seed chooses a house style once, and every part keeps it. #}
{% from "parts/wording.xml" import gulf_wording with context %}
{% set script = pick("ar", "ar en", "ar en", "en ar", "en ar", "en") if country.code != "SA" else pick("ar", "ar en", "ar en") %}
{% set arabic, bilingual = script.startswith("ar"), " " in script %}
{% set main, other = ("ar", "en") if arabic else ("en", "ar") %}
{% set accent, tint = pick(
  ("#161618", "#e9e9e9"), ("#183468", "#e2e8f3"), ("#701c22", "#f3e4e4"), ("#14503e", "#e0eee8"),
  ("#3a3a42", "#ececee"), ("#0b5a78", "#ddeef5"), ("#5a3a12", "#f3ebdc"), ("#42246a", "#ebe4f3")) %}
{% set ruling = pick("grid", "grid", "columns", "columns", "rows", "striped", "book") %}
{% set is_boxed = ruling in ("grid", "columns") or chance(0.3) %}

{% macro sheet() -%}
  {{ gulf_wording(arabic, bilingual) }} em="{{ pick(23, 24, 25) }}" margin="{{ pick(60, 72, 84) }}" gap="0.6"
  leading="1.25" stroke="{{ pick(accent, '#333336') }}" weight="{{ pick(1, 2, 2) }}"
{%- endmacro %}

{% macro company(party, language, align) %}
  <stack languages="{{ language }}" align="{{ align }}">
    <p role="letterhead" size="1.4" bold="true" colour="{{ accent }}">{{ party.name }}</p>
    <p role="letterhead">{{ party.activity }}</p>
    <p role="letterhead" size="0.9">{{ party.address }}</p>
    <p role="letterhead" size="0.9">{{ t("C.R.", "س.ت") }} {{ party.registration.code }} {{ t("Tel.", "هاتف") }} {{ party.phone }}</p>
  </stack>
{% endmacro %}

{% macro letterhead(party) %}
  <header on="first" border="bottom" weight="4" stroke="{{ accent }}" pad="0.4 0">
    <row gap="1.2" valign="middle">
      {% set emblem %}<picture art="emblem" content="{{ party.initials }}" width="5.5" height="5.5"/>{% endset %}
      {% if bilingual %}{{ company(party, main, "start") }}{{ emblem }}{{ company(party, other, "end") }}
      {% else %}{{ emblem }}{{ company(party, main, "start") }}{% endif %}
    </row>
  </header>
  <header on="later" border="bottom" stroke="{{ accent }}" pad="0.3 0" languages="{{ main }}">
    <line role="running"><p bold="true" colour="{{ accent }}">{{ party.name }}</p><p align="end">{{ title }} {{ caller() }}</p></line>
  </header>
{% endmacro %}

{% macro heading() %}
  {% set look = pick("band", "boxed", "plain") %}
  <p role="title" size="1.5" bold="true" colour="{{ accent }}" align="center" place="center" pad="0.15 1"
    width="{{ 'fit' if look == 'boxed' else '' }}" border="{{ 'all' if look == 'boxed' else '' }}"
    fill="{{ tint if look == 'band' else '' }}">{{ title }}</p>
{% endmacro %}

{# Each entry is a label and a value. With two languages, a label stands on either side. #}
{% macro details(entries, width="") %}
  <group ruling="{{ 'grid' if is_boxed else 'plain' }}" pad="0.08 0.35" width="{{ width }}" languages="{{ main }}">
    {% for label, value in entries if value %}
      <tr role="meta">
        <td width="fit" size="0.92" bold="true" fill="{{ tint if is_boxed else '' }}">{{ label }}</td>
        <td align="{{ 'center' if bilingual else 'start' }}">{{ value }}</td>
        {% if bilingual %}<td width="fit" size="0.92" bold="true" align="end" fill="{{ tint if is_boxed else '' }}">{{ label[other] }}</td>{% endif %}
      </tr>
    {% endfor %}
  </group>
{% endmacro %}

{% macro small_print(clauses) %}
  <stack size="0.84" languages="{{ main }}">
    <p role="heading" bold="true">{{ t("Terms and conditions", "الشروط والأحكام") }}</p>
    {% for clause in clauses %}<line role="terms" gap="0.4"><p width="1.3">({{ loop.index }})</p><p>{{ clause }}</p></line>{% endfor %}
  </stack>
{% endmacro %}

{% macro signatures(party) %}
  {% set ink = pick("#283caa", "#55309a", "#a8242e", "#1d3f8f") %}
  <row gap="3" pad="0.6 1">
    {% for role in signatories %}
      <stack align="center">
        <picture art="{{ 'signature' if loop.first or chance(0.6) else '' }}" content="{{ loop.index }}" height="4.5" width="13" place="center" border="bottom" dashes="0.1"/>
        <p role="signature" above="0.5">{{ role }}</p>
      </stack>
      {% if loop.first and chance(0.8) %}
        <stack width="10" height="7.5" valign="middle"><stack width="0" place="center">
          <stamp shape="{{ pick('round', 'round', 'oval', 'box') }}" colour="{{ ink }}" bold="true" size="0.95">
            <p role="stamp">{{ party.short_name.ar }}</p><p role="stamp">{{ party.city[main] }}</p><p role="stamp">{{ party.short_name.en }}</p>
          </stamp>
        </stack></stack>
      {% endif %}
    {% endfor %}
  </row>
{% endmacro %}

{% macro foot(party) %}
  <footer border="top" stroke="{{ accent }}" pad="0.3 0" size="0.84" languages="{{ main }}">
    <p role="footer" align="center">{{ footer }}</p>
    <line role="footer">
      <p>{{ party.email }}</p><p align="center">{{ party.website }}</p>
      <p align="end">{{ t("Page", "صفحة") }} <page-number/> {{ t("of", "من") }} <page-count/></p>
    </line>
  </footer>
{% endmacro %}
