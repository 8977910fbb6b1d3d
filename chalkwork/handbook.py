"""Derivations."""

from dataclasses import dataclass, field
from typing import Any

from chalkwork.results import CourseSource, Names, Result, as_course, names, paper_size
from derive.course import Course
from derive.proofs import registry
from generator.document import Article, Document, Paper
from generator.handbook import Chapter, chapter, formula_sheet, text


@dataclass(frozen=True)
class Handbook(Result):
    course_name: str
    paper: Paper
    derivations: tuple[Chapter, ...] = field(repr=False)

    @property
    def holds(self) -> bool:
        """Whether every check of every derivation passed."""
        return all(derivation.holds for derivation in self.derivations)

    def documents(self) -> dict[str, Document]:
        many = len(self.derivations) > 1
        handbook = Article("Derivations", self.course_name, text("handbook", self.derivations), self.paper, many)
        return {"derivations": handbook, "formulas": self.formula_sheet} if many else {"derivations": handbook}

    @property
    def formula_sheet(self) -> Article:
        return formula_sheet(Course(self.course_name), self.paper, self.derivations)

    def data(self) -> dict[str, Any]:
        return {"derivations": [derivation.data() for derivation in self.derivations]}

    def _folder_name(self) -> str:
        return "derivations"


def derive(name: Names = (), *, course: CourseSource = None, paper: str | None = None) -> Handbook:
    """Work out and check the named derivations; with no name, all of them."""
    course = as_course(course)
    entries = dict.fromkeys(map(registry.entry, names(name))) or registry.entries().values()
    return Handbook(course.name, paper_size(paper, course), tuple(chapter(entry, course) for entry in entries))
