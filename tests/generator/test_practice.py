"""The practice page, opened as a file in Chromium."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import chalkwork
from derive.course import Course
from generator import practice, registry
from generator.answers import Direction, LabelSet, Number, Numeric, Written
from generator.make import choose_question, draw_problem
from generator.problem import Mistake, Part, Problem
from generator.sampling import Stream

expect = pytest.importorskip("playwright.sync_api").expect

STORE = "chalkwork-progress"
# As the first release stored it. Every later page has to read this.
FORMAT_1 = '{"format":1,"families":{"ridge":{"right":3,"wrong":1,"level":2,"due":1700000000000}}}'
SHARE = Part(
    "share",
    "What share is three of eight?",
    2,
    "Count them.\n\nDivide.\n\nSo it is $\\boxed{3/8}$.",
    Number(Fraction(3, 8)),
    (Mistake("inverted", Fraction(8, 3), "That is upside down."),),
)


def problem(statement="First.", part=SHARE, family="ridge"):
    return Problem(statement, family, "regression", "Shares", "forwards", "easy", {}, statement, (part,), {})


def html(*problems):
    return practice.page("Practice", problems, Course())


@pytest.fixture(scope="module")
def small():
    return html(problem(), problem("Second."))


@pytest.fixture
def tab(browser):
    """A fresh profile. A network request or an error in the console fails the test."""
    faults = []
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        tab.set_default_timeout(10_000)
        tab.on("request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r.url))
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        yield tab
    assert faults == []


@pytest.fixture
def visit(tab, tmp_path, small):
    def go(content=small):
        (tmp_path / "practice.html").write_bytes(content)
        tab.goto((tmp_path / "practice.html").as_uri())
        tab.wait_for_selector("article")

    return go


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def answer(tab, text):
    tab.fill("#current input", text)
    tab.keyboard.press("Enter")
    return tab.inner_text("#current .verdict")


def stored(tab, key=STORE):
    return tab.evaluate("key => localStorage.getItem(key)", key)


def store(tab, text):
    tab.evaluate("([key, text]) => localStorage.setItem(key, text)", [STORE, text])
    tab.reload()


def tally(tab):
    record = json.loads(stored(tab))["families"]["ridge"]
    return record["right"], record["wrong"]


def test_an_unreadable_entry_is_not_counted_and_a_right_one_is(tab, visit):
    visit()
    assert "could not be read" in answer(tab, "three-ish")
    assert stored(tab) is None
    assert "Right" in answer(tab, "37.5%")
    assert tally(tab) == (1, 0)


def test_wrong_answers_and_known_mistakes_count_once(tab, visit):
    visit()
    assert answer(tab, "7").strip() == "Not quite."
    assert "upside down" in answer(tab, "8/3")
    assert "Right" in answer(tab, "3/8")
    assert tally(tab) == (0, 1)


def test_hints_come_one_step_at_a_time(tab, visit):
    visit()
    for shown in (1, 2, 3):
        assert stored(tab) is None
        press(tab, "Hint")
        expect(tab.locator(".steps > div")).to_have_count(shown)
    answer(tab, "3/8")
    assert tally(tab) == (0, 1)


def test_another_like_this_and_the_derivation(tab, visit):
    visit()
    for _ in range(2):
        other = "Second." if "First." in tab.inner_text("article") else "First."
        press(tab, "Another like this")
        expect(tab.locator("article")).to_contain_text(other)
    tab.click(".behind button")
    expect(tab.locator("#derivation math").first).to_be_visible()
    press(tab, "Close")
    expect(tab.locator("#derivation")).to_be_hidden()


def test_a_written_part_is_marked_by_the_student(tab, visit):
    visit(html(problem(part=Part("why", "Why?", 1, "Because it shrinks.", Written("It shrinks.")))))
    press(tab, "Show the marking scheme")
    expect(tab.locator(".steps")).to_contain_text("Because it shrinks.")
    assert stored(tab) is None
    press(tab, "I had it")
    assert tally(tab) == (1, 0)


def test_an_empty_set_can_be_given(tab, visit):
    visit(html(problem(part=replace(SHARE, answer=LabelSet([]), mistakes=()))))
    assert "could not be read" in answer(tab, "")
    assert "Right" in answer(tab, "none")


def test_progress_outlives_a_reload_and_a_new_page(tab, visit):
    visit()
    answer(tab, "3/8")
    tab.reload()
    answer(tab, "1")
    visit(chalkwork.practice(family="ridge", variants=1, seed=2).html)
    press(tab, "Progress")
    expect(tab.locator("#by-topic td")).to_have_text(["2", "50%", "1"])


def test_a_format_1_record_is_read_exported_reset_and_imported(tab, visit, tmp_path):
    visit()
    store(tab, FORMAT_1)
    press(tab, "Progress")
    cells = tab.locator("#by-topic td")
    expect(cells).to_have_text(["4", "75%", "1"])
    with tab.expect_download() as download:
        press(tab, "Export")
    download.value.save_as(tmp_path / "saved.json")
    tab.once("dialog", lambda dialog: dialog.dismiss())
    press(tab, "Reset")
    assert tally(tab) == (3, 1)
    tab.once("dialog", lambda dialog: dialog.accept())
    press(tab, "Reset")
    expect(cells).to_have_text(["0", "–", "0"])
    tab.set_input_files("#import", tmp_path / "saved.json")
    expect(cells).to_have_text(["4", "75%", "1"])
    tab.set_input_files("#import", {"name": "other.json", "mimeType": "application/json", "buffer": b"[1]"})
    expect(tab.locator("#notice")).to_contain_text("Nothing has changed")
    assert tally(tab) == (3, 1)


def test_blocked_storage(tab, visit):
    tab.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})")
    visit()
    assert "Right" in answer(tab, "3/8")
    expect(tab.locator("#notice")).to_contain_text("cannot be saved")
    press(tab, "Progress")
    expect(tab.locator("#by-topic td")).to_have_text(["1", "100%", "0"])


def test_corrupt_storage_is_set_aside_and_a_later_format_is_left_alone(tab, visit):
    visit()
    for text in ("{broken", '{"format":1,"families":{"ridge":null}}', '{"format":1,"families":7}'):
        store(tab, text)
        expect(tab.locator("#notice")).to_contain_text("could not be read")
        answer(tab, "3/8")
        assert (tally(tab), stored(tab, f"{STORE}-damaged")) == ((1, 0), text)
    store(tab, '{"format":2}')
    answer(tab, "3/8")
    assert stored(tab) == '{"format":2}'


def test_weak_families_come_back_more_often(tab, visit):
    visit(html(problem(), problem(family="lasso")))
    picks = tab.evaluate("""() => {
        for (let i = 0; i < 3; i++) { record("ridge", false); record("lasso", true); }
        return Array.from({length: 100}, (_, i) => { Math.random = () => i / 100; return pick(allowed())[0]; });
    }""")
    assert picks.count("ridge") > 3 * picks.count("lasso") > 0


def test_the_mock_exam_ends_on_time_or_when_asked(tab, visit):
    tab.clock.install(time=0)
    tab.clock.pause_at(1000)
    visit()
    press(tab, "Mock exam")
    press(tab, "Start")
    expect(tab.locator("#clock")).to_have_text("30:00 left")
    expect(tab.locator("#paper button:visible")).to_have_count(0)
    tab.locator("#paper input").first.fill("3/8")
    tab.keyboard.press("Enter")
    assert "Right" not in tab.inner_text("#paper")
    tab.clock.fast_forward("29:00")
    expect(tab.locator("#clock")).to_have_text("1:00 left")
    tab.clock.fast_forward("01:00")
    expect(tab.locator("#score")).to_have_text("You scored 2 out of 4")
    expect(tab.locator("#paper .steps > div")).to_have_count(6)
    press(tab, "Start")
    expect(tab.locator("#clock")).to_be_visible()
    tab.locator("#paper input").first.fill("?")
    press(tab, "Finish")
    expect(tab.locator("#score")).to_have_text("You scored 0 out of 2, with 1 unread")


def test_a_sheet_is_shown_in_order(tab, run, tmp_path):
    assert run("sheet", "-n", 2, "--family", "ridge", "--seed", 1, "--format", "html", "--out", "out")[0] == 0
    tab.goto((tmp_path / "out" / "sheet.html").as_uri())
    expect(tab.locator("article h2")).to_contain_text("1. ")
    press(tab, "Next problem")
    expect(tab.locator("article h2")).to_contain_text("2. ")


def test_numbers_are_read_as_python_reads_them(tab, visit):
    cases = json.loads((Path(__file__).parents[1] / "typed_numbers.json").read_text(encoding="utf-8"))
    visit()
    read = tab.evaluate("texts => texts.map(readNumber)", list(cases))
    assert dict(zip(cases, read, strict=True)) == pytest.approx(cases)


def entered(key, value):
    """What a student types or ticks to give this value."""
    if not isinstance(key, Numeric):
        return [value] if isinstance(value, str) else list(value)
    entries = np.array(value, dtype=object).ravel()
    if isinstance(key, Direction):  # the page asks for the key's scale
        first = np.flatnonzero(key.shown)[0]
        entries = entries * (key.shown[first] / entries[first] if entries[first] else 1)
    return [f"{float(x):.15g}" for x in entries]


MARK_THROUGH_THE_FORM = """async (cases) => {
    const results = [];
    for (const [family, index, number, given] of cases) {
        const {part, form} = (await problemView(family, index)).parts[number];
        form.querySelectorAll("input").forEach((input, i) => {
            if (part.options) input.checked = given.includes(input.value);
            else input.value = part.input === "labels" ? given.join(", ") || "none" : given[i];
        });
        const read = response(part, form);
        results.push(read && mark(part, read));
    }
    return results;
}"""


@pytest.mark.sweep
def test_every_family_is_marked_as_python_marks_it(tab, visit, monkeypatch):
    monkeypatch.setattr(practice, "_behind", lambda problem: [])  # deriving them all is slow
    problems, cases, wanted = [], [], []
    for id, family in registry.families().items():
        rng = Stream(1)
        problems.append(draw_problem(family, choose_question(family, rng, Course()), rng))
        for number, part in enumerate(problems[-1].parts):
            if isinstance(part.answer, Written):
                continue
            for value in (part.answer.shown, *(slip.value for slip in part.mistakes)):
                slip = part.diagnose(value)
                cases.append([id, 0, number, entered(part.answer, value)])
                wanted.append((part.answer.accepts(value), slip and practice.PageWriter()(slip.feedback)))
    visit(html(*problems))
    results = tab.evaluate(MARK_THROUGH_THE_FORM, cases)
    assert [
        (case, got)
        for case, got, (right, feedback) in zip(cases, results, wanted, strict=True)
        if not got or got["right"] != right or (feedback and got["feedback"] != feedback)
    ] == []
