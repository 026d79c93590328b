import pytest

from tashif.fonts.library import font_source
from tashif.templates.design import read_design


@pytest.mark.parametrize(("family", "has_forms"), [("NotoKufi", False), ("NotoNaskh", True)])
def test_a_font_that_gives_way_without_raqm_is_reported(shaper, caplog, family, has_forms):
    path = font_source(f"{family}Arabic-Regular")
    read_design(arabic_font=path)
    assert (f"{path}: without Raqm" in caplog.text) == (shaper != "raqm" and not has_forms)
