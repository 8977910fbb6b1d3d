import io
import random
import re
import unicodedata
from xml.etree.ElementTree import fromstring

import pytest
import typst
from pypdf import PdfReader

from derive.errors import InputError
from generator import latex
from generator.render.mathml import mathml
from generator.render.typst_math import PRELUDE, string, typst_math

FONTS = typst.Fonts(include_system_fonts=False)


def compiled(body):
    source = f"{PRELUDE}#set page(width: auto, height: auto, margin: 0pt)\n#set text(10pt)\n{body}"
    pdf = typst.compile(source.encode(), font_paths=FONTS, ignore_system_fonts=True)
    return PdfReader(io.BytesIO(pdf)).pages[0]


def page(formula, display=True):
    return compiled("#" + typst_math(formula, display))


def width(formula):
    return float(page(formula).mediabox.width)


def height(formula, display=True):
    return float(page(formula, display).mediabox.height)


def printed(formula):
    return "".join(unicodedata.normalize("NFKC", page(formula).extract_text()).split())


@pytest.mark.parametrize("display", [False, True])
@pytest.mark.parametrize(
    "formula",
    [
        r"\nabla_\beta J = 2X^\top (X\hat\beta - y) + \lambda \lVert w \rVert",
        r"\sum_{\substack{k \\ k > 2}} \left(\tfrac{k}{9}\right)^2 \log_2 \bar x_k'",
        r"\boxed{\begin{bmatrix} -\frac{5}{6} \\[3pt] 7 \end{bmatrix}}",
        r"\begin{array}{|l|r|} \hline p & q \\ \hline \end{array} \Big( \binom{n}{k} \sqrt[4]{z}",
        r"\underbrace{\mathcal{D} \not\perp \mathbb{N}}_{\textbf{so}} \xrightarrow{t} \textcolor{red}{u}",
        r"\left\{ u \middle| \frac{}{2} \right. {}^2 \phantom{+}",
        "",
    ],
)
def test_compiles(formula, display):
    page(formula, display)


def test_a_sign_is_unary_where_tex_makes_it_so():
    assert width("a - b") - width("a {-} b") == pytest.approx(4.44, abs=0.05)
    assert width(r"(1,\ -4)") == pytest.approx(width(r"(1,\ {-}4)"))
    assert width(r"\boxed{-4}") == pytest.approx(width(r"\boxed{{-}4}"))
    assert width(r"\phantom{-}4") == pytest.approx(width("-4"))
    assert width(r"\begin{matrix} 1 & -4 \end{matrix}") == width(r"\begin{matrix} 1 & {-}4 \end{matrix}")


def test_an_inline_formula_keeps_its_spaces_and_breaks_at_an_operator():
    inline = float(page(r"a = \quad b", display=False).mediabox.width)
    assert inline == pytest.approx(width(r"a = \quad b"), abs=0.05)
    narrow = compiled(f"#block(width: 40pt, {typst_math('a + b + c + d + e + f')})")
    assert narrow.mediabox.height > 20


def test_only_left_and_right_stretch():
    tall = r"\begin{matrix} 1 \\ 2 \\ 3 \end{matrix}"
    assert width(rf"\left({tall}\right)") > width(f"({tall})") + 2
    assert width(rf"\left. ({tall}) \right.") == pytest.approx(width(f"({tall})") + 2.4, abs=0.05)


def test_the_columns_of_cases_stay_apart():
    assert width(r"\begin{cases} 1 & 2 \end{cases}") > width(r"\begin{cases} 12 \end{cases}") + 9


@pytest.mark.parametrize("last_break", [r"\\", r"\\[4pt]"])
def test_a_row_gap_is_space_and_not_text(last_break):
    rows = r"\begin{aligned} u &= \frac12 %s v &= 5 " + last_break + r" w &= 6 \end{aligned}"
    assert height(rows % r"\\[8pt]") > height(rows % r"\\") + 5
    assert "8" not in printed(rows % r"\\[8pt]")
    assert "8pt" not in mathml(rows % r"\\[8pt]")


def test_a_final_row_break_adds_no_row():
    assert mathml(r"\begin{matrix} 1 \\ \end{matrix}") == mathml(r"\begin{matrix} 1 \end{matrix}")


@pytest.mark.parametrize("display", [False, True])
def test_a_box_encloses_its_content(display):
    boxed = typst_math(r"\boxed{\frac{5}{8}}", display)
    box = compiled(f'#set text(top-edge: "bounds", bottom-edge: "bounds")\n#{boxed}')
    assert float(box.mediabox.height) > height(r"\frac{5}{8}") + 6


def test_maths_inside_text_stays_in_its_script():
    script = fromstring(mathml(r"x_\text{if $k$ is odd}"))
    assert [child.tag for child in script] == ["msub"]


@pytest.mark.parametrize("words", ['#panic("no")', "$x$ // y", "*a* _b_ @c <d> [e]", "a\\b {c} 5% & d"])
def test_text_stays_text(words):
    assert printed(latex.text(words)).replace("”", '"') == words.replace(" ", "")


def test_a_space_survives_an_escaped_sign():
    assert "&\xa0b" in typst_math(r"\text{a \& b}")


def test_letters_never_join_into_a_typst_name():
    assert printed("pi + sqrt(x) + a/b") == "pi+sqrt(x)+a/b"


def test_any_run_of_signs_compiles():
    rng = random.Random(0)
    signs = [*"ab1.,;:!?()[]|/*+-=<>@", r"\#", r"\$", r"\&", r"\_", r"\{", r"\|", r"\,", r"\text{t}", "{x^2}"]
    runs = [" ".join(rng.choices(signs, k=6)) for _ in range(150)]
    shapes = ["%s", r"\frac{%s}{2}", r"\begin{bmatrix} %s \end{bmatrix}"]
    compiled("\n".join("#" + typst_math(rng.choice(shapes) % run) for run in runs))


def test_a_string_literal_holds_any_text():
    text = 'a"b\\c\n\t\x00#é'
    assert string(text) == r'"a\"b\\c\u{a}\u{9}\u{0}#é"'
    compiled(f"#assert.eq({string(text)}.clusters().len(), {len(text)})")


@pytest.mark.parametrize("convert", [mathml, typst_math])
@pytest.mark.parametrize(
    ("formula", "named"),
    [
        (r"1 + \nosuch x", r"\nosuch"),
        (r"\begin{nosuch} x \end{nosuch}", "nosuch"),
        (r"\frac{1}{2", "}"),
        (r"a \\ b", "aligned"),
        ("20% of n", r"\%"),
        (r"\begin{matrix} 1 \\[a] 2 \end{matrix}", "length"),
    ],
)
def test_bad_latex_is_refused_by_name(convert, formula, named):
    with pytest.raises(InputError) as error:
        convert(formula)
    assert named in str(error.value).partition(f"${formula}$")[2]


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        (r"\begin{align} a &= 1 \end{align}", "equation numbers"),
        (r"\begin{array}{c:c} a & b \end{array}", "dashed"),
        (r"\begin{array}{c||c} a & b \end{array}", "double rule"),
        (r"\mathstrut", "other boxes"),
    ],
)
def test_what_typst_would_misprint_is_refused(formula, named):
    with pytest.raises(InputError, match=re.escape(named)):
        typst_math(formula)
