"""A faultless reading scores as one in any model's notation, and a misreading still costs."""
# ruff: noqa: E501

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif.scoring.comparable import Rules
from tashif.scoring.text import reply_lines, score_text
from tashif.textops.normal_forms import normalize

CASES = json.loads(Path(__file__).with_name("notations.json").read_text(encoding="utf-8"))
PAGE = "Gate pass\n\nTwo lorries left."
TABLE = "| Item | Qty |\n|---|---|\n| Rice | 12 |\n| Tea | 7 |"
SPANS = (
    '<table><tr><td rowspan="2">Item</td><td colspan="2">Stock</td></tr>'
    "<tr><td>In</td><td>Out</td></tr><tr><td>R&amp;D</td><td>12</td><td>4%</td></tr></table>"
)


def scores(truth, reply, profile="standard"):
    found = score_text(truth, reply, Rules(profile))
    rates = {name: count / max(total, 1) for name, (count, total) in found.counts.items()}
    return rates | {"teds": found.teds, "loop": found.loop}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_replies_seen_from_models(case):
    found = scores(case["truth"], case["prediction"])
    assert {name: found[name] for name in case["expect"]} == case["expect"]


@pytest.mark.parametrize(
    "reply",
    [
        "sub_title[[5, 4, 400, 90]]\n## Gate pass\n\nimage[[1, 2, 30, 40], [5, 6, 70, 80]]\n\n"
        "text[[57, 120, 930, 214]]\nTwo lorries left.\ntext[[57, 2",
        "Gate pass[[57, 40, 400, 90]]\nTwo lorries left.[[57, 120, 930, 214]]",
        "header [57, 40, 400, 90]Gate pass\npage_footnote [57, 120, 930, 214]Two lorries left.",
        '```json\n[{"bbox_2d": [1, 2, 3, 4], "text_content": "Gate pass"},\n'
        '{"bbox_2d": [1, 2, 3, 4], "text_content": "Two lorries left."}]\n```',
        '{"layout": [{"bbox": [1, 2, 3, 4], "category": "Title", "text": "Gate pass"}, '
        '{"bbox": [1, 2, 3, 4], "category": "Text", "text": "Two lorries left.',
        '{"bbox": [1, 2, 3, 4], "category": "Text", "text": "Gate pass\\nTwo lorries left."}',
        '{"primary_language": "en", "natural_text": "Gate pass\\nTwo lorries left."}',
        "<x_0.1><y_0.2># Gate pass<x_0.3><y_0.4><class_Title>\n\nTwo lorries left.",
        "<ref>Gate pass</ref><quad>(1,2),(30,40)</quad><ref>Two lorries left.</ref><quad>(1,2),(3,4)</quad>",
        "<|box_start|>1 2 3 4<|box_end|><|ref_start|>title<|ref_end|>Gate pass\nTwo lorries left.",
        "<doctag><picture><loc_1><loc_2><bar_chart></picture><text>Gate pass Two lorries left.",
        f"<thinking>A pass.</thinking>\n<answer>\n```markdown\n{PAGE}\n```\n</answer>",
        f"A pass.\n</think>\n<answer><|begin_of_box|>{PAGE}<|end_of_box|>",
        f"<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>{PAGE}",
        f"<|begin_of_thought|>Hm<|end_of_thought|><|begin_of_solution|>{PAGE}<|end_of_solution|>",
        f"![A lorry (blue)](my page.png)\n{PAGE}\n![image](image_1.png)120,50,850,400",
        '<div data-label="Image"><img alt="Logo"/>A palm.</div><h1>Gate pass</h1>'
        '<div data-bbox="1 2 3 4"><p>Two <b>lorries</b> <i>left.</i></p></div>',
        "<html><body><h1>Gate pass</h1></body></html>\nTwo lorries left.",
        "<logo>Gate pass</logo><watermark>Two</watermark> <footer>lorries left.</footer>",
        "\\title{\nGate pass\n}\nTwo \\textbf{lorries} left.",
        "\\section*{Gate \\emph{pass}}\n\\begin{itemize}\\item Two lorries left.\\end{itemize}",
        r"\[\text{Gate pass}\] $\textbf{Two}\ \mathrm{lorries}~\text{left}.$",
        r"$$\begin{array}{l}\text{Gate pass} \\ \text{Two lorries left.}\end{array}$$",
    ],
)
def test_a_page_in_any_notation(reply):
    assert scores(PAGE, reply)["cer"] == 0
    assert scores(PAGE, reply.replace("Two", "Twa"))["cer"] == 1 / 27


