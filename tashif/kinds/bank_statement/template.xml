{% set load, room = transactions | length, 23 %}
{% import "parts/gulf.xml" as house with context %}
{% set debit, credit = pick((t("Debit", "مدين"), t("Credit", "دائن")), (t("Withdrawals", "سحب"), t("Deposits", "إيداع"))) %}
{% set sides = [("debit", debit, "right"), ("credit", credit, "right")] %}

<document {{ house.sheet() }}>
  {% call house.letterhead(bank) %}{{ number }}{% endcall %}
  {{ house.heading() }}
  <row gap="0.8">
    {{ house.addressee(t("Account holder", "صاحب الحساب"), holder, [(t("Customer No.", "رقم العميل"), customer_number)]) }}
    {{ house.details([
      (t("Statement No.", "رقم الكشف"), number), (t("Date of issue", "تاريخ الإصدار"), date),
      (t("IBAN", "الآيبان"), iban), (t("Branch", "الفرع"), bank.branch),
    ], "55%") }}
  </row>
  {{ house.strip([
    (t("Period from", "الفترة من"), period_start), (t("Period to", "الفترة إلى"), period_end), (t("Account type", "نوع الحساب"), account_type),
    (t("Currency", "العملة"), currency.name), (t("Opening balance", "الرصيد الافتتاحي"), opening_balance),
  ]) }}
  {{ house.table(
    [("date", t("Posting date", "تاريخ القيد"), "center")]
    + ([("value_date", t("Value date", "تاريخ الحق"), "center")] if load < 20 and chance(0.6) else [])
    + [("description", pick(t("Description", "البيان"), t("Narrative", "التفاصيل")), "start"), ("reference", t("Reference", "المرجع"), "center")]
    + ([(none, t("Amount", "المبلغ"), sides)] if chance(0.4) and not house.is_crowded else sides) + [("balance", t("Balance", "الرصيد"), "right")],
    transactions) }}
  {{ house.strip([
    (t("No. of debits", "عدد المدين"), debit_count), (t("Total debits", "مجموع المدين"), total_debits),
    (t("No. of credits", "عدد الدائن"), credit_count), (t("Total credits", "مجموع الدائن"), total_credits),
    (t("Closing balance", "الرصيد الختامي"), closing_balance),
  ]) }}
  {% if not house.is_crowded %}{{ house.remarks() }}{% endif %}
  {{ house.small_print(terms) }}
  {# Only a statement that was asked for at a branch is stamped. #}
  {% if load < (20 if house.arabic else 25) %}{{ house.signatures(bank) }}{% endif %}
  {{ house.foot(bank) }}
</document>
