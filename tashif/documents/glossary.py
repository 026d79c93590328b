"""The words of business documents in English, Arabic and Arabizi, with their short forms."""

from typing import NamedTuple


class Term(NamedTuple):
    english: str
    arabic: str
    arabizi: str = ""  # empty: spelt by rule
    short: str = ""

    def written(self, arabic: bool) -> str:
        return (arabic and self.arabic) or self.english or self.arabic


TERMS = {
    "delivery_note": Term("Delivery Note", "سند تسليم", "sanad tasleem", "D/N"),
    "purchase_order": Term("Purchase Order", "أمر شراء", "amr shira2", "P.O."),
    "number": Term("Number", "الرقم", "al raqam", "No."),
    "reference": Term("Reference", "المرجع", "al marja3", "Ref."),
    "date": Term("Date", "التاريخ", "al taree5", "Dt."),
    "customer": Term("Customer", "العميل", "al 3ameel", "Cust."),
    "buyer": Term("Buyer", "المشتري", "al mushtari"),
    "place": Term("Destination", "الوجهة", "al wijha", "Dest."),
    "index": Term("No", "رقم", "raqam"),
    "sku": Term("Code", "الرمز", "al ramz"),
    "item": Term("Item", "الصنف", "al sinf"),
    "description": Term("Description", "البيان", "al bayan", "Desc."),
    "quantity": Term("Quantity", "الكمية", "al kammiya", "Qty"),
    "unit": Term("Unit", "الوحدة", "al wi7da"),
    "price": Term("Price", "السعر", "al si3r", "Pr."),
    "amount": Term("Amount", "المبلغ", "al mablagh", "Amt"),
    "subtotal": Term("Subtotal", "المجموع", "al majmoo3", "Sub."),
    "vat": Term("VAT", "الضريبة", "al dareeba"),
    "total": Term("Total", "الإجمالي", "al ijmali", "Tot."),
    "received": Term("Receiver", "المستلم", "al mustalim", "Rcvr"),
    "driver": Term("Driver", "السائق", "al sayeg", "Drv."),
    "approved": Term("Approved", "الاعتماد", "al i3timad", "Appr."),
    "signature": Term("Signature", "التوقيع", "al tawqee3", "Sig."),
    "sales": Term("Sales", "المبيعات", "al mabee3at"),
    "hello": Term("Hello", "مرحبا", "mar7aba", "Hi"),
    "morning": Term("Good morning", "صباح الخير", "saba7 al 5air", "GM"),
    "salam": Term("Salam", "السلام عليكم", "al salam 3alaikum"),
    "confirmed": Term("order confirmed", "الطلب مؤكد", "al talab mu2akkad", "order cfmd"),
    "booked": Term("your order is booked", "تم تسجيل طلبكم", "tam tasjeel talabkum"),
    "delivery": Term("delivery", "التوصيل", "al tawseel", "dlvry"),
    "arriving": Term("arriving", "موعد الوصول", "maw3id al wusool", "ETA"),
    "to": Term("to", "إلى", "ila"),
    "at": Term("at", "بسعر", "bi si3r", "@"),
    "thanks": Term("Thank you", "شكرا", "shukran", "Thx"),
    "agreed": Term("Agreed", "تمام", "tamam", "OK"),
    "condition": Term("Received in good condition", "استلمت بحالة جيدة"),
    "check": Term("Please check on arrival", "يرجى الفحص عند الوصول", "", "Pls chk on arrival"),
    "cash": Term("Cash on delivery", "الدفع عند الاستلام", "al daf3 3ind al istilam", "COD"),
    "transfer": Term("Payment by transfer", "الدفع بتحويل بنكي", "", "Pmt by trf"),
}

# What people add to an order without changing it. None holds a number, a unit or an item.
PHRASES = (
    Term("same as last time", "مثل المرة الماضية"),
    Term("as agreed", "حسب الاتفاق"),
    Term("urgent please", "ضروري لو سمحت"),
    Term("as usual", "كالعادة"),
    Term("God willing", "إن شاء الله"),
    Term("no delay please", "بدون تأخير"),
)
