"""Practice sheets."""

import re
from dataclasses import dataclass, field
from typing import Any

from chalkwork.results import CourseSource, Names, Result, as_course, names, paper_size
from generator.document import Document, Paper, ProblemSet
from generator.json_format import problem_data
from generator.problem import Problem
from generator.sheet import draw_sheet, new_seed, select

INSTRUCTIONS = "Show your working. Give exact answers, as fractions or decimals, unless a part asks you to round."


@dataclass(frozen=True)
class Sheet(Result):
    title: str
    course_name: str
    seed: int | str
    paper: Paper
    problems: tuple[Problem, ...] = field(repr=False)

    @property
    def solutions(self) -> ProblemSet:
        """The problems with their worked solutions, which a notebook shows as maths."""
        subtitle = f"{self.course_name} · seed {self.seed}"
        return ProblemSet(f"{self.title}: solutions", subtitle, "", self.problems, True, self.paper)

    def documents(self) -> dict[str, Document]:
        # The seed stays off the sheet itself, since it would let anyone print the solutions.
        questions = ProblemSet(self.title, self.course_name, INSTRUCTIONS, self.problems, False, self.paper)
        return {"sheet": questions, "solutions": self.solutions}

    def data(self) -> dict[str, Any]:
        return {"title": self.title, "seed": self.seed, "problems": [problem_data(p) for p in self.problems]}

    def _folder_name(self) -> str:
        return "sheet-" + re.sub(r"[^\w-]", "_", str(self.seed))[:40]


def sheet(
    n: int = 10,
    *,
    topic: Names = (),
    family: Names = (),
    difficulty: str | None = None,
    seed: int | str | None = None,
    course: CourseSource = None,
    title: str = "Practice sheet",
    paper: str | None = None,
) -> Sheet:
    """Draw n verified problems. The same arguments and seed always give the same sheet."""
    course = as_course(course)
    seed = new_seed() if seed is None else seed
    size = paper_size(paper, course)
    problems = draw_sheet(n, select(names(topic), names(family), course), seed, course, difficulty)
    return Sheet(title, course.name, seed, size, problems)
