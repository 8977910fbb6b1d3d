"""The practice page as it is seen: on a phone, by keyboard, and by a screen reader."""

import pytest
from axe_playwright_python.sync_playwright import Axe

import chalkwork

REVEAL = """async (family) => {
    const view = await problemView(family, 0);
    view.parts.forEach((part) => part.reveal(true));
    byId("current").replaceChildren(view.article);
    await document.fonts.ready;
}"""
OVERFLOW = "(node) => node.scrollWidth - node.clientWidth"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout")
    chalkwork.practice(variants=1, seed=1).save(folder)
    return (folder / "practice.html").as_uri()


@pytest.fixture
def phone(browser, address):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.set_default_timeout(10_000)
    page.add_init_script("Math.random = () => 0.5")
    page.goto(address)
    page.wait_for_selector("article")
    yield page
    page.close()


@pytest.mark.sweep
def test_every_family_fits_a_phone_and_describes_its_figures(phone):
    descriptions = []
    for family in phone.evaluate("Object.keys(data.families)"):
        phone.evaluate(REVEAL, family)
        assert phone.evaluate(f"({OVERFLOW})(document.documentElement)") == 0, family
        descriptions += phone.evaluate("[...document.images].map((image) => image.alt)")
    assert descriptions
    assert all(text.strip() for text in descriptions)


def test_maths_is_laid_out_as_maths_in_the_embedded_font(phone):
    phone.evaluate(REVEAL, "least-squares")
    styles = phone.eval_on_selector_all(
        "math", "(all) => all.map((node) => getComputedStyle(node)).map((style) => [style.display, style.fontFamily])"
    )
    assert {display for display, _ in styles} == {"math", "block math"}
    assert all(font.startswith('"STIX Two Math"') for _, font in styles)
    assert phone.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]


def press(page, selector, key="Enter"):
    """Reaches a control with Tab alone, and presses a key on it."""
    for _ in range(100):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return page.keyboard.press(key)
    pytest.fail(f"Tab does not reach {selector}")


def test_the_keyboard_is_enough(phone):
    phone.evaluate("show(['impurity', 0], false)")
    press(phone, ".part input", "9")
    phone.keyboard.press("Enter")
    phone.wait_for_selector(".verdict:not(:empty)")
    press(phone, ".part button[type=button]")
    phone.wait_for_selector(".steps:not(:empty)")
    press(phone, ".behind button")
    phone.wait_for_selector("dialog[open]")
    phone.keyboard.press("Escape")
    phone.wait_for_selector(".behind button:focus")
    press(phone, "#next")
    phone.wait_for_selector("#current h2:focus")
    press(phone, "[data-view=mock]")
    press(phone, "#mock-setup button")
    phone.wait_for_selector("#paper h2:focus")
    press(phone, "#finish")
    phone.wait_for_selector("#score:focus")


def views(page):
    page.click("summary")
    page.evaluate(REVEAL, "least-squares")
    yield "practise"
    page.click(".behind button")
    page.wait_for_selector("dialog[open]")
    yield "derivation"
    page.keyboard.press("Escape")
    page.click("[data-view=mock]")
    page.fill("#minutes", "10")
    yield "mock setup"
    page.click("#mock-setup button")
    page.wait_for_selector("#paper article")
    yield "mock exam"
    page.click("#finish")
    yield "mock review"
    page.click("[data-view=progress]")
    yield "progress"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(phone, scheme):
    phone.emulate_media(color_scheme=scheme)
    phone.evaluate(Axe().axe_script)
    for view in views(phone):
        found = phone.evaluate("axe.run({ resultTypes: ['violations'] }).then((result) => result.violations)")
        serious = [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]
        assert not serious, view
        assert phone.evaluate(f"({OVERFLOW})(document.documentElement)") == 0, view
