"""A kind of document from outside Tashif: a generator, with a schema and a template beside it."""

import datetime
from pathlib import Path

import tashif

HERE = Path(__file__).parent
MATERIALS = [("Sand", "رمل"), ("Gravel", "حصى"), ("Cement", "أسمنت"), ("Scrap", "خردة")]


def generate(rng):
    loads = [
        {"material": material, "weight": rng.randrange(800, 9000, 20)}
        for material in rng.sample(MATERIALS, rng.randint(2, 4))
    ]
    return {
        "ticket": f"WB-{rng.randrange(10**9, 10**10)}",
        "date": datetime.date(2026, 1, 1) + datetime.timedelta(rng.randrange(365)),
        "loads": loads,
        "net": sum(load["weight"] for load in loads),
    }


def register():
    tashif.register_kind(
        "weighbridge_ticket", generate, template=HERE / "ticket.xml", schema=HERE / "schema.json"
    )


if __name__ == "__main__":
    register()
    page = tashif.render_page(category="weighbridge_ticket")
    print(page.truth, page.answer, sep="\n\n")
