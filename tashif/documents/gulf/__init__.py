"""The facts that Gulf business papers share. Every party, bank and number is fictional.

A paper's facts are a tree of dicts and lists. Its leaves are `str`, `int`, `Decimal`, `date`,
`Term`, `Item`, `Unit`, `Corrected`, or None for what the paper lacks. A value of the answer stands
once in the tree, so a party's tax number and IBAN are beside the party and not inside it.

Every kind has these keys:

    title        Term
    date         date; `hijri_date` is the same day as a Term
    country      name, code, vat_percent (None without VAT), tax_label (what it calls a tax number)
    currency     code, name, symbol, decimals
    terms        clauses of small print, a list of Terms
    notes        short remarks, a list of Terms
    declaration  the Term above the signatures
    signatories  the roles that sign, a list of Terms
    footer       a Term for the foot of each page
    filing_code  what a bar code on it holds, which is no value of the answer

and, where it has such a thing:

    seller, buyer and any other party
                 name, short_name, activity, street, district, city, address (those three
                 in one line), po_box, postal_code, phone, fax, mobile, email, website,
                 registration (its commercial registration number)
    bank         name, branch, swift
    items        rows of goods, each with line (from 1), sku, item, quantity, unit and price
"""
