"""Macros that stand in the settings of a site."""

import pytest

import chalkwork
from tests.derive.check.common import HOLDS, verdicts

NOTES = r"$$\nabla_{\wt} \sq{\wt} = 2 \wt$$"
SCRIPT = r"""MathJax = {tex: {macros: {
  wt: "\\mathbf{w}",  // the weights
  sq: ['\\|#1\\|^2', 1]
}}};"""
MYST = r"""math:
  '\wt': '\mathbf{w}'
  '\sq': '\|#1\|^2'
"""
SETTINGS = {
    "_config.yml": r"""title: "A book"
sphinx:
  config:
    mathjax3_config:
      tex:
        macros:
          "wt" : "\\mathbf{w}"
          # with an argument
          "sq": ["\\|#1\\|^2", 1]
""",
    "myst.yml": MYST,
    "_quarto.yml": r"text: $$\newcommand{\wt}{\mathbf{w}} \newcommand{\sq}[1]{\|#1\|^2}$$",
    "_includes/mathjax.html": f"<script>{SCRIPT}</script>",
    "javascripts/mathjax.js": SCRIPT,
}


def checked(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return [step.finding.verdict for step in chalkwork.check(folder / "part/notes.md").steps]


@pytest.mark.parametrize("name", SETTINGS)
def test_a_page_has_the_macros_of_its_site(tmp_path, name):
    assert checked(tmp_path, {"part/notes.md": NOTES}) == ["unchecked"]
    assert checked(tmp_path, {name: SETTINGS[name]}) == ["proved"]


def test_the_nearest_definition_prevails(tmp_path):
    far, near = (rf"math:{'\n'} '\two': '{value}'" for value in (3, 2))
    files = {"myst.yml": far, "part/myst.yml": near, "part/notes.md": r"$1 + 1 = \two$ $\def\two{4} 2 + 2 = \two$"}
    assert checked(tmp_path, files) == ["proved", "proved"]


@pytest.mark.parametrize("head", [f"---\n{MYST}---", f"<script>{SCRIPT}</script>"])
def test_a_page_may_hold_its_own_settings(head):
    assert verdicts(f"{head}\n\n{NOTES}")[0] in HOLDS


def test_settings_that_cannot_be_read_are_passed_over(tmp_path):
    (tmp_path / "myst.yml").write_bytes(b"\xff\xfe")
    assert checked(tmp_path, {"_config.yml": 'macros: {a: ["', "part/notes.md": "$1 + 1 = 2$"}) == ["proved"]
