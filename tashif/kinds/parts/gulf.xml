{# The house style of a Gulf business paper, and the parts that keep to it. The seed chooses it once.
   Before importing this, set `load`: the rows that the page has to hold, which decide how tight it is.
   Set `is_form` for a pre-printed form, and `is_mixed` for a paper that is always in both languages.
   A party may have no more than a `name`; what it lacks is left off. #}
{% from "parts/wording.xml" import gulf_wording with context %}
{% set scripts = ["ar en", "ar en"] + ([] if is_mixed is defined else ["ar"]) %}
{% set script = pick(*scripts) if country and country.code == "SA" else pick(*(scripts + ["en ar", "en ar", "en ar" if is_mixed is defined else "en"])) %}
{% set arabic, bilingual = script.startswith("ar"), " " in script %}
{% set main, other = ("ar", "en") if arabic else ("en", "ar") %}
{% set accent, tint = pick(
  ("#161618", "#e9e9e9"), ("#183468", "#e2e8f3"), ("#701c22", "#f3e4e4"), ("#14503e", "#e0eee8"),
  ("#3a3a42", "#ececee"), ("#0b5a78", "#ddeef5"), ("#5a3a12", "#f3ebdc"), ("#42246a", "#ebe4f3"),
  ("#a31621", "#ededed"), ("#0f4c9c", "#dfeafa"), ("#1f6b2c", "#e8f1dd"), ("#12284c", "#f4ecd6")) %}
{% set bright = pick(accent, accent, "#c8962c", "#d9601a", "#2a8fbd", "#6aa632", "#8a8a90") %}
{% set ruling = pick("grid", "grid", "columns", "columns") if is_form is defined else pick("grid", "grid", "columns", "columns", "rows", "striped", "book") %}
{% set is_boxed = ruling in ("grid", "columns") %}
{% set frame = pick("grid", "grid", "box", "round") if is_boxed else pick("box", "round", "rules", "shaded", "open") %}
{% set is_tight = load > (13 if arabic or is_mixed is defined else 19) %}
{% set em = 22 if is_tight else pick(23, 24, 25) if load < 12 else 23 %}
{% set small = 19.4 / em %}
{% set short_dates = pick("DD/MM/YYYY", "YYYY/MM/DD") if arabic else pick("DD/MM/YYYY", "DD-MM-YYYY", "YYYY-MM-DD", "DD.MM.YYYY") %}
{% set display = 'latin="%s" arabic="%s"' | format(font("latin", pick("sans", "serif")), font("arabic", pick("sans", "sans", "serif"))) | safe %}
{% set wording = gulf_wording(arabic, bilingual) %}
{% set capitals = pick("first", "words", "words", "all") %}
{% set genre = pick("sans", "sans", "serif") %}
{# Amiri's tall letters would take a full table over the page. #}
{% set arabic_face = font("arabic", genre).replace("Amiri", "NotoNaskhArabic" if load > 9 else "Amiri") %}
{% set stamp_ink = pick("#283caa", "#283caa", "#55309a", "#a8242e", "#1d3f8f") %}

{% macro sheet() -%}
  {{ wording }} latin="{{ font('latin', genre) }}" arabic="{{ arabic_face }}" em="{{ em }}" margin="{{ pick(56, 64) if is_tight else pick(64, 76, 88) }}"
  gap="{{ 0.45 if is_tight else 0.7 }}" leading="{{ 1.15 if is_tight else 1.25 }}"
  stroke="{{ accent if is_form is defined else pick(accent, '#333336', '#6a6a70') }}" weight="{{ pick(1, 2, 2) }}"
{%- endmacro %}

{% macro only(language) -%}
  languages="{{ language }}" {% if language == "en" %}digits="western"{% endif %}
{%- endmacro %}

{% macro box(look=frame) -%}
  {% if look == "shaded" %}fill="{{ tint }}"{% elif look == "rules" %}border="top bottom"
  {% elif look != "open" %}border="all" radius="{{ 0.5 if look == 'round' else 0 }}"{% endif %}
{%- endmacro %}

{# ---- The head and the foot of a sheet ---- #}

{% macro emblem(party, size=5) %}
  <picture art="emblem" content="{{ party.name }}" width="{{ size }}" height="{{ size }}" stroke="{{ pick(accent, bright) }}"/>
{% endmacro %}

{% macro name(party, language, size=1.35) %}
  <p role="letterhead" size="{{ size * (1.1 if language == 'ar' else 0.92 if (party.name.raw.english | default(party.name.raw)) | length > 34 else 1) }}"
    bold="true" colour="{{ accent }}" {{ display }} {{ only(language) }}>{{ party.name }}</p>
{% endmacro %}

{% macro contacts(party, language) %}
  <stack size="{{ small }}" {{ only(language) }}>
    {% if party.get("address") %}<p role="letterhead">{{ party.address }}</p>{% endif %}
    {% if "phone" in party %}
      <p role="letterhead">{{ t("C.R.", "س.ت") }} {{ party.registration.code }} - {{ t("P.O. Box", "ص.ب") }} {{ party.po_box }}</p>
      <p role="letterhead">{{ t("Tel.", "هاتف") }} {{ party.phone }}</p>
    {% endif %}
  </stack>
{% endmacro %}

{% macro ribbon(height=0.3) %}
  {% set share = pick(18, 30, 72) %}
  <row gap="{{ pick(0, 0.3) }}"><stack width="{{ share }}%" height="{{ height }}" fill="{{ bright }}"/><stack height="{{ height }}" fill="{{ accent }}"/></row>
{% endmacro %}

{# The caller gives what later pages repeat beside the title. #}
{% macro letterhead(party) %}
  {% set look = "opposite" if "phone" not in party else pick("mirrored", "mirrored", "side", "centred") if bilingual
    else pick("side", "side", "centred", "opposite") %}
  {% set edge = pick("rule", "rule", "ribbon", "ribbon", "band", "box") %}
  {% if party.name %}<header on="first" gap="0.3">
    <row gap="1" valign="middle" {% if edge in ("band", "box") %}pad="0.35 0.7" {{ box("shaded" if edge == "band" else pick("box", "round")) }}{% endif %}>
      {% if look == "mirrored" %}
        <stack>{{ name(party, main, 1.25) }}{{ contacts(party, main) }}</stack>
        {{ emblem(party) }}
        <stack align="end">{{ name(party, other, 1.25) }}{{ contacts(party, other) }}</stack>
      {% elif look == "centred" %}
        {{ emblem(party) }}
        <stack align="center">
          {% for language in script.split() %}{{ name(party, language, 1.45 if bilingual else 1.8) }}{% endfor %}
          <p role="letterhead" size="{{ small }}" {{ only(main) }}>{{ party.activity }} - {{ t("C.R.", "س.ت") }} {{ party.registration.code }}</p>
          {% if not bilingual %}<p role="letterhead" size="{{ small }}">{{ party.address }}</p>{% endif %}
        </stack>
        <stack width="5"/>
      {% elif look == "side" %}
        {{ emblem(party) }}
        <stack width="56%">
          {% for language in script.split() %}{{ name(party, language, 1.35 if bilingual else 1.6) }}{% endfor %}
          <p role="letterhead" size="0.95" {{ only(main) }}>{{ party.activity }}</p>
        </stack>
        <stack align="end">{{ contacts(party, main) }}</stack>
      {% else %}
        <stack>{{ name(party, main, 1.7) }}{{ contacts(party, main) }}</stack>{{ emblem(party, 5.6) }}
      {% endif %}
    </row>
    {% if edge == "ribbon" %}{{ ribbon() }}{% elif edge == "rule" %}
      <stack gap="0.12">{% for height in pick([0.14], [0.18, 0.05]) %}<stack height="{{ height }}" fill="{{ accent }}"/>{% endfor %}</stack>
    {% endif %}
  </header>{% endif %}
  <header on="later" border="bottom" stroke="{{ accent }}" pad="0.3 0" languages="{{ main }}">
    <line role="running"><p bold="true" colour="{{ accent }}">{{ party.name }}</p><p align="end">{{ title }} {{ caller() }}</p></line>
  </header>
{% endmacro %}

{% macro bars(width=15, height=1.9) %}<picture art="barcode" content="{{ filing_code }}" width="{{ width }}" height="{{ height }}" place="center"/>{% endmacro %}

{% macro heading(copy=none) %}
  {% set look = pick("band", "boxed", "plain", "flanked", "start") %}
  {% set words %}role="title" size="1.4" bold="true" colour="{{ accent }}" {{ display }}{% endset %}
  {% if look == "band" %}<p {{ words }} align="center" pad="0.12 1" fill="{{ tint }}">{{ title }}</p>
  {% elif look == "flanked" %}
    <row gap="1" valign="middle"><stack height="0.1" fill="{{ accent }}"/><p {{ words }} width="fit">{{ title }}</p><stack height="0.1" fill="{{ accent }}"/></row>
  {% else %}
    <row gap="1" valign="middle">
      {% if look != "start" %}<stack>{% if copy %}<p role="copy" size="{{ small }}" languages="{{ main }}">{{ copy }}</p>{% endif %}</stack>{% endif %}
      <p {{ words }} width="fit" {% if look == "boxed" %}pad="0.1 0.8" {{ box(pick("box", "round")) }}{% endif %}>{{ title }}</p>
      <row align="end">{% if filing_code and chance(0.75) %}{{ bars(12) }}{% endif %}</row>
    </row>
  {% endif %}
{% endmacro %}

{% macro page_count() %}{{ t("Page", "صفحة") }} <page-number/> {{ t("of", "من") }} <page-count/>{% endmacro %}

{% macro foot(party) %}
  {% set look = pick("rule", "band", "ribbon") %}
  <footer size="{{ small }}" languages="{{ main }}" gap="0.2">
    <line role="footer" gap="1"><p>{{ footer or "" }}</p><p width="fit">{{ page_count() }}</p></line>
    {% if look == "ribbon" %}{{ ribbon(0.25) }}{% endif %}
    {% if "phone" in party %}<line role="footer" gap="1.2" align="center" pad="0.2 0.5" colour="{{ accent }}" stroke="{{ accent }}"
      border="{{ 'top' if look == 'rule' else '' }}" fill="{{ tint if look == 'band' else '' }}">
      <p width="fit">{{ t("Tel.", "هاتف") }} {{ party.phone }}</p><p width="fit">{{ t("Fax", "فاكس") }} {{ party.fax }}</p>
      <p width="fit">{{ party.email }}</p><p width="fit">{{ party.website }}</p>
    </line>{% endif %}
  </footer>
{% endmacro %}

{# ---- Labelled values. An entry is a label and a value, and is left out if it has no value. ---- #}

{% macro entries(pairs, ruling="plain", figures=false) %}
  {% set shade = tint if ruling == "grid" else "" %}
  <group ruling="{{ ruling }}" pad="{{ 0.06 if is_tight else 0.1 }} 0.35" languages="{{ main }}">
    {% for label, value in pairs if value %}
      {% set is_sum = figures and loop.last %}
      <tr role="{{ "total" if figures else "meta" }}" fill="{{ tint if is_sum else '' }}">
        <td width="fit" size="{{ small if bilingual else 0.95 }}" bold="true" fill="{{ shade }}">{{ label }}</td>
        <td align="{{ 'right' if figures else 'center' if bilingual else 'start' }}" bold="{{ is_sum }}">{{ value }}</td>
        {% if bilingual %}<td width="fit" size="{{ small }}" bold="true" align="end" fill="{{ shade }}" {{ only(other) }}>{{ label }}</td>{% endif %}
      </tr>
    {% endfor %}
  </group>
{% endmacro %}

{% macro details(pairs, width="") %}
  {% if frame == "grid" %}<stack width="{{ width }}">{{ entries(pairs, "grid") }}</stack>
  {% else %}<stack width="{{ width }}" pad="0.2 0.15" {{ box() }}>{{ entries(pairs) }}</stack>{% endif %}
{% endmacro %}

{% macro totals(pairs, width="44%") %}
  <stack width="{{ width }}">{{ entries(pairs, "grid" if is_boxed else "rows", true) }}</stack>
{% endmacro %}

{# Someone's name and address under a caption, then any entries about them. #}
{% macro addressee(caption, party, pairs=()) %}
  <stack {{ box("box" if frame == "grid" else frame) }} pad="{{ 0 if frame in ('grid', 'box') else '0.2 0.15' }}">
    <p role="heading" size="{{ small }}" bold="true" colour="{{ accent }}" pad="0.1 0.4"
      {% if frame in ("grid", "box") %}fill="{{ tint }}" border="all"{% endif %}>{{ caption }}</p>
    <stack pad="0.1 0.35" languages="{{ main }}">
      <p role="party" bold="true">{{ party.name }}</p>
      {% if party.get("address") %}<p role="party" size="0.92">{{ party.address }}</p>{% endif %}
    </stack>
    {{ entries(pairs) }}
  </stack>
{% endmacro %}

{# Entries side by side, each label above its value. Numbered from `first`, they are a form's boxes. #}
{% macro strip(pairs, first=0) %}
  <row>
    {% for label, value in pairs if value %}
      <line role="meta" border="all"><stack>
        {% if first %}
          <row pad="0.05 0.3" size="{{ small }}" colour="{{ accent }}" gap="0.4" height="{{ 1.9 if script != 'en' else 0 }}">
            <p width="fit" bold="true">{{ t(first + loop.index0) }}</p><p {{ only(main) }}>{{ label }}</p>
            {% if bilingual %}<p width="fit" {{ only(other) }}>{{ label }}</p>{% endif %}
          </row>
        {% else %}
          <p size="{{ small }}" bold="true" align="center" fill="{{ tint }}" border="all" pad="0 0.2" stacked="true"
            height="{{ 3.4 if bilingual else 2 if arabic else 1.6 }}" valign="middle">{{ label }}</p>
        {% endif %}
        <p align="center" pad="0.1 0.2" languages="{{ main }}" dates="{{ short_dates }}">{{ value }}</p>
      </stack></line>
    {% endfor %}
  </row>
{% endmacro %}

{# ---- A table. A column is a key of the rows, a heading and an alignment; or none, a heading and
   the columns that it spans. One that is empty in every row is left out. `carried` is the key of
   the column that is summed where the table is broken. ---- #}

{% macro table(wanted, rows, carried="", both_names=false, stretch=true, is_airy=false) %}
  {% set own = namespace(heads=[], leaves=[]) %}
  {% for key, label, inner in wanted %}
    {% set kept = namespace(leaves=[]) %}
    {% for leaf in ([(key, label, inner)] if key else inner) if leaf[0] in ("sku", "other_name") or rows | selectattr(leaf[0]) | first is defined %}
      {% set kept.leaves = kept.leaves + [leaf] %}
    {% endfor %}
    {% if kept.leaves %}
      {% set own.heads = own.heads + [(label, [] if key else kept.leaves)] %}{% set own.leaves = own.leaves + kept.leaves %}
    {% endif %}
  {% endfor %}
  {% set spanned = own.heads | map(attribute=1) | sum(start=[]) %}
  {% set keys = own.leaves | map(attribute=0) | list %}
  {% macro carry(way, label) %}
    {% if carried in keys %}
      {% set before = keys.index(carried) %}
      <tr carry="{{ way }}" role="total" bold="true">
        <td colspan="{{ before }}" align="end">{{ label }}</td><td align="right"><sum of="items/*/{{ carried }}"/></td>
        {% for _ in keys[before + 1:] %}<td/>{% endfor %}
      </tr>
    {% endif %}
  {% endmacro %}
  <table ruling="{{ ruling }}" stripe="{{ tint }}" pad="{{ 0.2 if is_airy else 0.08 if is_tight else 0.16 }} {{ 0.3 if is_boxed else 0.42 }}" stretch="{{ stretch and is_boxed }}"
    languages="{{ main }}" dates="{{ short_dates }}">
    <thead bold="true" size="{{ small if is_tight or bilingual else 0.95 }}" align="center" fill="{{ tint if ruling != 'book' else '' }}"
      colour="{{ accent }}" languages="{{ script }}" stacked="true">
      <tr role="columns">
        {% for label, under in own.heads %}
          {% if under %}<th colspan="{{ under | length }}" stacked="false" border="bottom">{{ label }}</th>
          {% else %}<th rowspan="{{ 2 if spanned else 1 }}">{{ label }}</th>{% endif %}
        {% endfor %}
      </tr>
      {% if spanned %}<tr role="columns">{% for _, label, _ in spanned %}<th>{{ label }}</th>{% endfor %}</tr>{% endif %}
    </thead>
    {{ carry("in", t("Brought forward", "ما قبله")) }}
    {% for row in rows %}
      <tr height="{{ (1.7 if is_tight else 1.95) if arabic or 'other_name' in keys else 0 }}">
        {% for key, _, align in own.leaves %}
          {% if key == "item" and both_names %}<td languages="{{ script }}" stacked="true">{{ row.item.capitals(capitals) }}</td>
          {% elif key == "other_name" %}<td align="end" {{ only(other) }}>{{ row.item[other].capitals(capitals) }}</td>
          {% elif key == "sku" %}<td align="{{ align }}">{{ row.item.sku }}</td>
          {% elif key in ("item", "unit") and row[key] %}<td align="{{ align }}">{{ row[key].capitals(capitals) }}</td>
          {% elif align == "hand" %}<td align="center" hand="true" colour="#122a8c">{{ row[key] }}</td>
          {% else %}
            <td align="{{ align }}">{{ row[key].code if key == "batch" else row[key] }}{{ "%" if key.endswith("percent") }}</td>
          {% endif %}
        {% endfor %}
      </tr>
    {% endfor %}
    {{ carry("out", t("Carried forward", "ما بعده")) }}
  </table>
{% endmacro %}

{# ---- Small print and signatures ---- #}

{% macro clauses(texts, language, look) %}
  <stack {{ only(language) }} direction="{{ 'rtl' if language == 'ar' else 'ltr' }}">
    <p role="heading" bold="true" colour="{{ accent }}">{{ pick(t("Terms and conditions", "الشروط والأحكام"), t("Conditions", "الشروط"), t("Please note", "تنبيهات")) }}</p>
    {% if look == "run" %}<p role="paragraph">{% for text in texts %}{{ text }} {% endfor %}</p>
    {% else %}
      {% for text in texts %}
        <line role="terms" gap="0.3"><p width="{{ 0.6 if look == '•' else 1.5 }}">{{ look.replace("n", loop.index | string) }}</p><p>{{ text }}</p></line>
      {% endfor %}
    {% endif %}
  </stack>
{% endmacro %}

{% macro small_print(texts) %}
  {% set look = "run" if is_tight and chance(0.7) else pick("(n)", "n-", "•", "run") %}
  <row size="{{ small }}" gap="1.2" {% if frame != "open" and chance(0.4) %}pad="0.25 0.5" {{ box("box" if frame == "grid" else frame) }}{% endif %}>
    {% if bilingual and not is_tight and chance(0.6) %}{{ clauses(texts[:5], main, look) }}{{ clauses(texts[:5], other, look) }}
    {% else %}{{ clauses(texts[:5] if is_tight and look != "run" else texts, main, look) }}{% endif %}
  </row>
{% endmacro %}

{% macro remarks() %}
  <p role="notes" size="{{ small }}" languages="{{ main }}">{{ t("Remarks:", "ملاحظات:") }} {% for note in notes %}{{ note }} {% endfor %}</p>
{% endmacro %}

{# A company's seal, or with a `word` a clerk's stamp. #}
{% macro stamp(party, word=none) %}
  <stamp shape="{{ 'box' if word else pick('round', 'round', 'round', 'oval') }}" colour="{{ stamp_ink }}" bold="true" size="{{ 20 / em }}" place="center">
    <p role="stamp">{{ party.short_name.ar }}</p>
    {% if word %}<p role="stamp">{{ word }}</p>{% else %}<p role="stamp">{{ party.city[main] }}</p>{% endif %}
    <p role="stamp">{{ party.short_name.en }}</p>
  </stamp>
{% endmacro %}

{# `party` stamps over the signature of one of its `signers`, who come first. #}
{% macro signatures(party, word=none, roles=signatories, signers=2) %}
  {% set look = pick("line", "dots", "boxes") if is_boxed else pick("line", "dots") %}
  {% set stamped = pick(*range([signers, roles | length] | min)) %}
  <stack gap="0.2">
    {% if declaration %}<p role="declaration" size="{{ small }}" languages="{{ main }}">{{ declaration }}</p>{% endif %}
    <row gap="{{ 0 if look == 'boxes' else 3 }}" align="end">
      {% for role in roles %}
        {% set is_stamped = loop.index0 == stamped %}
        <stack align="center" width="{{ '36%' if roles | length == 1 else '' }}" border="{{ 'all' if look == 'boxes' else '' }}" pad="0.15 0.4" gap="0.35">
          <stack art="{{ 'signature' if is_stamped or chance(0.65) else '' }}" content="{{ loop.index }}" height="{{ 5 if is_tight else 5.8 }}" valign="middle"
            pen="{{ pick('#122a8c', '#0c3496', '#182268', '#1a1a22') }}" border="{{ '' if look == 'boxes' else 'bottom' }}" dashes="{{ 0.1 if look == 'dots' else 0 }}">
            {% if is_stamped and "short_name" in party and chance(0.9) %}{{ stamp(party, word) }}{% endif %}
          </stack>
          <p role="signature" size="{{ small }}" bold="true">{{ role }}</p>
        </stack>
      {% endfor %}
    </row>
  </stack>
{% endmacro %}

{% macro bank_account() %}
  <stack size="0.92" languages="{{ main }}">
    <p role="bank">{{ t("Bank:", "البنك:") }} {{ bank.name }} - {{ bank.branch }}</p>
    <p role="bank">{{ t("IBAN:", "الآيبان:") }} {{ iban.grouped if chance(0.5) else iban }}</p>
    <p role="bank">{{ t("SWIFT:", "سويفت:") }} {{ bank.swift.code }}</p>
  </stack>
{% endmacro %}
