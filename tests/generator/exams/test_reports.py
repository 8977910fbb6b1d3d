import csv
import io
from fractions import Fraction

from markdown_it import MarkdownIt

from generator.csv_out import csv_bytes
from generator.exams.analysis import outcomes
from generator.exams.model import Mark, Script, Student
from generator.exams.reports import report_files

ONE, TWO = Fraction(1), Fraction(2)
RIGHT = Mark("2a", "Bayes", "1/2", "right", TWO, TWO, r"\frac{1}{2}")
SLIP = Mark("2a", "Bayes", "<b>", "wrong", -ONE / 2, TWO, r"\frac{1}{2}", "no-prior", "You left out $P(A)$.")
FOLLOWS = Mark("10a", "Entropy <b>", "3", "follow-through", ONE, ONE, "4")
PENDING = Mark("10a", "Entropy <b>", "<b>", "pending", None, ONE, "Since $x > 0$.", note="Cannot read <b> as $x$.")
SCRIPTS = [
    Script(Student("007", "O'Neil & Söhne_#1"), "", (RIGHT, FOLLOWS)),
    Script(Student("008", "=1+1"), "", (SLIP, FOLLOWS)),
    Script(Student("../x", "<b>"), "", (SLIP, PENDING)),
]
FILES = report_files("Quiz <b>", SCRIPTS, ["No answers from <b>."])


def rows(data: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_text_is_never_a_formula_and_numbers_are_plain() -> None:
    data = csv_bytes([["=1", "+1", "-1", "@a", "\tx", "\rx", -1, 1e-7, -ONE / 4, TWO, None]])
    assert data.startswith(b"\xef\xbb\xbf")
    assert rows(data) == [["'=1", "'+1", "'-1", "'@a", "'\tx", "'\rx", "-1", "0.0000001", "-0.25", "2", ""]]


def test_gradebook_leaves_a_pending_total_empty() -> None:
    assert rows(FILES["gradebook.csv"]) == [
        ["id", "name", "2a", "10a", "total", "out of"],
        ["007", "O'Neil & Söhne_#1", "2", "1", "3", "3"],
        ["008", "'=1+1", "-0.5", "1", "0.5", "3"],
        ["../x", "<b>", "-0.5", "", "", "3"],
    ]
    assert rows(FILES["gradebook-moodle.csv"])[-1] == ["../x", "<b>", ""]
    assert rows(FILES["gradebook-canvas.csv"])[-1] == ["<b>", "", "../x", "", "", ""]


def test_importers_get_the_rosters_own_columns() -> None:
    columns = {"ID": "12", "Section": "A", "Email address": "a@example.org", "ID number": ""}
    files = report_files("Final Score", [Script(Student("007", "X", columns), "", (RIGHT,))], [])
    assert rows(files["gradebook-canvas.csv"]) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final score"],
        ["Points Possible", "", "", "", "", "2"],
        ["X", "12", "", "", "A", "2"],
    ]
    assert rows(files["gradebook-moodle.csv"])[1] == ["a@example.org", "X", "2"]


def test_feedback_is_escaped_and_stays_in_its_folder() -> None:
    texts = {name: data.decode() for name, data in FILES.items() if name.startswith("feedback/")}
    assert all(name.count("/") == 1 for name in texts)
    assert all("<b>" not in MarkdownIt().render(text) for text in texts.values())
    first, second, third = texts.values()
    assert "O'Neil &amp; Söhne_#1" in MarkdownIt().render(first)
    assert "Follows from" in first and r"$\frac{1}{2}$" in first
    assert "You left out $P(A)$." in second
    assert "not ready" in third and "\nSince $x > 0$.\n" in third


def test_report_counts_mistakes_and_leaves_out_pending_parts() -> None:
    assert [(question.share, question.waiting) for question in outcomes(SCRIPTS)] == [(ONE / 6, 0), (ONE, 1)]
    page = FILES["report.html"].decode()
    assert "<b>" not in page
    assert "no-prior: <strong>2 students" in page and "No answers from &lt;b&gt;." in page


def test_no_scripts() -> None:
    assert b"0 students" in report_files("Quiz", [], [])["report.html"]
