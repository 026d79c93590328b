"""Reads and checks a large export, as CSV and as XLSX, and prints the CPU time of each.

    python benchmarks/records_speed.py [ROWS]

Needs openpyxl, to write the workbook. Exits 1 above 10 CPU seconds for 100,000 rows.
"""

import csv
import datetime
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import openpyxl

from tashif.documents.records import read_records
from tashif.kinds import order_document

SECONDS_A_ROW = 10 / 100_000
HEADER = [
    *("Doc No", "Date", "Item Code", "Description", "Arabic Name", "Qty", "UOM", "Unit Price"),
    *("Currency", "Supplier", "Customer"),
]


def draw_rows(count: int) -> list[list[object]]:
    """Five lines a document, from 20,000 items; prices hardly repeat."""
    rng = Random(0)
    rows: list[list[object]] = []
    for row in range(count):
        document, item = row // 5, rng.randrange(20_000)
        date = datetime.date(2024, 1, 1) + datetime.timedelta(days=document % 900)
        goods = [f"S{item:05}", f"Steel pipe {item}mm", f"أنبوب حديد {item} مم"]
        amounts = [rng.randrange(1, 8000) / 4, rng.choice(("pcs", "kg", "skid"))]
        price = rng.randrange(1, 5_000_000) / 1000
        parties = ["Falaj Supplies", f"Customer {document % 700}"]
        rows.append([f"DN/{document}", date, *goods, *amounts, price, "OMR", *parties])
    return rows


def write_files(rows: list[list[object]], folder: Path) -> list[Path]:
    with (folder / "records.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for number, date, *middle, price, currency, supplier, customer in rows:
            cells = (number, f"{date:%d/%m/%Y}", *middle, f"{price:,.3f}")
            writer.writerow([*cells, currency, supplier, customer])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (HEADER, *rows):
        sheet.append(row)
    book.save(folder / "records.xlsx")
    return [folder / "records.csv", folder / "records.xlsx"]


def measure(path: Path) -> tuple[int, float, float]:
    start = time.process_time()
    records = read_records(path)
    read = time.process_time()
    sample = records.sample(20, seed=0)
    for number, order in sample.orders.items():
        order_document(order, number, 0, sample.catalogue)
    lines = sum(len(order.lines) for order in records.orders.values())
    return lines, read - start, time.process_time() - read


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    passed = True
    with TemporaryDirectory() as folder:
        for path in write_files(draw_rows(count), Path(folder)):
            with ProcessPoolExecutor(1) as fresh:  # so that no cache is warm
                lines, reading, sampling = fresh.submit(measure, path).result()
            print(
                f"{path.suffix:<6}{lines:,} rows read and checked in {reading:.1f} CPU s; "
                f"20 documents sampled in {sampling:.2f} s"
            )
            passed &= lines == count and reading <= SECONDS_A_ROW * count
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
