"""The trap of a known word with one letter changed, which a reader corrects without noticing."""

import re
from random import Random

from tashif.documents.model import Field
from tashif.textops.confusions import SAME_RASM_JOINED
from tashif.traps.site import Site, answers_first, some_of
from tashif.traps.step import Change, TrapStep

_SHARE = 0.5
_VOWELS = {"a": "eo", "e": "ai", "i": "ey", "o": "au", "u": "oa"}
_CONSONANTS = dict(zip("bcdgkmnpstvz", "pktjcnmbzdfs", strict=True))
# Characters that differ by a stroke or a radical. Each group is written alike in both forms.
_LOOK_ALIKES = (
    "己已巳 未末 土士 日曰 人入 大太 天夫 千干 午牛 刀力 王玉 住往 候侯 折拆 侍待 材村 休体 "
    "今令 目自 白百 田由 本木 名各 用甩 小少 水永 正止 市布 工王 方万 手毛 作昨 清情 理埋 "
    "部陪 提堤 使便 境镜 程逞 成戍 必心 公么 中申 月用 地池 他她 格烙 核该 期斯 管菅 免兔"
)
_CHINESE = {
    char: group.replace(char, "") for group in reversed(_LOOK_ALIKES.split()) for char in group
}
_PLACES = re.compile(
    # Inside a long Latin word; a dotted Arabic letter that joins the next; a Chinese character.
    r"(?<=[A-Za-z]{2})[a-z](?=[a-z]{3})"
    rf"|(?<=[\u0621-\u064a])[{''.join(SAME_RASM_JOINED)}](?=[\u0622-\u064a]{{2}})"
    rf"|[{''.join(_CHINESE)}]"
)
_WORD = re.compile(r"[A-Za-z]+|[\u0621-\u0652]+|.")


def altered_word(site: Site, rng: Random) -> TrapStep | None:
    """A name that is in the answer is there as it is printed."""
    texts = [
        field
        for field in site.free
        if field.kind in ("name", "text") and field.listed != "units" and _choices(field.text)
        if "@" not in field.text and "www." not in field.text
    ]
    fields = answers_first(texts)
    chosen = some_of(fields, _SHARE if site.has_answer else 1, rng)
    changes = tuple(_altered(field, rng) for field in chosen)
    return TrapStep("altered_word", changes) if changes else None


def _choices(text: str) -> list[tuple[int, str]]:
    tables = (_VOWELS, _CONSONANTS, SAME_RASM_JOINED, _CHINESE)
    return [
        (place.start(), other)
        for place in _PLACES.finditer(text)
        for table in tables
        for other in table.get(place[0], ())
    ]


def _altered(field: Field, rng: Random) -> Change:
    at, letter = rng.choice(_choices(field.text))
    text = field.text[:at] + letter + field.text[at + 1 :]
    word = next(word for word in _WORD.finditer(text) if word.end() > at)
    return Change(field.id, text, text, field.text, None if field.path else word.span())