@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        ("H₂O and CO₂", "H<sub>2</sub>O and CO$_2$"),
        ("H<sub>2</sub>SO<sub>4</sub>", r"$\mathrm{H_2SO_4}$"),
        ("40 m² each", "40 m $ ^{2} $ each"),
        ("40 m² each", r"$40\,\text{m}^2$ each"),
        ("1.5 × 10⁻³ mol", r"\(1.5\times10^{-3}\) mol"),
        ("10<sup>−3</sup>", "10$^{-3}$"),
        ("Saleh<sup>1,2*</sup>", "Saleh$^{1,2*}$"),
        ("K<sub>d</sub>", "$K_d$"),
        ("x²", r"x\textsuperscript{2}"),
        ("the 1st, Acme™", "the 1<sup>st</sup>, Acme<sup>TM</sup>"),
        ("25 °C ± 2%", r"$25^{\circ}\mathrm{C} \pm 2\%$"),
        ("½ kg ① $5", r"$\frac12$ kg $\textcircled{1}$ $\$5$"),
        ("where x = 5, then", "where $ x=5 $ , then"),
        ("$a<b$ or $c>d$", "<math>a&lt;b</math> or <math>c>d</math>"),
        ("☑ Paid ☐ Due", '<input checked="" type="checkbox"/>Paid <input type=radio>Due'),
        (
            "☑ Paid ☐ Due",
            "<loc_1><checkbox_selected>Paid</checkbox_selected><checkbox_unselected>Due",
        ),
        ("☑ Paid ☐ Due", r"$\boxtimes$ Paid $\square$ Due"),
        ("☑ Paid ☐ Due", "<li>[x] Paid</li><li>[ ] Due</li>"),
        ("Name: Amer", 'Name: <input type="text" value="Amer">'),
        ("1. Rice\n2. Tea", "<ol><li>Rice</li><li>Tea</li></ol>"),
        ("1. Rice\n2. Tea", "<ol><li>1. Rice</li><li>2. Tea</li></ol>"),
        ("1. Rice\n2. Tea", r"\begin{enumerate}\item Rice \item Tea\end{enumerate}"),
        ("Total: 5 注意：请", "**Total: **5 **注意：**请"),
        ("$$a=b$$ (2.1a)", r"\begin{equation}a=b \label{eq:x}\tag{2.1a}\end{equation}"),
        ("$$a=b,$$ (12)", r"$$a = b, \qquad \text{(12)}$$"),
        ("$$a=b$$ (3)", r"$$a=b \eqno(3)$$"),
        ("$$a=b$$ (3)", "\\[a=b\\]\n\\[\n\\tag{3}\n\\]"),
        ("Gate pass", "It is a pass.\n<answer>Gate pass</answer>"),
        (r"$$\frac{a}{b}=\alpha$$", r"\frac ab = \alpha"),
        ("12 AB12 boxes", "12 $ AB12 $ boxes"),
        ("注意：40 m²（看）", r"$\text{注意：40 m²（看）}$"),
        ("Tax¹ is due.\n\n¹ At 5%", "Tax[^1] is due.\n\n[^1]: At 5%"),
        ("$V_k$, $A_k$", r"\(V_k, A_k\)"),
        ("(3) $$a=b$$", r"$$(3) \quad a=b$$"),
    ],
)
def test_equal_text(truth, reply):
    assert scores(truth, reply)["cer"] == 0
    assert scores(truth, reply).get("formula_accuracy", 1) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\mathbf{AB}^T", r"{\bf A}\boldsymbol{B}^{T}"),
        (r"\dot{\mathbf{V}}", r"{\bf \dot V}"),
        (r"\frac{a+1}{b}", r"{a+1 \over b}"),
        (r"f''(x) \ne 0", r"f^{\prime\prime}\left(x\right) \not= 0"),
        (r"\varSigma_i = \epsilon，", r"\Sigma_{i}=\varepsilon,"),
        (r"x^2 + y_1 \in \mathbb{R}", "x² + y₁ ∈ ℝ"),
        (r"\operatorname*{max}_x \|x\|", r"\max\limits_{x} \lVert x \rVert"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", r"\left(\begin{array}{cc}1&2\\3&4\\ \end{array}\right)"),
        (r"\begin{cases}1, & x>0\\0, & x<0\end{cases}", r"\left\{\begin{array}{ll}1,&x>0\\0,&x<0\end{array}\right."),
        (r"\begin{split}a&=b\\[2pt]&=c\end{split}", r"\begin{array}{rcl}a&=&b\\&=&c\end{array}"),
        (r"\begin{gathered}a=b\\c=d\end{gathered}", "a=b$$ $$c=d"),
        (r"\sqrt[3]{x}", r"\sqrt [3] x"),
    ],
)  # fmt: skip
def test_equal_formulas(one, other):
    for truth, reply in ((one, other), (other, one)):
        found = scores(f"$${truth}$$", f"$${reply}$$")
        assert (found["formula_accuracy"], found["cer"]) == (1, 0)


