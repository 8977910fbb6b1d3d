"""Draws each student's problems: the same questions, asked the same way, with different numbers."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from derive.errors import InputError, choose
from generator import registry
from generator.answers import Numeric, Written
from generator.exams.model import Blueprint, Slot
from generator.family import Family, Question
from generator.make import choose_question, draw_problem
from generator.own_numbers import solve_own
from generator.problem import Part, Problem
from generator.sampling import Stream
from generator.spreadsheet import read_grid
from generator.table import table

MOST_ATTEMPTS = 60  # at numbers that no other paper has
PATIENCE = 3  # papers
NEW_ANSWER_ATTEMPTS = 8  # at an answer, too, that no other paper has


def _spread(marks: Fraction, weights: list[Fraction]) -> list[Fraction]:
    """Marks in proportion to the weights, by largest remainder, in the coarsest unit that leaves no part with none."""
    for unit in (Fraction(1, n) for n in (1, 2, 4, 10, 100)):
        units = marks / unit
        shares = [units * weight / sum(weights) for weight in weights]
        whole = [int(share) for share in shares]
        for i in sorted(range(len(shares)), key=lambda i: whole[i] - shares[i])[: int(units) - sum(whole)]:
            whole[i] += 1
        if units.denominator == 1 and all(whole):
            return [count * unit for count in whole]
    raise InputError(f"{float(marks):g} marks cannot be spread over {len(weights)} parts")


def _as_set(problem: Problem, slot: Slot) -> Problem:
    """The problem with just the slot's parts, carrying the slot's marks."""
    ids = [part.id for part in problem.parts]
    wanted = {choose("part", name, ids) for name in slot.parts} or set(ids)
    parts = [part for part in problem.parts if part.id in wanted]
    if slot.marks is not None:
        marks = _spread(slot.marks, [Fraction(part.marks) for part in parts])
        parts = [
            replace(part, marks=int(m) if m.denominator == 1 else float(m))
            for part, m in zip(parts, marks, strict=True)
        ]
    return replace(problem, parts=tuple(parts))


def _own_question(slot: Slot) -> Problem:
    part = Part("answer", slot.text or "", 1, slot.solution, Written(slot.solution))
    return Problem(slot.id, "", "", slot.title, "own", "medium", {}, "", (part,), {})


def _signature(problem: Problem) -> tuple[Any, ...]:
    return tuple((part.id, part.marks) for part in problem.parts)


@dataclass
class Source:
    """One question of the exam. It depends on no other, and a later paper never changes an earlier one."""

    slot: Slot
    seed: str
    family: Family[Any] | None = None
    question: Question | None = None
    fixed: Problem | None = None
    signature: tuple[Any, ...] = ()  # the parts and marks that every version must have
    numbers: set[str] = field(default_factory=set)  # of the papers so far
    answers: set[str] = field(default_factory=set)
    old_numbers: int = 0  # papers that had to repeat another's
    old_answers: int = 0

    def variant(self, student: str, attempt: int) -> Problem:
        assert self.family and self.question
        problem = draw_problem(self.family, self.question, Stream(self.seed, self.slot.id, student, attempt))
        return _as_set(problem, self.slot)

    def fresh(self, student: str) -> Problem:
        """A variant unlike those so far, if the family has one left."""
        if self.fixed:
            return self.fixed
        # Once a family has shown that it has nothing new left, looking further would only cost time.
        seeks_numbers, seeks_answer = self.old_numbers < PATIENCE, self.old_answers < PATIENCE
        fair: Problem | None = None
        for attempt in range(MOST_ATTEMPTS):
            problem = self.variant(student, attempt)
            if _signature(problem) != self.signature or (fair and problem.numbers in self.numbers):
                continue
            fair = problem
            old_answer = seeks_answer and attempt < NEW_ANSWER_ATTEMPTS and last_answer(problem) in self.answers
            if not (old_answer or (seeks_numbers and problem.numbers in self.numbers)):
                break
        if fair is None:
            raise InputError(f"no variant of {self.slot.id} has the same parts as the others; name its parts")
        self.old_numbers += fair.numbers in self.numbers
        self.old_answers += last_answer(fair) in self.answers
        self.numbers.add(fair.numbers)
        self.answers |= {last_answer(fair)} - {""}
        return fair


def last_answer(problem: Problem) -> str:
    numeric = [part.answer for part in problem.parts if isinstance(part.answer, Numeric)]
    return str(numeric[-1].shown) if numeric else ""


def _family(slot: Slot, seed: str) -> Family[Any]:
    if slot.family:
        return registry.family(slot.family)
    entries = [e for e in registry.entries().values() if e.topic == slot.topic and e.kind == "numeric"]
    fitting = [e.load() for e in entries if slot.type is None or any(t.name == slot.type for t in e.load().types)]
    if not fitting:
        raise InputError(f"no family of {slot.topic} has the type {slot.type!r}")
    return min(fitting, key=lambda family: Stream(seed, slot.id, family.id).random())


def source(slot: Slot, blueprint: Blueprint, seed: str) -> Source:
    if slot.text is not None:
        return Source(slot, seed, fixed=_as_set(_own_question(slot), slot))
    family = _family(slot, seed)
    if slot.pin is not None or slot.table:
        data = table(read_grid(slot.table)) if slot.table else None
        return Source(slot, seed, fixed=_as_set(solve_own(family, slot.pin or {}, data, blueprint.course), slot))
    rng, faults = Stream(seed, slot.id), []
    for _ in range(MOST_ATTEMPTS):  # the named parts may belong to only some of the types
        question = choose_question(family, rng, blueprint.course, slot.difficulty, slot.type, slot.form)
        found = Source(slot, seed, family, question)
        try:
            found.signature = _signature(found.variant("", 0))
        except InputError as error:
            faults.append(error)
        else:
            return found
    raise faults[0]
