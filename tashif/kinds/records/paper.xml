{# `own_keys` are the user's own columns of the table, and `other` holds those of the whole document. #}
{% set load, is_mixed, country, filing_code, declaration, footer = items | length, true, none, none, none, none %}
{% set is_bought = kind in ("purchase_order", "goods_received") %}
{% set signatories = [t("Approved", "الاعتماد"), t("Signature", "التوقيع")] if kind in ("purchase_order", "tax_invoice")
  else [t("Receiver", "المستلم"), t("Driver", "السائق")] %}
{% import "parts/gulf.xml" as house with context %}
{% set seller, buyer = {"name": supplier, "address": supplier_address}, {"name": customer, "address": customer_address} %}
{% set issuer, addressee = (buyer, seller) if is_bought else (seller, buyer) %}
{% set tax_numbers = [(t("Supplier's VAT No.", "الرقم الضريبي للمورد"), seller_tax_number), (t("Customer's VAT No.", "الرقم الضريبي للعميل"), buyer_tax_number)] %}
{% set ours, theirs = tax_numbers | reverse if is_bought else tax_numbers %}

{% set found = namespace(own=[], columns=[], rows=[], entries=[]) %}
{% for key in own_keys %}{% set found.own = found.own + [(key, headings[key], "center")] %}{% endfor %}
{% set wanted = [
  ("line", t("No.", "م"), "center"), ("sku", t("Code", "الرمز"), "center"), ("item", pick(t("Description", "البيان"), t("Item", "الصنف")), "start"),
  ("code", t("Barcode", "الباركود"), "center"), ("batch", t("Batch", "التشغيلة"), "center"), ("expiry", t("Expiry", "الانتهاء"), "center"),
] + found.own + [
  ("ordered", t("Ordered", "المطلوبة"), "center"), ("quantity", t("Qty", "الكمية"), "center"), ("unit", t("Unit", "الوحدة"), "center"),
  ("price", t("Price", "السعر"), "right"), ("discount_percent", t("Disc. %", "نسبة الخصم"), "right"), ("discount", t("Discount", "الخصم"), "right"),
  ("amount", t("Amount", "المبلغ"), "right"), ("vat_percent", t("VAT %", "نسبة الضريبة"), "center"), ("tax", t("VAT", "الضريبة"), "right"),
  ("total", t("Total", "الإجمالي"), "right"),
] %}
{# The house's table has ways of its own with some keys, so it is given most under other names. #}
{% for key, label, align in wanted if items | selectattr(key) | first is defined %}
  {% set found.columns = found.columns + [(key if key in ("item", "unit", "amount") else "cell%d" % loop.index, label, align, key)] %}
{% endfor %}
{% for row in items %}
  {% set cells = namespace(pairs=[]) %}
  {% for name, _, _, key in found.columns %}{% set cells.pairs = cells.pairs + [(name, row[key].named("other") if key in own_keys else row[key])] %}{% endfor %}
  {% set found.rows = found.rows + [dict(cells.pairs)] %}
{% endfor %}
{% set found.own = [] %}
{% for column in found.columns %}{% set found.own = found.own + [column[:3]] %}{% endfor %}
{% for key in other if other[key] %}{% set found.entries = found.entries + [(headings[key], other[key].named("other"))] %}{% endfor %}
{% set references = [
  (t("Order No.", "رقم أمر الشراء"), order_reference), (t("Delivery note", "سند التسليم"), delivery_note), (t("Due date", "تاريخ الاستحقاق"), due_date),
] | selectattr(1) | list + found.entries %}

<document {{ house.sheet() }} {% if is_wide %}width="2339" height="1654"{% endif %}>
  {% call house.letterhead(issuer) %}{{ number }} {{ t("dated", "بتاريخ") }} {{ date }}{% endcall %}
  {{ house.heading() }}
  <row gap="0.8">
    {% if addressee.name or addressee.address %}
      {{ house.addressee(t("Supplier", "المورد") if is_bought else t("Customer", "العميل"), addressee, [theirs]) }}
    {% endif %}
    {{ house.details([
      (t("Invoice No.", "رقم الفاتورة") if kind == "tax_invoice" and not is_credit_note else t("No.", "الرقم"), number), (t("Date", "التاريخ"), date), ours,
      theirs if not (addressee.name or addressee.address) else (none, none),
      (t("Address", "العنوان"), issuer.address if not issuer.name else none), (t("Currency", "العملة"), currency_code),
    ]) }}
  </row>
  {% for some in references | batch(4) %}{{ house.strip(some) }}{% endfor %}
  {{ house.table(found.own, found.rows, "amount", in_both) }}
  <stack gap="0.5">
    <row gap="0.8" valign="top">
      <stack gap="0.3">
        {% if total_in_words %}<p role="words" size="0.92" bold="true" languages="{{ house.main }}">{{ total_in_words }}</p>{% endif %}
        {% if iban %}<p role="bank" size="0.92" languages="{{ house.main }}">{{ t("IBAN:", "الآيبان:") }} {{ iban }}</p>{% endif %}
      </stack>
      {% if total or subtotal or tax or total_discount %}
        {{ house.totals([
          (t("Discount", "الخصم"), total_discount), (t("Total before VAT", "المجموع قبل الضريبة") if tax else t("Subtotal", "المجموع"), subtotal),
          (t("VAT", "الضريبة"), tax), (t("Total", "الإجمالي"), total),
        ], "32%" if is_wide else "44%") }}
      {% endif %}
    </row>
    {{ house.signatures(issuer) }}
  </stack>
  {{ house.foot(issuer) }}
</document>
