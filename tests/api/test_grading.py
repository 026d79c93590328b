import json

import pytest

import tashif


def test_images_are_graded_against_a_result_or_its_file(tiny_set, tmp_path, schema_faults):
    file, broken = tiny_set.parent / "result.json", tmp_path / "broken.png"
    broken.write_text("no image")
    dataset = tashif.load_set(tiny_set)
    images = [dataset[0].path, str(broken)]
    grades = tashif.grade_images(images, result=file, dataset=dataset, max_rung=2)
    as_dict = json.loads(file.read_bytes())
    assert grades == tashif.grade_images(images, result=as_dict, dataset=tiny_set, max_rung=2)
    assert [(p["review"], "error" in p) for p in grades["pages"]] == [(False, False), (True, True)]
    assert grades["rates"]["by"] == "graded_rung"
    assert schema_faults("grades", grades) == []
    assert len(tashif.grade_images(str(tiny_set))["pages"]) == len(dataset)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"images": []}, "images is empty"),
        ({"max_rung": 5}, "max_rung should be from 0 to 4"),
        ({"result": {}}, "Not a result"),
        ({"dataset": "set"}, "no effect without result"),
    ],
)
def test_bad_grading_options_are_refused(tiny_set, options, message):
    with pytest.raises(tashif.InputError, match=message):
        tashif.grade_images(**{"images": tiny_set} | options)
