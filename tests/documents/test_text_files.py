import pytest

from tashif.cli.main import main
from tashif.documents.text_files import read_text, reading_as
from tashif.errors import InputError

EXPORT = "document,date,item,quantity,unit,price\nD1,2026-01-13,{},2,bag,1.25\n"
COMMANDS = (
    "build out",
    "release --output-root out --generator-seed 1",
    "preview a.xml",
    "eval set",
    "import sroie source out",
    "export donut set out",
)


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None):
        (tmp_path / "a.csv").write_bytes(content)
        with reading_as(encoding):
            return read_text(tmp_path / "a.csv", 1 << 20)

    return read


@pytest.mark.parametrize(
    ("word", "encoding", "name"),
    [
        ("米", "gbk", "GBK"),
        ("рис", "cp1251", "Windows-1251"),
        ("أرز", "cp1256", "Windows-1256"),
        ("Café", "cp1252", "Windows-1252"),
        ("醬油", "cp950", "Big5"),
    ],
)
def test_one_word_tells_the_encoding_which_is_then_named(read, caplog, word, encoding, name):
    assert read(EXPORT.format(word).encode(encoding)) == EXPORT.format(word)
    assert f"read as {name}, as in '{word}'" in caplog.text


@pytest.mark.parametrize("given", [None, "cp1251"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_read_in_silence_whatever_encoding_is_given(read, caplog, encoding, given):
    text = EXPORT.format("أرز \x1b[0m")
    assert read(text.encode(encoding), given) == text
    assert not caplog.text


def test_the_given_encoding_is_used_and_must_fit(read):
    text = EXPORT.format("Mąka żytnia")
    assert read(text.encode("cp1250"), "windows-1250") == text
    with pytest.raises(InputError, match=r"a\.csv, line 2: not text in UTF-8; .* --encoding"):
        read(text.encode("cp1250"), "utf-8")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(capsys, command, name):
    assert main([*command.split(), "--encoding", name]) == 2
    assert f"There is no encoding '{name}'" in capsys.readouterr().err
