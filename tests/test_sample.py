from io import BytesIO
from pathlib import Path

from pypdf import PdfReader

import chalkwork

SAMPLE = Path(__file__).parents[1] / "output" / "sample"


def comparable(name, content):
    """A PDF's bytes change with the version of Typst, so its text is compared."""
    if name.endswith(".pdf"):
        return "".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages).split()
    return content.splitlines()


def test_the_sample_is_current():
    made = chalkwork.sheet(seed=1).files()
    kept = {path.relative_to(SAMPLE).as_posix(): path.read_bytes() for path in SAMPLE.rglob("*.*")}
    remedy = "rm -r output/sample && chalkwork sheet --seed 1 --out output/sample"
    assert made.keys() == kept.keys(), remedy
    assert [name for name in made if comparable(name, made[name]) != comparable(name, kept[name])] == [], remedy