def test_mathml_is_a_formula():
    reply = "<math><mi>x</mi><mo>=</mo><mfrac><mn>1</mn><msup><mi>y</mi><mn>2</mn></msup></mfrac></math>"
    assert scores(r"$x=\frac{1}{y^2}$", reply)["formula_accuracy"] == 1


@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        (r"\mathbf{F}=ma", "F=ma"),
        ("x^{12}", "x^12"),
        ("x^2", "x_2"),
        ("e^{x^2}", "e^{x2}"),
        ("f(3)", "f"),
        ("b", "f(a,b,c)"),
        ("5", "1,5"),
        (r"a \quad (x>0)", "a"),
        (r"\begin{pmatrix}1&2\end{pmatrix}", r"\begin{bmatrix}1&2\end{bmatrix}"),
        (r"\begin{pmatrix}1&2\end{pmatrix}", r"\begin{pmatrix}12\end{pmatrix}"),
        (r"\begin{matrix}1\\2\end{matrix}", r"\begin{matrix}2\\1\end{matrix}"),
        (r"\begin{matrix}1&\\2&3\end{matrix}", r"\begin{matrix}&1\\2&3\end{matrix}"),
        (r"\begin{aligned}a&=b\\c&=d\end{aligned}", "a=b"),
        ("a=b", "a<b"),
    ],
)
def test_unequal_formulas(truth, reply):
    assert scores(f"$${truth}$$", f"$${reply}$$")["formula_accuracy"] == 0


@pytest.mark.parametrize("profile", ["standard", "lenient"])
@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        ("$$a=b$$ (3)", r"$$a=b \tag{8}$$"),
        ("$$a=b$$ (3)", "$$a=b$$"),
        ("10³", "103"),
        ("H₂O", "H<sup>2</sup>O"),
        ("4 5", "$45$"),
        ("☑ Paid", '<input type="checkbox"> Paid'),
        ("Gate pass", "<img>Gate pass</img>"),
        ("Gate pass", "[THINK]Gate pass"),
        ("Gate pass", "<answer>Gate pass</answer> and more"),
        ("Gate", '[{"bbox": [1, 2, 3, 4], "text": "Gate"}] and more'),
        ("Received", "<stamp>Rejected</stamp>"),
    ],
)
def test_a_misreading_costs(truth, reply, profile):
    assert scores(truth, reply, profile)["cer"] > 0


@pytest.mark.parametrize(
    "text",
    [
        "text [1, 2, 3, 4]",
        "table [10, 20, 30, 40] holds the sizes",
        "Scores [12, 40, 55, 90]",
        "m = [[10, 20, 30, 40]]",
        '[{"name": "rice", "text": "4"}]',
        '{"type": "text", "text": "hello"}',
        "Write [THINK] and then [/THINK] on the board",
        "Put it in <answer> tags",
        "Sign here: <signature> on <date>, key <a>",
        "a <b and c> d, a < b > c, R&D &copy",
        "Amount($) Tax($), Net [$] Gross [$]",
        "US$5, 6$",
        "$ 5 and $ 6",
        "$ 5.00 $ 6.00 $ -7.00",
        "5 $ or 6 $ each",
        "5 $ x 6 $ each",
        "Pay in $ or $ only",
        "2*3*4 and 2**3 or 4**5",
        "4111****1111 5222****2222",
        "** THANK YOU **",
        "Name:____ Date:____ file_name_here",
        r"C:\title\section {draft} A\B",
        "See [1](a), 2^10",
        "7. Rice 9. Tea",
    ],
)
def test_printed_text_that_looks_like_markup_stays(text):
    assert normalize(text) == text
    assert normalize(f"<p>{text}</p>") == text


