"""The local engines, the places where they run, and what they are shown."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from tashif.dataset.load import load_set
from tashif.documents.images import open_image
from tashif.errors import EngineError, InputError, MissingDependencyError
from tashif.evaluate.preprocess import preprocess, skew_angle
from tashif.evaluate.run import evaluate
from tashif.ocr.engines import Engine, EngineSpec, Reply, open_engine
from tashif.ocr.engines.function import FunctionEngine
from tashif.ocr.engines.reading_order import in_reading_order
from tashif.render.page import Face
from tashif.render.shaping import draw_word
from tashif.workers import WorkerSettings, cluster

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
WORDS = "Basmati rice 46.50"


def png(image):
    file = io.BytesIO()
    image.save(file, "png")
    return file.getvalue()


@pytest.fixture(scope="module")
def page():
    page = Image.new("L", (480, 200), 255)
    ink = draw_word(WORDS, Face("LiberationSans-Regular", 36)).ink
    for top in (40, 110):
        page.paste(Image.fromarray(255 - ink), (30, top))
    return page


@pytest.fixture
def legible_set(make_set, page):
    root = make_set([f"{WORDS}\n{WORDS}"] * 2)
    for image in (root / "images").iterdir():
        page.save(image)
    return root


def python(code, *arguments, **options):
    return EngineSpec(
        "command", {"command": [sys.executable, "-I", "-S", "-c", code, *arguments], **options}
    )


def test_tesseract_on_a_built_ladder(small_ladder):
    result = evaluate(small_ladder, "tesseract")
    (languages,) = [s.languages for s in load_set(small_ladder).manifest.samples if s.rung == 0]
    assert set(result.protocol.settings["models"]) >= set(languages)
    assert (len(result.by_rung) > 1, result.overall.failures) == (True, 0)
    assert result.by_rung["0"].cer < 0.6
    assert result.by_rung["0"].values.right > 0


def test_tesseract_on_a_folder_of_scans_with_truth_in_capitals(page, tmp_path):
    scan = page.rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255).point(lambda v: 60 + v * 0.7)
    for folder in ("images", "ground_truth"):
        (tmp_path / folder).mkdir()
    scan.convert("RGB").save(tmp_path / "images/a.jpg", quality=40, dpi=(150, 150))
    scan.convert("L").point(lambda v: 255 * (v > 150)).convert("1").save(tmp_path / "images/b.tif")
    for name in "ab":
        (tmp_path / f"ground_truth/{name}.txt").write_text(f"{WORDS}\n{WORDS}".upper())
    overall = evaluate(tmp_path, "tesseract", case_blind=True).overall
    assert (overall.count, overall.failures, overall.cer < 0.1) == (2, 0, True)


def test_tesseract_on_real_scans(shared_data):
    result = evaluate(shared_data / "scans", "tesseract", case_blind=True)
    assert (result.overall.count, result.overall.failures) == (4, 0)
    assert result.overall.cer < 0.2


def test_rapidocr_reads_lines_in_order(page):
    pytest.importorskip("rapidocr")
    reply = open_engine(EngineSpec("rapidocr")).read(png(page), ())
    assert reply.text.replace(" ", "") == f"{WORDS}\n{WORDS}".replace(" ", "")


def test_rapidocr_takes_a_script_and_a_recogniser(page, tmp_path, monkeypatch):
    rapidocr = pytest.importorskip("rapidocr")
    (own,) = Path(rapidocr.__file__).parent.glob("models/PP-OCRv6_rec*.onnx")
    engine = open_engine(EngineSpec("rapidocr", {"script": "arabic", "recogniser": str(own)}))
    assert engine.read_crop(np.asarray(page)[30:90]).replace(" ", "") == WORDS.replace(" ", "")
    assert engine.settings()["script"] == "arabic"

    (tmp_path / "model.onnx").write_text("no model")
    with pytest.raises(InputError, match=r"model\.onnx: not a recogniser"):
        open_engine(EngineSpec("rapidocr", {"recogniser": str(tmp_path / "model.onnx")}))

    def offline(download):
        raise OSError(Path(download.file_url).name)

    monkeypatch.setattr("rapidocr.utils.download_file.DownloadFile.run", offline)
    with pytest.raises(MissingDependencyError, match=r"arabic_PP-OCRv5_rec.*recogniser=FILE"):
        open_engine(EngineSpec("rapidocr", {"script": "arabic"}))


def test_a_missing_language_names_its_package(tashif, make_set):
    given = ["eval", make_set(["a"]), "--engine", "tesseract", "--languages", "eng+xyz"]
    named = ["eval", make_set(["a"], [{"languages": ["xyz"]}]), "--engine", "tesseract"]
    for arguments in (given, named):
        run = tashif(*arguments)
        assert (run.code, "tesseract-ocr-xyz" in run.err) == (3, True)
    assert evaluate(named[1], EngineSpec("tesseract", {"languages": "eng"})).overall.failures == 0


def test_a_blank_page_is_a_result_and_a_time_out_is_an_error(page):
    assert (
        open_engine(EngineSpec("tesseract")).read(png(Image.new("L", (200, 200), 255)), ()).text
        == ""
    )
    with pytest.raises(EngineError, match="took more than"):
        open_engine(EngineSpec("tesseract", {"timeout": 0.001})).read(png(page), ())


def test_an_image_too_long_for_tesseract_is_refused_with_the_limit():
    with pytest.raises(EngineError, match="32,767"):
        open_engine(EngineSpec("tesseract")).read(png(Image.new("1", (32_768, 8))), ())


def test_tesseract_runs_on_one_thread(page, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "8")
    limits, start = [], subprocess.Popen

    def watched(*arguments, **options):
        limits.append(options["env"]["OMP_THREAD_LIMIT"])
        return start(*arguments, **options)

    engine = open_engine(EngineSpec("tesseract"))
    engine.check(["eng"])
    monkeypatch.setattr(subprocess, "Popen", watched)
    assert WORDS in engine.read(png(page), ()).text
    assert limits == ["1"]


def test_a_command_gets_the_image_alone_and_no_shell(page):
    code = "import os, sys; print(os.listdir(os.path.dirname(sys.argv[1])), *sys.argv[2:])"
    engine = open_engine(python(code, "{image}", "{languages}", "$HOME; *"))
    assert engine.read(png(page), ("ara", "eng")).text.strip() == "['page.png'] ara+eng $HOME; *"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("raise SystemExit('no memory')", "status 1. no memory"),
        ("import time; time.sleep(60)", "took more"),
    ],
)
def test_a_command_that_fails_is_an_error(page, code, words):
    with pytest.raises(EngineError, match=words):
        open_engine(python(code, timeout=0.2 if "sleep" in code else 60)).read(png(page), ())


def test_bytes_that_are_no_text_are_scored(page):
    assert (
        open_engine(python(r"import os; os.write(1, b'a\xff')")).read(png(page), ()).text
        == "a\ufffd"
    )


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ([], 2, "--predictions"),
        (["--engine", "tesserac"], 2, "Choose command, openai"),
        (["--engine", "openai"], 2, "--base-url"),
        (["--engine", "tesseract", "--model", "m"], 2, "Its options are"),
        (["--engine", "tesseract", "--preprocess", "sharpen"], 2, "deskew"),
        (["--engine", "command", "--command", "cat {image} | wc"], 2, "without a shell"),
        (["--engine", "command", "--command", "no-such-ocr {image}"], 3, "PATH"),
        (["--engine", "no_such_module:read"], 2, "cannot be imported"),
    ],
)
def test_a_wrong_option_gets_its_cure(tashif, make_set, arguments, code, words):
    run = tashif("eval", make_set(["a"]), *arguments)
    assert (run.code, words in run.err) == (code, True)


def test_another_package_adds_an_engine_by_entry_point(tmp_path, monkeypatch, make_set):
    (tmp_path / "parrot_ocr.py").write_text(
        "from tashif.ocr.engines import Engine, Reply\n"
        "class Parrot(Engine):\n"
        "    def __init__(self, word): self.word = word\n"
        "    def read(self, image, languages): return Reply(self.word)\n"
    )
    package = tmp_path / "parrot_ocr-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: parrot-ocr\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[tashif.engines]\nparrot = parrot_ocr:Parrot\n")
    monkeypatch.syspath_prepend(tmp_path)
    result = evaluate(make_set(["hello"]), EngineSpec("parrot", {"word": "hello"}))
    assert (result.overall.cer, result.protocol.settings) == (0, {"word": "hello"})


@pytest.fixture(params=["jobs", "scheduler"])
def workers(request):
    if request.param == "jobs":
        yield WorkerSettings(jobs=2)
        return
    distributed = pytest.importorskip("distributed")
    loopback = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    with distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp://",
        processes=False,
        n_workers=1,
        threads_per_worker=1,
        **loopback,
    ) as local:
        yield WorkerSettings(scheduler=local.scheduler_address)
    cluster._processes.close()
    cluster._processes = type(cluster._processes)()  # the next cluster shares this process


def test_workers_read_and_score_as_this_process_does(workers, legible_set, tmp_path, monkeypatch):
    monkeypatch.setattr("tashif.evaluate.run._BATCH", 1)
    (legible_set / "ground_truth/p1.txt").write_text(f"{WORDS}\n{WORDS}0")
    spread = evaluate(
        legible_set, "tesseract", workers=workers, save_predictions=tmp_path / "saved"
    )
    assert [sample.tallies["cer"].count for sample in spread.samples] == [0, 1]
    assert spread.to_json() == evaluate(legible_set, predictions=tmp_path / "saved").to_json()


def test_preprocessing_works_and_is_labelled(page, legible_set, tashif):
    turned = page.rotate(6, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert abs(skew_angle(np.asarray(turned))) == pytest.approx(6, abs=0.5)
    cleaned = np.asarray(
        Image.open(io.BytesIO(preprocess(png(turned), ["deskew", "denoise", "binarise"])))
    )
    assert abs(skew_angle(cleaned)) < 0.5
    assert set(np.unique(cleaned)) == {0, 255}
    run = tashif(
        "eval", legible_set, "--engine", "builtins:repr", "--preprocess", "deskew,binarize"
    )
    assert "PREPROCESSED images (deskew, binarise)" in run.out


def test_columns_of_prose_are_read_one_by_one_and_tables_by_row():
    def grid(width):
        corners = ((0, 0), (width, 0), (width, 20), (0, 20))
        return [
            ([(x + left, y + 30 * row) for x, y in corners], f"{name}{row}")
            for row in range(4)
            for name, left in (("a", 0), ("b", 400))
        ]

    assert in_reading_order(grid(300)) == ["a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3"]
    assert in_reading_order(grid(60), right_to_left=True)[:2] == ["b0 a0", "b1 a1"]


def test_the_scripts_under_their_known_names(make_set, make_replies):
    replies = make_replies(["```\n# Title\n\n**text**\n```"])

    def output(script, *arguments):
        return subprocess.check_output([sys.executable, BENCHMARKS / script, *arguments], text=True)

    assert output("normalize_output.py", replies / "p0.txt") == "Title\ntext\n"
    result = output(
        "run_accuracy.py", make_set(["Title text"]), "--predictions", replies, "--json", "-"
    )
    assert json.loads(result)["overall"]["cer"] == 0


def stored(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def deep(page, white):
    return Image.fromarray(np.rint(np.asarray(page) * (white / 255)).astype(np.uint16))


def in_colour(page, suffix):
    return cv2.imencode(suffix, np.dstack([np.asarray(page)] * 3))[1].tobytes()


def on_its_side(page):
    exif = Image.Exif()
    exif[274] = 6
    return stored(page.rotate(90, expand=True), "png", exif=exif)


ODD_FILES = {
    "12 bits in a 16-bit TIFF": lambda page: stored(deep(page, 4095), "tiff"),
    "10 bits in a 16-bit PNG": lambda page: stored(deep(page, 1023), "png"),
    "14 bits": lambda page: stored(deep(page, 16383), "tiff"),
    "12-bit colour TIFF": lambda page: in_colour(deep(page, 4095), ".tiff"),
    "12-bit colour PNG": lambda page: in_colour(deep(page, 4095), ".png"),
    "16 bits": lambda page: stored(deep(page, 65535), "tiff"),
    "ink on nothing": lambda page: png(
        Image.merge("LA", (Image.new("L", page.size), ImageOps.invert(page)))
    ),
    "turned by EXIF": on_its_side,
}


@pytest.mark.parametrize("make", ODD_FILES.values(), ids=ODD_FILES)
def test_an_engine_sees_the_pixels_that_import_does(page, make, tmp_path):
    (tmp_path / "page").write_bytes(make(page))
    seen = []
    FunctionEngine(lambda image: seen.append(image) or "").read(make(page), ())
    copy = tmp_path / "copy"
    open_engine(EngineSpec("command", {"command": ["cp", "{image}", str(copy)]})).read(
        make(page), ()
    )
    with Image.open(copy) as given:
        for image in (open_image(tmp_path / "page"), seen[0], given):
            assert image.convert("L").tobytes() == page.tobytes()


def test_so_does_an_engine_that_decodes_the_file_itself(page, make_set):
    class Brightness(Engine):
        def read(self, image, languages):
            return Reply(str(np.asarray(Image.open(io.BytesIO(image))).max()))

    root = make_set(["255"])
    (root / "images/p0.png").unlink()
    deep(page, 4095).save(root / "images/p0.tiff")
    assert evaluate(root, Brightness()).overall.cer == 0


def test_several_pages_reach_an_engine_one_below_the_other(page):
    reply = open_engine(EngineSpec("tesseract")).read_pages([png(page)] * 2, ())
    assert reply.text.count(WORDS) == 4


def test_a_key_on_a_command_line_or_among_options_is_not_recorded(make_set):
    code = "import sys; sys.exit(' '.join(sys.argv))"
    flags = ["--api-key", "abc", "--token=Zq81x", "-H", "Authorization: Basic dXNlcg", "--psm", "6"]
    result = evaluate(make_set(["a"]), python(code, *flags))
    recorded = "--api-key [hidden] --token=[hidden] -H Authorization: Basic [hidden] --psm 6"
    assert " ".join(result.protocol.settings["command"]).endswith(recorded)
    assert result.samples[0].error.endswith(recorded)
    result = evaluate(make_set(["a"]), EngineSpec("builtins:dict", {"api_key": "a", "key": "sum"}))
    assert result.protocol.settings == {"api_key": "[hidden]", "key": "sum"}


@pytest.mark.parametrize(("ending", "jobs"), [("terminate", []), ("kill", []), ("kill", ["-j1"])])
def test_a_killed_run_takes_its_command_and_its_children_along(make_set, tmp_path, ending, jobs):
    pipe = tmp_path / "pipe"  # open for as long as any of them lives
    os.mkfifo(pipe)
    command = f"sh -c 'exec >{pipe}; sleep 60 & sleep 0.2; echo started; wait; echo finished'"
    arguments = ["eval", make_set(["a"]), "--engine", "command", "--command", command, *jobs]
    arguments += ["--save-predictions", tmp_path / "saved"]
    program = [sys.executable, "-c", "from tashif.cli.main import main; main()"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*program, *arguments], env=environment) as run, pipe.open() as output:
        assert output.readline() == "started\n"
        getattr(run, ending)()
        assert output.read() == ""
