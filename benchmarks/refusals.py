"""Bad input must be refused within 2 s, under a 2 GB cap on memory, with nothing written."""

import io
import resource
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image
from processes import start

SECONDS = 2
MEMORY = 2 << 30


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def scan_folder(root: Path, image: bytes, manifest: str | None = None) -> Path:
    for name in ("images", "ground_truth"):
        (root / name).mkdir(parents=True)
    (root / "images/page.png").write_bytes(image)
    (root / "ground_truth/page.txt").write_text("Delivery note")
    if manifest is not None:
        (root / "manifest.json").write_text(manifest)
    return root


def main() -> None:
    page = png(Image.effect_noise((1240, 1754), 40))
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        scratch, out = Path(folder), Path(folder, "out")
        cut = scan_folder(scratch / "cut", page[: len(page) // 2])
        wide = scan_folder(scratch / "wide", png(Image.new("L", (40_000, 100))))
        huge = scan_folder(scratch / "huge", png(Image.new("1", (40_000, 40_000))))
        broken = scan_folder(scratch / "broken", page, '{"samples": [{"id": "page", "ima')
        cases = {
            "truncated image": ("build", out, "--scans", cut),
            "40,000 x 100 pixels": ("build", out, "--scans", wide),
            "40,000 x 40,000 pixels": ("build", out, "--scans", huge),
            "broken manifest, verify": ("verify", broken),
            "broken manifest, eval": ("eval", broken, "--engine", "tesseract"),
        }
        for name, command in cases.items():
            began = time.perf_counter()
            process = start(*command, preexec_fn=_cap_memory)
            message = process.communicate()[0].replace(folder, "").strip().splitlines()[-1]
            seconds = time.perf_counter() - began
            print(f"{name}: exit {process.returncode} in {seconds:.2f} s\n  {message.strip()}")
            failed |= process.returncode != 2 or seconds > SECONDS or out.exists()
    sys.exit(failed)


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


if __name__ == "__main__":
    main()
