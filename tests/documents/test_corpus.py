import re
from random import Random

import pytest

from tashif import kinds
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.corpus import read_corpus, reader
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import load_library
from tashif.documents.corpus.repertoire import hanzi, undrawable
from tashif.documents.corpus.stories import Author, join_sentences
from tashif.errors import InputError
from tashif.render.draw import render

SENTENCES = {
    "english": "Crate {} left the café by the north gate, and reached the quay before noon.",
    "simplified": "第{}号货车从北门出发，中午以前到达码头，这批货物没有损坏。",
    "traditional": "第{}號貨車從北門出發，中午以前到達碼頭，這批貨物沒有損壞。",
    "mixed": "第{}号 truck 从北门出发，中午以前到达 container port，货物没有损坏。",
    "arabic": "غادرت الشاحنة {} البوابة الشمالية، ووصلت إلى الميناء قبل الظهر.",
}


def generate(category, id, seed, corpus=None):
    return kinds.generate(category, id, seed, builtin_catalogue(), corpus=corpus)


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


def stories(language, seed, count):
    rng = Random(seed)
    return [Author(language, rng).story(6, 3, 2) for _ in range(count)]


def sentences(story):
    return (story.lead, *story.body, *story.middle, *story.end)


def patterns(genre):
    return [line for move in (genre.lead, *genre.body, *genre.middle, *genre.end) for line in move]


def test_a_fresh_slot_gives_every_choice_a_turn_and_a_named_one_stays():
    filler = Filler({"tree": "oak|[red|grey] alder|elm"}, Random(1))
    drawn = filler.fill("~tree,~tree,~tree").split(",")
    assert sorted(tree.split()[-1] for tree in drawn) == ["alder", "elm", "oak"]
    assert len({filler.fill("{tree}") for _ in range(9)}) == 1
    assert filler.fill("~Tree")[0].isupper()
    assert filler.fill("a~b") == "a~b"


@pytest.mark.parametrize(
    ("language", "written", "spelled"),
    [
        ("english", "A old pump, a useful idea, a hour", "An old pump, a useful idea, an hour"),
        ("arabic", "لـتطوير لـالسوق لـاللجنة", "لتطوير للسوق للجنة"),
        ("mixed", "Product 团队 将更新 API ，然后", "Product 团队将更新 API，然后"),
    ],
)
def test_words_change_beside_their_neighbours(language, written, spelled):
    assert load_library(language).spelled(written) == spelled


@pytest.mark.parametrize("language", SENTENCES)
def test_every_pattern_fills_for_every_topic_in_characters_that_can_be_drawn(language):
    library, rng = load_library(language), Random(0)
    for genre in library.genres:
        for topic in genre.topics:
            slots = {**library.page_slots(rng), **genre.words, **topic}
            lines = [*patterns(genre), *library.frames.values()]
            source = " ".join([*lines, *slots.values()])
            assert not undrawable(source)
            named = re.findall(r"[~{]([A-Za-z][a-z_]*)", source)
            assert {name.lower() for name in named} <= set(slots)
            text = "\n".join(map(Filler(slots, rng).fill, lines))
            assert not re.findall(r".*(?:[\[\]{}<>|~]|  | [,.،]).*", text)


def test_traditional_stories_have_no_simplified_character_or_mainland_word():
    text = repr(load_library("traditional").genres)
    assert not set(re.findall("[\u4e00-\u9fff]", text)) - hanzi("big5", 0xA440, 0xF9D5)
    # Each of these is what a conversion character by character gives.
    assert not re.findall("台風|干旱|標志|重復|關系|制茶|軟件|網絡|信息|質量|[“”]", text)


@pytest.mark.parametrize("language", SENTENCES)
def test_a_long_page_has_whole_stories_on_different_topics(language):
    author = Author(language, Random(3))
    told = [author.story(8, 3, 2) for _ in range(8)]
    assert {len(sentences(story)) for story in told} == {14}
    assert len({story.title for story in told}) == 8
    assert len({sentence for story in told for sentence in sentences(story)}) == 8 * 14


@pytest.mark.parametrize(
    ("language", "count", "unit", "length"),
    [
        ("english", 300, r"[\w']+", 5),
        ("arabic", 90, r"\w+", 5),
        ("simplified", 120, r"\d+|\w", 10),
        ("traditional", 120, r"\d+|\w", 10),
        ("mixed", 80, r"[a-z\d]+|\w\w?", 5),
    ],
)
def test_few_runs_of_five_words_recur_in_a_release_of_another_seed(language, count, unit, length):
    def runs(seed):
        texts = (join_sentences(sentences(story)) for story in stories(language, seed, count))
        for text in texts:
            words = re.findall(unit, text.lower())
            yield from zip(*(words[start:] for start in range(length)), strict=False)

    known, ours = set(runs(1)), list(runs(2))
    assert sum(run in known for run in ours) / len(ours) < 0.05
