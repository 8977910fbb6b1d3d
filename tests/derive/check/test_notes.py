import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.check.notes import sources
from derive.check.notes.read import read_file, read_text
from derive.errors import InputError


def of_kind(pieces, *kinds):
    return [piece for piece in pieces if piece.kind in kinds]


def formulas(text, format="md", folder=None):
    pieces = of_kind(read_text(text, format, folder), "inline", "display", "unread")
    return ["?" if piece.kind == "unread" else " ".join(piece.text.split()) for piece in pieces]


@pytest.mark.parametrize("format", ["md", "tex"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a$, $$b$$, \(c\) and \[d=1\]", ["a", "b", "c", "d=1"]),
        ("$ x = 1 $ and $y =\n2$", ["x = 1", "y = 2"]),
        ("$a$$b$", ["a", "b"]),
        (r"\$5 or $a \text{ if $b$}$", [r"a \text{ if $b$}"]),
        (r"\begin{align*} a &= b \\[2pt] &= c \end{align*}", [r"a &= b \\[2pt] &= c"]),
        (r"\begin{alignat}{2} a \end{alignat} \begin{IEEEeqnarray}{rCl} b \end{IEEEeqnarray}", ["a", "b"]),
        (r"\begin{equation}\begin{cases} a \end{cases}\end{equation}", [r"\begin{cases} a \end{cases}"]),
        (r"$$\begin{align} a \end{align}$$", ["a"]),
        ("$$ a = b\n\nThen we have\n\n$$\nc\n$$\n\n$d$", ["?", "c", "d"]),
        ("\\begin{align} a\n\n\\begin{align} b \\end{align}", ["?", "b"]),
        ("$a = b\n\n$c$", ["?", "c"]),
        (r"$\newcommand{\R}{\mathbb{R}}$ $\R^n$", [r"\mathbb{R}^n"]),
        (r"\newcommand\p[2][2]{#2^#1} $\p{a} \p[3]b$", ["a^2 b^3"]),
        (r"\def\a#1#2{#2\cdot#1} $\a xy$", [r"y\cdot x"]),
        (r"\def\a{1} \providecommand{\a}{2} $\a$ \renewcommand{\a}{3} $\a$", ["1", "3"]),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{#1}'} $\vec x$", [r"\vec{x}'"]),
        (r"\DeclareMathOperator*{\am}{arg\,min} $\am_x$", [r"\operatorname*{arg\,min}_x"]),
        (r"\DeclarePairedDelimiter\abs{|}{|} $\abs*{x} \abs[\big]{y}$", [r"\left| x \right| \left| y \right|"]),
        (r"\def\s{\ensuremath{a+b}} $\frac\s\s$", [r"\frac{a+b}{a+b}"]),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a \ee \be b \end{equation}", ["a", "b"]),
        (r"\def\bal#1\eal{\begin{align}#1\end{align}} \bal a \eal", ["a"]),
        (r"\def\be{\[} \def\ee{\]} \be a=1 \ee", ["a=1"]),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a = b}", ["a = b"]),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a \end{eq}", ["a"]),
        (r"\def\a{\a} \def\b{\b\b} \def\c#1{\c{#1#1}} $\a$ $\b$ $\c x$ $y$", ["?", "?", "?", "y"]),
        (r"\def\a#1{#1} \def\b(#1){#1} $\a$ $\b(x)$", ["?", "?"]),
    ],
)
def test_formulas_in_either_format(text, expected, format):
    assert formulas(text, format) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$5 and $6, or $5-$6", []),
        ("It costs $5, so $x = 5$ and $2 + 2$.", ["x = 5", "2 + 2"]),
        ("$dx dy$ and $(a)$, or $5 and $(b)$", ["dx dy", "(a)", "(b)"]),
        ("A stray $ sign, and $x$.\n\n$y$", ["x", "y"]),
        (r"\\(a \\{b\\}\\) and \\[c = d\\], see \[1\]", [r"a \{b\}", "c = d"]),
        ("$`a`$ {math}`b`\n```math\nc\n```\n```{math}\n:label: e\nd\n```", ["a", "b", "c", "d"]),
        ("---\ntitle: $a$\n---\n`$b$` <code>$b$</code>\n~~~\n$c$\n~~~\n```{r}\nx$y$z\n```\n$d$", ["d"]),
        ("```{note}\n$a$\n```\n$b$", ["a", "b"]),
        ("> $$\n> a\n> > 0\n> $$\n\n$$\nb\n> 0\n$$", ["a > 0", "b > 0"]),
        (r"$x\_i &lt; w^\* \text{a\_b}$", [r"x_i < w^* \text{a\_b}"]),
        ("$$\na\n\n= b\n$$", ["a = b"]),
        ("```\n$a$", ["?"]),
    ],
)
def test_markdown(text, expected):
    assert formulas(text) == expected