@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        (TABLE, "\\begin{tabular}{l|p{2cm}}\\toprule \\textbf{Item} & Qty\\\\ Rice & $12$ \\\\[2pt] Tea & 7"),
        (TABLE, r"\[\begin{array}{|l|r|}\hline \text{Item}&\text{Qty}\\\hline \text{Rice}&12\\\text{Tea}&7\end{array}\]"),
        (TABLE, "<table><thead><tr><th>Item<th>Qty<tr><td>Rice<td>12<tbody><tr><td>Tea<td>7</t"),
        (TABLE, "<tr><td>Item</td><td>Qty</td></tr><tr><td>Rice</td><td>12</td></tr><tr><td>Tea</td><td>7</td></tr>"),
        (TABLE, '[{"bbox": [1, 2, 3, 4], "text": "<fcel>Item<fcel>Qty<nl><fcel>Rice<fcel>12<nl><fcel>Tea<fcel>7<nl>"}]'),
        (SPANS, "\\begin{table}[h]\\centering\\begin{tabular}{lcc}\\multirow[t]{2}{*}{Item} & \\multicolumn{2}{|c|}{Stock} \\\\ \\cline{2-3}\n & In & Out \\\\ R\\&D & 12 & 4\\% \\\\ \\hline\\end{tabular}\\end{table}"),
        (SPANS, "<fcel>Item<fcel>Stock<lcel><nl><ucel><fcel>In<fcel>Out<nl><fcel>R&D<fcel>12<fcel>4%<nl>"),
        (SPANS, SPANS.replace('"', '\\"').replace("<table>", "<table><thead>").replace("Out</td></tr>", "Out</td></tr></thead>")),
        ("<table><tr><td>Qty الكمية</td><td>12</td></tr></table>", "| Qty<br>الكمية | 12 |\n|---|---|"),
        ("| Qty الكمية | 12 |\n|---|---|", "<table><tr><td>Qty<br/>الكمية</td><td>12</td></tr></table>"),
        ("<table><tr><td>&lt;b&gt;a|b&lt;/b&gt;</td><td>$12</td><td>5$</td></tr></table>", "| \\<b>a\\|b\\</b> | $12 | 5$ |\n|---|---|---|"),
        ("| m² | 12 ± 1 |\n|---|---|", r"<table><tr><td>m<sup>2</sup></td><td>$ 12\pm1 $</td></tr></table>"),
        ("| <b>m</b><sup>2</sup> | 12 |\n|---|---|", "| **m**² | 12 |\n|---|---|"),
        ("<table><tr><td><del>6</del> 12</td><td><del>8</del> 9</td></tr></table>", "| 12 | ~~8~~ 9 |\n|---|---|"),
        ("<table><tr><td>[[unscored]]</td><td>12</td><td>No [[unscored]] kg</td></tr></table>", "| unreadable | 12 | No ?? kg |\n|---|---|---|"),
        ("| [[unscored]] | 12 |\n|---|---|", "<table><tr><td></td><td>12</td></tr></table>"),
    ],
)  # fmt: skip
def test_a_table_in_any_notation(truth, reply):
    right, wrong = scores(truth, reply), scores(truth, reply.replace("12", "17"))
    assert (right["cer"], right["teds"]) == (0, 1)
    assert wrong["cer"] > 0
    assert 0.7 < wrong["teds"] < 1


def test_a_row_longer_than_its_head_keeps_its_cells():
    assert reply_lines("| a | b |\n|---|---|\n| 1 | <del>2</del> 3 | 4 |") == ["a b", "1 ~~2~~ 3 4"]


def statement(rows):
    return [[f"{row * 7919 % 10007}-{column}" for column in range(6)] for row in range(rows)]


def as_markdown(rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def test_a_long_table_is_scored_whole():
    rows = statement(1000)
    truth, nodes = as_markdown(rows), 7002
    assert scores(truth, truth)["teds"] == 1
    rows[0][0] = rows[-1][-1] = "wrong"
    del rows[900]
    assert scores(truth, as_markdown(rows))["teds"] == pytest.approx(1 - 9 / nodes)


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from(["cell", "row"])), max_size=4))
def test_long_and_short_tables_count_the_same_edits(faults):
    def edits(length):
        rows = statement(length)
        truth = as_markdown(rows)
        for place, fault in faults:
            rows[place : place + 1] = [[*rows[place][:5], "x"]] if fault == "cell" else []
        return (1 - scores(truth, as_markdown(rows))["teds"]) * (7 * length + 2)

    assert edits(220) == pytest.approx(edits(20))


