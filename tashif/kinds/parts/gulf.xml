{# The house style of a Gulf business paper, and the parts that keep to it. The seed chooses it once.
   Before importing this, set `load`: the rows that the page has to hold, which decide how tight it is.
   Set `room` if more or fewer than 19 Arabic rows fit beside all the rest.
   Set `is_form` for a pre-printed form, and `is_mixed` for a paper that is always in both languages.
   A party may have no more than a `name`; what it lacks is left off. #}
{% from "parts/wording.xml" import gulf_wording with context %}
{% set scripts = ["ar en", "ar en"] + ([] if is_mixed is defined else ["ar"]) %}
{% set script = pick(*scripts) if country and country.code == "SA" else pick(*(scripts + ["en ar", "en ar", "en ar" if is_mixed is defined else "en"])) %}
{% set arabic, bilingual = script.startswith("ar"), " " in script %}
{% set main, other = ("ar", "en") if arabic else ("en", "ar") %}
{% set brand, brand_tint = pick(
  ("#161618", "#e9e9e9"), ("#183468", "#e2e8f3"), ("#701c22", "#f3e4e4"), ("#14503e", "#e0eee8"),
  ("#3a3a42", "#ececee"), ("#0b5a78", "#ddeef5"), ("#5a3a12", "#f3ebdc"), ("#42246a", "#ebe4f3"),
  ("#a31621", "#ededed"), ("#0f4c9c", "#dfeafa"), ("#1f6b2c", "#e8f1dd"), ("#12284c", "#f4ecd6")) %}
{# Many firms feed their coloured letterhead to a black printer. #}
{% set accent, tint = ("#161618", "#ececec") if is_form is undefined and chance(0.45) else (brand, brand_tint) %}
{% set is_shaded = chance(0.65) %}
{% set shade = tint if is_shaded else "" %}
{% set bright = pick(brand, brand, "#c8962c", "#d9601a", "#2a8fbd", "#6aa632", "#8a8a90") %}
{% set ruling = pick("grid", "grid", "columns", "columns") if is_form is defined else pick("grid", "grid", "columns", "columns", "rows", "striped", "book") %}
{% set is_boxed = ruling in ("grid", "columns") %}
{% set frame = pick("grid", "grid", "box", "round") if is_boxed else pick("box", "round", "rules", "shaded", "open") %}
{% set is_tight = load > (12 if arabic or is_mixed is defined else 19) %}
{# A paper whose rows nearly fill it gives up what it can, so as not to need a second sheet for its signatures. #}
{% set is_crowded = load > (room | default(19) if arabic or is_mixed is defined else room | default(19) + 10) %}
{% set em = (22 if arabic or is_mixed is defined else 23) if is_tight else pick(23, 24, 25) if load < 12 else 23 %}
{% set small = 20 / em %}
{% set short_dates = pick("DD/MM/YYYY", "YYYY/MM/DD") if arabic else pick("DD/MM/YYYY", "DD-MM-YYYY", "YYYY-MM-DD", "DD.MM.YYYY") %}
{% set display = 'latin="%s" arabic="%s"' | format(font("latin", pick("sans", "serif")), font("arabic", pick("sans", "sans", "serif"))) | safe %}
{% set wording = gulf_wording(arabic, bilingual) %}
{% set capitals = pick("first", "words", "words", "all") %}
{% set genre = pick("sans", "sans", "serif") %}
{# Amiri's tall letters would take a full table over the page. #}
{% set arabic_face = font("arabic", genre).replace("Amiri", "NotoNaskhArabic" if load > 9 else "Amiri") %}
{% set labelling = pick("flanked", "flanked", "paired", "colon") if bilingual else pick("plain", "colon") %}
{% set printed = namespace(title=false) %}
{# The dots of most faces are under two pixels wide in light, small print, and would stand no wear. #}
{% set sturdy_face = "NotoKufiArabic" if genre == "sans" and chance(0.5) else "NotoNaskhArabic" %}
{% set arabic_face = sturdy_face if is_tight and arabic_face in ("Almarai", "Cairo") else arabic_face %}
{% set fine = 'size="%s" arabic="%s"' | format(small, sturdy_face) | safe %}
{% set stamp_ink = pick("#22349c", "#22349c", "#4a2890", "#9c1c28", "#1a3884") %}

{% macro sheet() -%}
  {{ wording }} latin="{{ font('latin', genre) }}" arabic="{{ arabic_face }}" em="{{ em }}" margin="{{ 52 if is_crowded else pick(56, 64) if is_tight else pick(64, 76, 88) }}"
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
  <picture art="emblem" content="{{ party.name }}" width="{{ size }}" height="{{ size }}" stroke="{{ pick(brand, bright) }}"/>
{% endmacro %}

{% macro name(party, language, size=1.35) %}
  <p role="letterhead" size="{{ size * (1.1 if language == 'ar' else 0.92 if (party.name.raw.english | default(party.name.raw)) | length > 34 else 1) }}"
    bold="true" colour="{{ brand }}" {{ display }} {{ only(language) }}>{{ party.name }}</p>
{% endmacro %}

{% set contact_lines = pick("registration phone", "registration phone", "phone registration", "post", "phone web") %}
{% macro contacts(party, language) %}
  <stack {{ fine }} {{ only(language) }}>
    {% if party.get("address") %}<p role="letterhead">{{ party.address }}</p>{% endif %}
    {% for line in contact_lines.split() if "phone" in party %}
      <p role="letterhead">
        {% if line == "registration" %}{{ t("C.R.", "س.ت") }} {{ party.registration.code }} - {{ t("P.O. Box", "ص.ب") }} {{ party.po_box }}
        {% elif line == "post" %}{{ t("P.O. Box", "ص.ب") }} {{ party.po_box }} - {{ country.name }}
        {% elif line == "web" %}{{ party.email if language == main else party.website }}
        {% else %}{{ t("Tel.", "هاتف") }} {{ party.phone }}{% endif %}
      </p>
    {% endfor %}
  </stack>
{% endmacro %}

{% macro ribbon(height=0.3) %}
  {% set share = pick(18, 30, 72) %}
  <row gap="{{ pick(0, 0.3) }}"><stack width="{{ share }}%" height="{{ height }}" fill="{{ bright }}"/><stack height="{{ height }}" fill="{{ brand }}"/></row>
{% endmacro %}

{# The caller gives what later pages repeat beside the title. #}
{% macro letterhead(party) %}
  {% set look = "opposite" if "phone" not in party else pick("side", "titled", "titled",
    *(([] if is_crowded else ["centred", "wordmark"]) + (["mirrored"] * 3 if bilingual else ["opposite"]))) %}
  {% set edge = pick("rule", "rule", "ribbon", "none", *([] if is_crowded and look != "titled" else ["ribbon", "band", "box", "bar"])) %}
  {% set printed.title = look == "titled" %}
  {% if party.name %}<header on="first" gap="0.3">
    {% if edge == "bar" %}{{ ribbon(0.8) }}{% endif %}
    <row gap="1" valign="middle" pad="{{ '0.35 0.7' if edge in ('band', 'box') else '' }}" fill="{{ brand_tint if edge == 'band' else '' }}"
      {% if edge == "box" %}{{ box(pick("box", "round")) }}{% endif %}>
      {% if look == "mirrored" %}
        <stack>{{ name(party, main, 1.25) }}{{ contacts(party, main) }}</stack>
        {% if chance(0.8) %}{{ emblem(party, pick(4, 5, 5.6)) }}{% endif %}
        <stack align="end">{{ name(party, other, 1.25) }}{{ contacts(party, other) }}</stack>
      {% elif look == "centred" %}
        {{ emblem(party) }}
        <stack align="center">
          {% for language in script.split() %}{{ name(party, language, 1.45 if bilingual else 1.8) }}{% endfor %}
          <p role="letterhead" {{ fine }} {{ only(main) }}>{{ party.activity }} - {{ t("C.R.", "س.ت") }} {{ party.registration.code }}</p>
          {% if not bilingual %}<p role="letterhead" {{ fine }}>{{ party.address }}</p>{% endif %}
        </stack>
        <stack width="5"/>
      {% elif look == "wordmark" %}
        <stack align="center">
          <p role="letterhead" size="2.2" bold="true" colour="{{ brand }}" {{ display }}>{{ party.short_name.capitals(pick("given", "all")) }}</p>
          <p role="letterhead" bold="true" languages="{{ main }}">{{ party.name }}</p>
          <p role="letterhead" {{ fine }} languages="{{ main }}">{{ party.address }} - {{ t("C.R.", "س.ت") }} {{ party.registration.code }}</p>
        </stack>
      {% elif look == "titled" %}
        {% if chance(0.7) %}{{ emblem(party, pick(4.4, 5.6)) }}{% endif %}
        <stack>{{ name(party, main, 1.4) }}{{ contacts(party, main) }}</stack>
        <p role="title" width="fit" size="1.8" bold="true" align="end" stacked="true" colour="{{ accent }}" {{ display }}>{{ title.capitals(pick("given", "all")) }}</p>
      {% elif look == "side" %}
        {{ emblem(party) }}
        <stack width="56%">
          {% for language in script.split() %}{{ name(party, language, 1.35 if bilingual else 1.6) }}{% endfor %}
          <p role="letterhead" {{ only(main) }}>{{ party.activity }}</p>
        </stack>
        <stack align="end">{{ contacts(party, main) }}</stack>
      {% else %}
        <stack>{{ name(party, main, 1.7) }}{{ contacts(party, main) }}</stack>{{ emblem(party, 5.6) }}
      {% endif %}
    </row>
    {% if edge == "ribbon" %}{{ ribbon() }}{% elif edge == "rule" %}
      <stack gap="0.12">{% for height in pick([0.14], [0.18, 0.05]) %}<stack height="{{ height }}" fill="{{ brand }}"/>{% endfor %}</stack>
    {% endif %}
  </header>{% endif %}
  <header on="later" border="bottom" stroke="{{ accent }}" pad="0.3 0" languages="{{ main }}">
    <line role="running"><p bold="true" colour="{{ accent }}">{{ party.name }}</p><p align="end">{{ title }} {{ caller() }}</p></line>
  </header>
{% endmacro %}

{% macro bars(width=15, height=1.9) %}<picture art="barcode" content="{{ filing_code }}" width="{{ width }}" height="{{ height }}" place="center"/>{% endmacro %}

{% macro heading(copy=none) %}
  {% set look = pick("band", "boxed", "plain", "underlined", "flanked", "start") %}
  {% set title = title.capitals(pick("given", "all")) if title else title %}
  {% set words %}role="title" size="1.4" bold="true" colour="{{ accent }}" {{ display }}{% endset %}
  {% if printed.title %}
  {% elif look == "band" %}<p {{ words }} align="center" pad="0.12 1" fill="{{ tint }}">{{ title }}</p>
  {% elif look == "flanked" %}
    <row gap="1" valign="middle"><stack height="0.1" fill="{{ accent }}"/><p {{ words }} width="fit">{{ title }}</p><stack height="0.1" fill="{{ accent }}"/></row>
  {% else %}
    <row gap="1" valign="middle">
      {% if look != "start" %}<stack>{% if copy %}<p role="copy" {{ fine }} languages="{{ main }}">{{ copy }}</p>{% endif %}</stack>{% endif %}
      <p {{ words }} width="fit" {% if look == "boxed" %}pad="0.1 0.8" {{ box(pick("box", "round")) }}
        {% elif look == "underlined" %}border="bottom" stroke="{{ accent }}"{% endif %}>{{ title }}</p>
      <row align="end">{% if filing_code and chance(0.75) %}{{ bars(12) }}{% endif %}</row>
    </row>
  {% endif %}
{% endmacro %}

{% macro page_count() %}{{ t("Page", "صفحة") }} <page-number/> {{ t("of", "من") }} <page-count/>{% endmacro %}

{% macro foot(party) %}
  {% set look = "none" if is_crowded else pick("rule", "band", "ribbon", "none") %}
  <footer {{ fine }} languages="{{ main }}" gap="0.2">
    <line role="footer" gap="1"><p>{{ footer or "" }}</p><p width="fit">{{ page_count() }}</p></line>
    {% if look == "ribbon" %}{{ ribbon(0.25) }}{% endif %}
    {% if "phone" in party and look != "none" %}<line role="footer" gap="1.2" align="center" pad="0.2 0.5" bold="true" colour="{{ brand }}" stroke="{{ brand }}"
      border="{{ 'top' if look == 'rule' else '' }}" fill="{{ brand_tint if look == 'band' else '' }}">
      <p width="fit">{{ t("Tel.", "هاتف") }} {{ party.phone }}</p>
      <p width="fit">{% if chance(0.6) %}{{ t("Fax", "فاكس") }} {{ party.fax }}{% else %}{{ t("Mob.", "جوال") }} {{ party.mobile }}{% endif %}</p>
      {% for address in pick([party.email], [party.website], [party.email, party.website]) %}<p width="fit">{{ address }}</p>{% endfor %}
    </line>{% endif %}
  </footer>
{% endmacro %}

{# ---- Labelled values. An entry is a label and a value, and is left out if it has no value. ---- #}

{% macro entries(pairs, ruling="plain", figures=false) %}
  {% set shade = shade if ruling == "grid" else "" %}
  {% set is_flanked = labelling == "flanked" %}
  <group ruling="{{ ruling }}" pad="{{ 0.04 if script != 'en' else 0.1 }} 0.35" languages="{{ main }}">
    {% for label, value in pairs if value %}
      {% set is_sum = figures and loop.last %}
      <tr role="{{ "total" if figures else "meta" }}" fill="{{ tint if is_sum and is_shaded else '' }}">
        <td width="fit" size="{{ small if bilingual else 0.95 }}" bold="true" fill="{{ shade }}"
          languages="{{ script if labelling == 'paired' else main }}">{{ label }}{{ ":" if labelling == "colon" and (arabic or not label.raw.english.endswith(".")) }}</td>
        <td align="{{ 'right' if figures else 'center' if is_flanked else 'start' }}" bold="{{ is_sum }}">{{ value }}</td>
        {% if is_flanked %}<td width="fit" size="{{ small }}" bold="true" align="end" fill="{{ shade }}" {{ only(other) }}>{{ label }}</td>{% endif %}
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
      {% if frame in ("grid", "box") %}fill="{{ shade }}" border="all"{% endif %}>{{ caption }}</p>
    <stack pad="0.1 0.35" languages="{{ main }}">
      <p role="party" bold="true">{{ party.name }}</p>
      {% if party.get("address") %}<p role="party" {{ fine }}>{{ party.address }}</p>{% endif %}
    </stack>
    {{ entries(pairs) }}
  </stack>
{% endmacro %}

{# Entries side by side, each label above its value. Numbered from `first`, they are a form's boxes. #}
{% macro strip(pairs, first=0) %}
  {% set is_open = not first and not is_boxed and frame not in ("box", "round") %}
  <row {% if is_open %}pad="0.15 0" {{ box() }}{% endif %}>
    {% for label, value in pairs if value %}
      <line role="meta" border="{{ '' if is_open else 'all' }}"><stack>
        {% if first %}
          <row pad="0.05 0.3" {{ fine }} colour="{{ accent }}" gap="0.4" height="{{ 1.9 if script != 'en' else 0 }}">
            <p width="fit" bold="true">{{ t(first + loop.index0) }}</p><p {{ only(main) }}>{{ label }}</p>
            {% if bilingual %}<p width="fit" {{ only(other) }}>{{ label }}</p>{% endif %}
          </row>
        {% else %}
          {% set in_both = bilingual and labelling != "colon" and not is_crowded %}
          <p size="{{ small }}" bold="true" stacked="true" languages="{{ script if in_both else main }}" valign="middle"
            height="{{ 3.4 if in_both else 2 if arabic else 1.6 }}"
            {% if is_open %}pad="0 0.55" colour="{{ accent }}"{% else %}pad="0 0.2" align="center" fill="{{ shade }}" border="all"{% endif %}>{{ label }}</p>
        {% endif %}
        <p align="{{ 'start' if is_open else 'center' }}" pad="{{ '0 0.5' if is_open else '0.1 0.2' }}" languages="{{ main }}" dates="{{ short_dates }}">{{ value }}</p>
      </stack></line>
    {% endfor %}
  </row>
{% endmacro %}

{# ---- A table. A column is a key of the rows, a heading and an alignment; or none, a heading and
   the columns that it spans. One that is empty in every row is left out. `carried` is the key of
   the column that is summed where the table is broken. ---- #}

{% macro table(wanted, rows, carried="", both_names=false, stretch=true) %}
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
  {# Arabic lines bring room of their own, and few rows are given more. #}
  {% set air = 0.12 if "remark" in keys else (0.04 * (not is_crowded) if arabic or "other_name" in keys or both_names else pick(0.18, 0.26 if load < 21 else 0.14)) + (pick(0.06, 0.15, 0.28) if load < 11 and not both_names else 0) %}
  <table ruling="{{ ruling }}" stripe="{{ tint }}" pad="{{ air }} {{ 0.3 if is_boxed else 0.42 }}" stretch="{{ stretch and (is_boxed or (ruling == 'book' and chance(0.6))) }}"
    languages="{{ main }}" dates="{{ short_dates }}">
    <thead bold="true" size="{{ small if is_tight or bilingual else 0.95 }}" align="center" fill="{{ tint if ruling == 'striped' else shade if ruling != 'book' else '' }}"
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
      {# A pen cannot push printed rows apart, so all have room for it. #}
      <tr height="{{ (2.1 if arabic else 1.75) if 'remark' in keys else 0 }}">
        {% for key, _, align in own.leaves %}
          {% if key == "item" and both_names %}<td languages="{{ script }}" stacked="true">{{ row.item.capitals(capitals) }}</td>
          {% elif key == "other_name" %}<td align="end" {{ only(other) }}>{{ row.item[other].capitals(capitals) }}</td>
          {% elif key == "sku" %}<td align="{{ align }}">{{ row.item.sku }}</td>
          {% elif key in ("item", "unit") and row[key] %}<td align="{{ align }}">{{ row[key].capitals(capitals) }}</td>
          {% elif align == "hand" %}<td align="center" hand="true" size="{{ 0.85 if arabic else 1 }}" pad="0 0.3" colour="#122a8c">{{ row[key] }}</td>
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
    {% set heading = pick(t("Terms and conditions", "الشروط والأحكام"), t("Conditions", "الشروط"), t("Please note", "تنبيهات"),
      t("General terms", "شروط عامة"), t("Important", "هام"), t("Notes", "إيضاحات")) %}
    {% if not is_crowded %}<p role="heading" bold="true" colour="{{ accent }}">{{ heading }}</p>{% endif %}
    {% if look == "run" %}<p role="paragraph">{% for text in texts %}{{ text }} {% endfor %}</p>
    {% else %}
      {% for text in texts %}
        <line role="terms" gap="0.3"><p width="{{ 0.6 if look == '•' else 1.5 }}">{{ look.replace("n", loop.index | string) }}</p><p>{{ text }}</p></line>
      {% endfor %}
    {% endif %}
  </stack>
{% endmacro %}

{% macro small_print(texts) %}
  {% set look = "run" if is_crowded or (is_tight and (arabic or chance(0.5))) else pick("(n)", "n-", "•", "run") %}
  <row {{ fine }} gap="1.2" {% if frame != "open" and not is_crowded and chance(0.4) %}pad="0.25 0.5" {{ box("box" if frame == "grid" else frame) }}{% endif %}>
    {% if bilingual and not is_tight and chance(0.6) %}{{ clauses(texts[:5], main, look) }}{{ clauses(texts[:5], other, look) }}
    {% else %}{{ clauses(texts[:3] if is_crowded else texts[:5] if is_tight or (arabic and look != "run") else texts, main, look) }}{% endif %}
  </row>
{% endmacro %}

{% macro remarks() %}
  <p role="notes" {{ fine }} languages="{{ main }}">{{ t("Remarks:", "ملاحظات:") }} {% for note in notes %}{{ note }} {% endfor %}</p>
{% endmacro %}

{# A company's seal, or with a `word` a clerk's stamp. A low one fits where a wide ring would not. #}
{% macro stamp(party, word=none, is_low=false) %}
  <stamp shape="{{ 'box' if word or is_low else pick('round', 'round', 'round', 'oval') }}" colour="{{ stamp_ink }}" bold="true" size="{{ 20 / em }}" place="center">
    <p role="stamp">{{ party.short_name.ar }}</p>
    {% if word %}<p role="stamp">{{ word }}</p>{% else %}<p role="stamp">{{ party.city[main] }}</p>{% endif %}
    <p role="stamp">{{ party.short_name.en }}</p>
  </stamp>
{% endmacro %}

{# `party` stamps over the signature of one of its `signers`, who come first. #}
{% macro signatures(party, word=none, roles=signatories, signers=2) %}
  {% set look = pick("line", "dots", "boxes", "boxes") if is_boxed else pick("line", "dots", "open") %}
  {% set is_headed = look == "open" or (look == "boxes" and chance(0.6)) %}
  {% set roles = roles[1:] if roles | length > 2 and signers > 1 and chance(0.3) else roles %}
  {% set stamped = pick(*range([signers, roles | length - 1 or 1] | min)) %}
  <stack gap="0.2">
    {% if declaration and not is_crowded %}<p role="declaration" {{ fine }} languages="{{ main }}">{{ declaration }}</p>{% endif %}
    <row gap="{{ 0 if look == 'boxes' else 3 }}" align="end">
      {% for role in roles %}
        {% set is_stamped = loop.index0 == stamped %}
        <stack align="center" width="{{ '36%' if roles | length == 1 else '' }}" border="{{ 'all' if look == 'boxes' else '' }}" pad="0.15 0.4" gap="0.35">
          {% set caption %}<p role="signature" size="{{ small }}" bold="true">{{ role }}</p>{% endset %}
          {% set has_stamp = is_stamped and "short_name" in party and chance(0.9) %}
          {% set is_low = has_stamp and (look == "boxes" or party.short_name.raw.english | length > (15 if is_tight else 19)) %}
          {{ caption if is_headed }}
          <row border="{{ 'bottom' if look in ('line', 'dots') else '' }}" dashes="{{ 0.1 if look == 'dots' else 0 }}">
            <stack art="{{ 'signature' if is_stamped or chance(0.6 if loop.last else 0.9) else '' }}" content="{{ party.name }} {{ loop.index }}" height="{{ 5 if is_tight else 6 }}"
              pen="{{ pick('#122a8c', '#0c3496', '#182268', '#1a1a22') }}"/>
            {% if has_stamp %}<stack width="{{ 7 if word or is_low else 4 }}" valign="middle">{{ stamp(party, word, is_low) }}</stack>{% endif %}
          </row>
          {{ caption if not is_headed }}
        </stack>
      {% endfor %}
    </row>
  </stack>
{% endmacro %}

{# The terms stand above the signatures, or under them at the foot of the sheet. #}
{% macro closing(texts, party, word=none) %}
  {% if chance(0.65) %}{{ small_print(texts) }}{{ signatures(party, word) }}{% else %}{{ signatures(party, word) }}{{ small_print(texts) }}{% endif %}
{% endmacro %}

{% macro bank_account() %}
  <stack {{ fine }} languages="{{ main }}">
    <p role="bank">{{ t("Bank:", "البنك:") }} {{ bank.name }} - {{ bank.branch }}</p>
    <p role="bank">{{ t("IBAN:", "الآيبان:") }} {{ iban.grouped if chance(0.5) else iban }}</p>
    <p role="bank">{{ t("SWIFT:", "سويفت:") }} {{ bank.swift.code }}</p>
  </stack>
{% endmacro %}