def test_the_structure_of_markdown():
    text = "# A\nB\n\nC\n==\n\nRidge loss\n\nThen\n\n<!-- claim -->\n$$\nx\n$$\n- so $$y$$ is\n| $z$ |"
    assert [(p.kind, p.text.strip(), p.line) for p in read_text(text) if p.kind != "break"] == [
        ("heading", "A", 1),
        ("prose", "B", 2),
        ("heading", "C", 4),
        ("heading", "Ridge loss", 7),
        ("prose", "Then", 9),
        ("comment", "claim", 11),
        ("display", "x", 13),
        ("prose", "so", 15),
        ("inline", "y", 15),
        ("prose", "is", 15),
        ("prose", "|", 16),
        ("inline", "z", 16),
        ("prose", "|", 16),
    ]


def test_the_structure_of_latex():
    text = (
        "\\section*{A}\n\\[ a % claim $\n= 5\\% \\]\n\\begin{verbatim}$b$\\end{verbatim} \\verb|$|\n"
        "\\iffalse \\ifx $c \\iff d$ \\fi $d$ \\fi\n\\begin{lemma}\\item $e$\n\\end{document} $f$"
    )
    assert [(p.kind, p.text, p.line) for p in read_text(text, "tex") if p.kind != "break"] == [
        ("heading", "A", 1),
        ("comment", "claim $", 2),
        ("display", "a \n= 5\\%", 2),
        ("heading", "lemma", 6),
        ("inline", "e", 6),
    ]


def test_definitions_come_from_included_files(tmp_path):
    (tmp_path / "local.sty").write_text(r"\def\a{1} \input{more}")
    (tmp_path / "more.tex").write_text(r"\def\b{2} $hidden$ \usepackage{local} \input more")
    (tmp_path / "notes.TEX").write_bytes(b"\xef\xbb\xbf\\usepackage{amsmath, local}\r\n\\input{.}\r$\\a + \\b$")
    assert [(piece.text, piece.line) for piece in read_file(tmp_path / "notes.TEX")] == [("1 + 2", 3)]


@pytest.mark.parametrize("indent", [1, None])
def test_notebooks(indent):
    cells = [
        {"cell_type": "markdown", "source": ["$\\def\\a{y}$"]},
        {"cell_type": "code", "source": ["'$x$'"]},
        {"cell_type": "markdown", "source": ["So\n", "$\\a = 1$"]},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    (piece,) = of_kind(read_text(text, "ipynb"), "inline")
    assert (piece.text, piece.cell) == ("y = 1", 3)
    assert "= 1$" in text.split("\n")[piece.line - 1] if indent else piece.line == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"", "must end in"),
        ("a.md", b"\n\xff", "not UTF-8.*line 2"),
        ("a.md", b"x" * 101, "larger than the limit"),
        ("a.ipynb", b"{", "a.ipynb: not a notebook: bad JSON"),
        ("a.ipynb", b"[]", "cells"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": 1}]}', "cell 1"),
    ],
)
def test_bad_files(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(sources, "MAX_BYTES", 100)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_file(tmp_path / name)


FRAGMENTS = [
    *"$`{}[]%#>|-\\ x5=\n",
    *["$$", "\n\n", "```", "```math\n", "<!--", "-->", r"\(", r"\)", r"\[", r"\]", r"\\(", r"\a", "#1", r"\def\a"],
    *[r"\newcommand", r"\let", r"\begin{align}", r"\end{align}", r"\iffalse", r"\fi", r"\section", r"\ensuremath"],
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join) | st.text(), st.sampled_from(["md", "tex"]))
def test_any_text_is_read(text, format):
    for piece in read_text(text, format):
        assert 1 <= piece.line <= text.count("\n") + text.count("\r") + 1
        assert bool(piece.problem) == (piece.kind == "unread")


@given(st.lists(st.sampled_from(["\n", "x", r"\one", "\\twice{a\nb}", "\\drop\n{a\n}", "\\swap{a}\n{b}"])))
def test_expansion_keeps_each_token_on_its_line(parts):
    text = "\\def\\one{1\n} \\def\\twice#1{#1#1} \\def\\drop#1{} \\def\\swap#1#2{#2#1}\n\\[" + " ".join(parts) + " Z\\]"
    (piece,) = of_kind(read_text(text, "tex"), "display")
    assert piece.line + piece.text.count("\n") == text.count("\n") + 1