def test_a_table_is_found_after_many_others():
    others = "".join(f"| x | {number} |\n|---|---|\n\n" for number in range(50))
    assert scores(TABLE, others + TABLE)["teds"] == 1


@pytest.mark.parametrize(
    ("unit", "count"),
    [
        ("{n}. ", 120),
        ("| {n} | Tea | {n}.50 |\n", 40),
        ("2026-01-{n} Opening balance\n", 40),
        ("第{n}条 见附件\n", 40),
        ("البند {n} أرز بسمتي\n", 40),
        ("Thank you for {word} visit and come again soon to our shop\n", 20),
    ],
)
def test_loops_that_count_or_drift(unit, count):
    words = ["your", "the", "this", "your", "a", "each", "that"]
    tail = "".join(unit.format(n=n, word=words[n * n % 7]) for n in range(count))
    assert scores(TABLE, f"{TABLE}\n{tail}")["loop"]
    assert not scores(f"{TABLE}\n{tail}", f"{TABLE}\n{tail}")["loop"]


NOTICE = "Notice\n\nThe north gate is closed until 14 May. Lorries should use the weighbridge lane."


@pytest.mark.parametrize(
    "reply",
    [
        "<doctag><title><loc_10><loc_20><loc_90><loc_40>" + "• " * 30,
        "".join(f"<text><loc_{n}><loc_9><loc{n + 7}>-</text>\n" for n in range(12)),
        "".join(f"<text><loc_{n}><loc<ab></text>\n" for n in range(9)) + "<text>ux</text>" * 9,
        "".join(f"<text><loc_9><loc_{n}><loc_80><loc_{n}>Notice</text>" for n in range(11)),
        "Notice\n" + "the gate " * 12,
        "".join(f"{n}.\n" for n in range(20)),
        "إشعار " * 10,
        "通知" * 10,
    ],
    ids=["marks", "broken boxes", "two loops", "heading", "phrase", "count", "Arabic", "Chinese"],
)
def test_a_short_loop_in_place_of_the_page(reply):
    assert scores(NOTICE, reply)["loop"]
    assert not scores(reply, reply)["loop"]


@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        (NOTICE, ""),
        (NOTICE, "Notice Notice Notice"),
        (NOTICE, "I cannot read this page. It is too dark, and it is too small."),
        ("Signed", "Signed " + ". " * 40),
        ("12 0 0 0 0 0 0 0 0 0 0 7", "72 5 5 5 5 5 5 5 5 5 5 1"),
        (f"{'Tea 1 ' * 12}\n{NOTICE * 2}", "Tea 1 " * 12),
    ],
    ids=["empty", "stammer", "refusal", "dotted line", "misread figures", "stopped early"],
)
def test_a_poor_short_reading_is_no_loop(truth, reply):
    assert not scores(truth, reply)["loop"]


@pytest.mark.parametrize(("top", "is_above"), [(40, True), (320, False)])
def test_a_doctags_caption_stands_where_it_is_printed(top, is_above):
    reply = (
        "<doctag><otsl><loc_20><loc_100><loc_480><loc_300>"
        "<fcel>Item<fcel>Qty<nl><fcel>Rice<fcel>12<nl><fcel>Tea<fcel>7<nl>"
        f"<caption><loc_90><loc_{top}><loc_400><loc_{top + 30}>Stock</caption></otsl></doctag>"
    )
    above, below = scores(f"Stock\n\n{TABLE}", reply), scores(f"{TABLE}\n\nStock", reply)
    assert (above["cer"] == 0, below["cer"] == 0) == (is_above, not is_above)
    assert above["teds"] == below["teds"] == 1


def test_a_wordy_or_doubled_reading_is_no_loop():
    rows = [(f"rice {n}", f"{n * 37}.50") for n in range(60)]
    truth = "\n".join(map(" ".join, rows))
    wordy = "\n".join(f"Item name: {name}, unit price: {price} AED" for name, price in rows)
    assert not scores(truth, wordy)["loop"]
    assert not scores(PAGE, f"{PAGE}\n{PAGE}")["loop"]
