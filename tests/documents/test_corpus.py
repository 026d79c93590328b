import pytest

from tashif.documents.categories import generate
from tashif.documents.corpus import read_corpus, reader
from tashif.errors import InputError
from tashif.render.draw import render

SENTENCES = {
    "english": "Crate {} left the café by the north gate, and reached the quay before noon.",
    "simplified": "第{}号货车从北门出发，中午以前到达码头，这批货物没有损坏。",
    "traditional": "第{}號貨車從北門出發，中午以前到達碼頭，這批貨物沒有損壞。",
    "mixed": "第{}号 truck 从北门出发，中午以前到达 container port，货物没有损坏。",
    "arabic": "غادرت الشاحنة {} البوابة الشمالية، ووصلت إلى الميناء قبل الظهر.",
}


def paragraphs(language):
    return tuple(SENTENCES[language].format(number) for number in range(80))


def saved(folder, text, encoding="utf-8", name="text.txt"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder


@pytest.mark.parametrize("divider", ["\n\n", "\n", "\r\n\r\n", "\r", " \n \n"])
@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *((language, "utf-8") for language in SENTENCES),
        ("english", "utf-8-sig"),
        ("english", "cp1252"),
        ("arabic", "utf-16"),
        ("arabic", "cp1256"),
        ("simplified", "gbk"),
        ("traditional", "big5"),
    ],
)
def test_text_as_people_save_it_reads_the_same(tmp_path, language, encoding, divider):
    corpus = read_corpus(saved(tmp_path, divider.join(paragraphs(language)), encoding))
    assert corpus.paragraphs == {language: paragraphs(language)}


@pytest.mark.parametrize(("language", "joint"), [("english", " by"), ("simplified", "中午")])
def test_wrapped_lines_are_joined(tmp_path, language, joint):
    text = "\n\n".join(paragraphs(language)).replace(joint, "\n" + joint.strip())
    assert read_corpus(saved(tmp_path, text)).paragraphs[language] == paragraphs(language)


def test_terminal_colour_codes_are_not_text(tmp_path):
    text = "\n\n".join(f"\x1b[1;32m{paragraph}\x1b[0m" for paragraph in paragraphs("english"))
    assert read_corpus(saved(tmp_path, text)).paragraphs["english"] == paragraphs("english")


def test_markdown_loses_its_marks_and_code(tmp_path):
    head = "---\ntitle: x\n---\n# A *bold* [link](a.md)\n```\nprint(1)\n```\n"
    corpus = read_corpus(saved(tmp_path, head + "\n\n".join(paragraphs("english")), name="A.MD"))
    assert corpus.paragraphs["english"] == ("A bold link", *paragraphs("english"))


@pytest.mark.parametrize(
    ("category", "language"),
    [
        ("english_printed", "english"),
        ("simplified_chinese", "simplified"),
        ("traditional_chinese", "traditional"),
        ("chinese_english_mixed", "mixed"),
        ("arabic_printed", "arabic"),
        ("multicolumn", "arabic"),
        ("long_text", "traditional"),
    ],
)
def test_a_page_holds_the_users_paragraphs_and_no_other_text(tmp_path, category, language):
    corpus = read_corpus(saved(tmp_path, "\n\n".join(paragraphs(language))))
    drawn = render(generate(category, "d", 1, corpus)).truth.split("\n\n")
    assert len(drawn) == len(set(drawn)) > 5
    assert set(drawn) <= set(paragraphs(language))


def test_what_is_left_out_is_said(tmp_path):
    text = "\n\n".join([*paragraphs("english"), "A receipt 🧾.", paragraphs("arabic")[0]])
    corpus = read_corpus(saved(tmp_path, text))
    assert corpus.paragraphs == {"english": paragraphs("english")}
    assert "U+1F9FE" in corpus.summary
    assert "less than a page: Arabic" in corpus.summary
    assert generate("arabic_printed", "d", 1, corpus) == generate("arabic_printed", "d", 1)


def test_an_unusable_folder_is_refused_with_the_cause(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="not a folder"):
        read_corpus(tmp_path / "missing")
    with pytest.raises(InputError, match=r"no \.txt or \.md"):
        read_corpus(saved(tmp_path, "Words.", name="text.docx"))
    with pytest.raises(InputError, match="less than a page"):
        read_corpus(saved(tmp_path, "Too few words."))
    monkeypatch.setattr(reader, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="over the limit"):
        read_corpus(tmp_path)
