{# A TOML template's [chat] gives `options`. As on a phone, only the other party is named. #}
{% from "parts/wording.xml" import gulf_wording with context %}
{% set options = options | default({
  "direction": none, "fonts": {"latin": font("latin", "sans"), "arabic": font("arabic", "sans"), "size": pick(30, 32, 33)},
  "chat": {
    "height": pick(1600, 1750, 1900), "viewer": pick("customer", "customer", "supplier"), "corners": pick(12, 18, 26),
    "bar": pick("#ffffff", "#f6f6f6"), "wallpaper": pick("#efe7de", "#f3efe7", "#e4ebf0"),
    "sent": pick("#d9fdd3", "#d0fecf", "#dceaff"), "received": "#ffffff",
  },
}) %}
{% set chat, em = options.chat, options.fonts.size %}
{% set arabic = options.direction == "rtl" if options.direction else chance(0.45) %}
{% set main, other = ("ar", "en") if arabic else ("en", "ar") %}
{% set replies = customer and (chat.viewer == "supplier" or chance(0.6)) %}
{% set is_supplier = replies and chat.viewer == "supplier" %}
{% set clock = namespace(minute=between(420, 690) | int) %}
{% set ticks = pick("#3caae6", "#3caae6", "#8696a0") %}

{% macro bubble(is_sent) %}
  {% set clock.minute = clock.minute + between(1, 6) | int %}
  <stack pad="0 {{ 34 / em }}" languages="{{ main }}">
    <stack width="fit" place="{{ 'end' if is_sent else 'start' }}" pad="0.25 0.6" radius="{{ chat.corners / em }}"
      art="{{ 'sent' if is_sent else 'received' }}" fill="{{ chat.sent if is_sent else chat.received }}">
      {{ caller() }}
      <row align="end" gap="0.3" size="0.85" valign="middle">
        <p role="time" width="fit" colour="#343e44" by="machine">{{ "%02d:%02d" % (clock.minute // 60, clock.minute % 60) }}</p>
        {% if is_sent %}<picture art="ticks" width="{{ 40 / em }}" height="0.7" stroke="{{ ticks }}"/>{% endif %}
      </row>
    </stack>
  </stack>
{% endmacro %}

<document {{ gulf_wording(arabic) }} width="900" height="{{ chat.height }}" margin="0" medium="screen" em="{{ em }}"
  art="wallpaper" fill="{{ chat.wallpaper }}" colour="#111b21" leading="1.45" gap="0.5" by="chat"
  latin="{{ options.fonts.latin or font('latin', 'sans') }}" arabic="{{ options.fonts.arabic or font('arabic', 'sans') }}">
  <header art="top_bar" fill="{{ chat.bar }}" languages="{{ main }}">
    <stack height="{{ 52 / em }}"/>
    <p role="sender" bold="true" height="{{ 108 / em }}" valign="middle" pad="0.2 {{ 184 / em }}" by="machine">
      {{ ((customer if is_supplier else supplier) or t("Sales", "المبيعات")).named("sender") }}</p>
  </header>
  {% for rows in items | batch(7) %}
    {% set is_first = loop.first %}
    {% call bubble(is_supplier) %}
      {% if is_first %}
        <p role="message">
          {{ pick(t("Hello", "مرحبا"), t("Good morning", "صباح الخير"), t("Salam", "السلام عليكم")).named("text") }}{{ "،" if arabic else "," }}
          {{ pick(t("order confirmed", "الطلب مؤكد"), t("your order is booked", "تم تسجيل طلبكم"))[pick("en", "ar")].named("text") }}
        </p>
      {% endif %}
      {% for row in rows %}
        {% set in_arabic = row.item.ar and (arabic != chance(0.2) or not row.item.en) %}
        {# `2 boxes 7UP 15L` would leave even a careful reader unsure which number is the count. #}
        {% set count_first = chance(0.3) and row.unit and not (row.item.raw.names + row.unit.raw.names) | join | select("in", "0123456789") | list %}
        <p role="continued" isolated="true" direction="{{ 'rtl' if in_arabic else 'ltr' }}" languages="{{ 'ar' if in_arabic else 'en' }}"
          digits="{{ '' if in_arabic else 'western' }}">
          {% if not count_first %}{{ row.item }}{% endif %}
          {{ row.quantity }} {{ row.unit.after(row.quantity) }}
          {% if count_first %}{{ row.item }}{% endif %}
          {{ (t("at", "بسعر") if in_arabic or chance(0.3) else t("@")).named("text") }} {{ row.price }} {{ currency }}
        </p>
      {% endfor %}
    {% endcall %}
  {% endfor %}
  {% call bubble(is_supplier) %}
    <p role="message">
      {{ pick(t("delivery", "التوصيل"), t("arriving", "موعد الوصول")).named("text") }} {{ date }}
      {% if place %}{{ t("to", "إلى").named("text") }} {{ place }}{% endif %}
    </p>
  {% endcall %}
  {% if replies %}
    {% call bubble(not is_supplier) %}<p role="message">{{ pick(t("Thank you", "شكرا"), t("Agreed", "تمام")).named("text") }}</p>{% endcall %}
  {% endif %}
  <footer art="input_bar" fill="{{ chat.received }}" height="{{ 130 / em }}"/>
</document>
