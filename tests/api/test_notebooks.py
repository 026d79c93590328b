"""What a user tries first in a notebook."""

import json
import pickle
import random
from pathlib import Path

import lxml.html
import pytest
from PIL import Image

import tashif

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = '<img src=x onerror="alert(1)"></pre><script>$1 & $2</script>'


@pytest.fixture
def dataset(tiny_set):
    return tashif.load_set(tiny_set)


@pytest.fixture
def imported(tmp_path):
    (tmp_path / "pages").mkdir()
    Image.new("L", (60, 40), 200).save(tmp_path / "pages" / "a.png")
    (tmp_path / "pages" / "a.txt").write_text(MARKUP)
    return tashif.import_set("pairs", tmp_path / "pages", tmp_path / "set", as_category=MARKUP)


def test_a_dataset_takes_slices_and_ids(dataset):
    first, second, third = dataset
    part = pickle.loads(pickle.dumps(dataset[1:]))
    assert (list(part), list(part[::-1][:1]), len(dataset[9:])) == ([second, third], [third], 0)
    assert part[second.id] == second
    assert {sample.id for sample in random.sample(part, 2)} == {second.id, third.id}
    assert (first in dataset, first.id in dataset, first.id in part) == (True, True, False)
    with pytest.raises(KeyError, match=first.id):
        part[first.id]


def test_a_slice_a_list_and_a_limit_score_the_same(dataset):
    replies = {sample.id: sample.truth for sample in dataset}
    parts = (dataset[:2], list(dataset)[:2], (sample for sample in dataset[:2]))
    results = [tashif.evaluate_set(part, predictions=replies) for part in parts]
    results.append(tashif.evaluate_set(dataset, predictions=replies, limit=2))
    assert all(result["samples"] == results[0]["samples"] for result in results)
    assert [(r["overall"]["count"], r["protocol"]["part"]["of"]) for r in results] == [(2, 3)] * 4


def test_samples_must_be_of_one_set(dataset, imported):
    for samples, message in (
        ([dataset[0], imported[0]], "they come from"),
        (dataset[:0], "there are none"),
        ([dataset[0].id], "holds a str"),
    ):
        with pytest.raises(tashif.InputError, match=message):
            tashif.evaluate_set(samples, str)


def test_a_wrong_argument_is_told_every_type_that_would_do(dataset):
    with pytest.raises(tashif.InputError, match=r"should be str or Path or Mapping\[str, Any\] \("):
        tashif.evaluate_set(dataset, predictions=["a reply"])


def test_rows_are_flat_and_share_their_keys(dataset):
    result = tashif.evaluate_set(dataset, predictions={dataset[0].id: dataset[0].truth})
    stored = tashif.Result(json.loads(json.dumps(result)))
    for rows in (stored.rows(), stored.rows(by="rung"), stored.rows(by="effect")):
        assert len({tuple(row) for row in rows}) == 1
        assert {type(v) for row in rows for v in row.values()} <= {
            str,
            int,
            float,
            bool,
            type(None),
        }
    assert [(row["cer"], row["failure"]) for row in result.rows()][:2] == [
        (0, None),
        (1, "missing"),
    ]
    assert [(row["rung"], row["count"]) for row in result.rows(by="rung")] == [(0, 1), (2, 2)]


def test_everything_shows_itself_with_its_text_as_text(imported):
    class Model(tashif.Engine):
        def read(self, image, languages):
            return tashif.Reply(MARKUP)

        def settings(self):
            return {"model": MARKUP}

    result = tashif.evaluate_set(imported, Model())
    page = tashif.load_page(EXAMPLES / "blank-form.png", truth=MARKUP)
    comparison = tashif.compare_results(result, result)
    for shown, pictures in ((imported, 1), (imported[0], 1), (page, 1), (result, 0)):
        tree = lxml.html.fromstring(shown._repr_html_())
        assert MARKUP in tree.text_content()
        assert tree.xpath("//script | //@onerror") == []
        assert [source[:11] for source in tree.xpath("//@src")] == ["data:image/"] * pictures
    assert "TOO FEW SAMPLES" in comparison._repr_html_()


def test_part_of_a_set_is_exported(dataset, tmp_path):
    assert tashif.export_set("chat", dataset[1:], tmp_path, task="extract", split="test") == 2
    images = sorted(path.name for path in (tmp_path / "test" / "images").iterdir())
    assert images == [sample.path.name for sample in dataset[1:]]


def test_a_preview_is_a_sample(tmp_path):
    sample = tashif.preview_template(EXAMPLES / "form.toml", out=tmp_path / "form.png")
    assert sample.image.size == Image.open(tmp_path / "form.png").size
    assert "Order and delivery" in sample.truth


def test_the_papers_figures_are_its_json(tmp_path):
    figures = tashif.run_paper(documents=1, generations=1, max_length=2, json_file=tmp_path / "p")
    assert figures == json.loads((tmp_path / "p").read_bytes())
    assert figures["settings"]["search"]["bounds"]["longest"] == 2
