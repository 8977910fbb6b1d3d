"""Runs a family over many seeds, and reports whatever would make a poor or a wrong problem."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

from derive.check.checker import check_pieces
from derive.check.notes.read import read_text
from derive.course import Course
from generator import registry
from generator.answers import Choice, Written
from generator.family import Family
from generator.problem import DIFFICULTIES, Part, Problem
from generator.sheet import variants

UGLY = re.compile(
    r"[+-] -\d|(?<![\w.^{])1[u-z]\b|\d\.0*[1-9]\d{8}|Fraction|Inexact|None\b|<<|<%|(?<![\d.])-0(?:\.0+)?(?![.\d])"
)
GUESSING_EDGE = 0.10  # how far a guess may beat chance
ENOUGH_OPTIONS = 300  # parts, before guessing is judged


@dataclass(frozen=True)
class Fault:
    seed: int | None
    difficulty: str
    form: str
    message: str


@dataclass
class Audit:
    family: str
    faults: list[Fault] = field(default_factory=list)
    drawn: Counter[str] = field(default_factory=Counter)  # by difficulty
    variants: dict[str, set[str]] = field(default_factory=dict)
    guesses: dict[str, float] = field(default_factory=dict)  # how much more often than chance each is right, in all
    choices: int = 0
    keys: dict[str, Counter[str]] = field(default_factory=dict)  # how often each key occurs, by type and part

    def __str__(self) -> str:
        counts = ", ".join(f"{len(found)} of {self.drawn[level]} {level}" for level, found in self.variants.items())
        lines = [f"{self.family}: {len(self.faults) or 'no'} faults; distinct variants: {counts or 'none'}"]
        alike: dict[str, list[Fault]] = {}
        for fault in self.faults:
            alike.setdefault(re.sub(r"\$.*\$|\[.*\]|'.*'|-?[\d.]+", "", fault.message), []).append(fault)
        for first, *others in alike.values():
            place = "" if first.seed is None else f"{first.difficulty}, {first.form}, seed {first.seed}: "
            lines.append(f"    {place}{first.message}" + (f" (and {len(others)} like it)" if others else ""))
        if seeded := next((fault for fault in self.faults if fault.seed is not None), None):
            options = (
                f"--family {self.family} --difficulty {seeded.difficulty} --form {seeded.form} --seed {seeded.seed}"
            )
            lines.append(f"    to see the first: chalkwork sheet -n 1 {options}")
        return "\n".join(lines)

    @property
    def edge(self) -> tuple[str, float]:
        """The best way to guess, and how far it beats chance."""
        name = max(self.guesses, key=self.guesses.__getitem__, default="")
        return name, self.guesses[name] / self.choices if name else 0.0


@lru_cache(maxsize=4096)
def arithmetic_faults(markdown: str) -> tuple[str, ...]:
    """The links between numbers that the step checker does not confirm."""
    steps = check_pieces(read_text(markdown), "", only_numbers=True)
    return tuple(
        f"the printed step ${step.latex}$ is {step.finding.verdict}: {step.finding.reason}"
        for step in steps
        if step.finding.verdict not in ("proved", "tested")
    )


def _part_faults(part: Part) -> Iterator[str]:
    answer = part.answer
    if isinstance(answer, Written):
        return
    if not answer.accepts(answer.shown):
        yield f"the printed key to {part.id!r} does not earn the marks"
    if any(answer.accepts(slip.value) for slip in part.mistakes):
        yield f"a named mistake in {part.id!r} earns the marks"
    if options := [option.text for option in getattr(answer, "options", ())]:
        if len(set(options)) < len(options) or len(options) < 2:
            yield f"the options of {part.id!r} are not distinct: {options}"
    elif rf"\boxed{{{answer.latex()}}}" not in part.solution:
        yield f"the solution to {part.id!r} does not box its key"


def problem_faults(problem: Problem, arithmetic: bool = True) -> Iterator[str]:
    texts = [problem.statement]
    for part in problem.parts:
        texts += [part.prompt, part.solution, *(slip.feedback for slip in part.mistakes)]
        yield from _part_faults(part)
    for text in texts:
        if ugly := UGLY.search(re.sub(r"\]\(\S+\.svg\)", "", text)):
            yield f"ugly text: {ugly.string[max(0, ugly.start() - 30) : ugly.end() + 20]!r}"
    if arithmetic:
        for part in problem.parts:
            yield from arithmetic_faults(part.solution)


def _printed_number(text: str) -> Fraction | None:
    match = re.fullmatch(r"\$(-?)(?:([\d.]+)|\\frac\{(\d+)\}\{(\d+)\})\$", text)
    return match and Fraction(match[1] + (match[2] or f"{match[3]}/{match[4]}"))


def _guesses(choice: Choice) -> dict[str, list[int]]:
    """The options that each way of guessing would pick from. It sees only the page."""
    texts = [option.text for option in choice.options]
    every = range(len(texts))
    picks = {f"option {letter}": [i] for i, (letter, _) in enumerate(choice.lettered())}
    numbers = [value for text in texts if (value := _printed_number(text)) is not None]
    if len(numbers) == len(texts):
        order = sorted(every, key=numbers.__getitem__)
        picks["a middle value"] = order[1:-1] or order
        digits = [sum(map(str.isdigit, text)) for text in texts]
        for name, measure in (
            ("the simplest fraction", [x.denominator for x in numbers]),
            ("the fewest digits", digits),
        ):
            picks[name] = [i for i in every if measure[i] == min(measure)]
    return picks


def _count_guesses(audit: Audit, problem: Problem) -> None:
    for choice in (part.answer for part in problem.parts if isinstance(part.answer, Choice)):
        audit.choices += 1
        key = ord(choice.value) - ord("A")
        for name, picks in _guesses(choice).items():
            audit.guesses[name] = audit.guesses.get(name, 0) + (key in picks) / len(picks) - 1 / len(choice.options)


def audit(family: Family[Any], seeds: range, courses: Sequence[Course], choice_every: int = 1) -> Audit:
    """Each seed is drawn at each difficulty, under the courses in turn, and in both forms."""
    report = Audit(family.id)
    for difficulty in (level for level in DIFFICULTIES if any(t.difficulty == level for t in family.types)):
        for seed in seeds:
            for form in ("worked", "choice")[: 1 + (seed % choice_every == 0)]:
                try:
                    # The very problem that a sheet of one has, so that the seed reproduces a fault.
                    problem = next(variants(family, seed, courses[seed % len(courses)], [difficulty], form))
                except Exception as error:  # whatever an author's code raises is a finding
                    report.faults.append(Fault(seed, difficulty, form, f"{type(error).__name__}: {error}"))
                    continue
                faults = problem_faults(problem, arithmetic=form == "worked" and family.kind != "proofs")
                report.faults += [Fault(seed, difficulty, form, message) for message in faults]
                if form == "choice":
                    _count_guesses(report, problem)
                else:
                    for part in (part for part in problem.parts if not isinstance(part.answer, Written)):
                        report.keys.setdefault(f"{problem.type}/{part.id}", Counter())[part.answer.in_line()] += 1
                    report.drawn[difficulty] += 1
                    report.variants.setdefault(difficulty, set()).add(problem.id)
    distinct, drawn = len(report.variants.get("medium", ())), report.drawn["medium"]
    # From 500 variants, under half of the draws are repeats until far more than 500 have been drawn.
    if family.natural_count is None and family.kind == "numeric" and drawn >= 20 and 2 * distinct < min(drawn, 500):
        message = f"duplicate variants: only {distinct} of {drawn} differ; vary more numbers, or set natural_count"
        report.faults.append(Fault(None, "medium", "worked", message))
    for asked, keys in report.keys.items():
        key, times = keys.most_common(1)[0]
        if keys.total() >= 50 and times > 0.9 * keys.total():
            report.faults.append(
                Fault(None, "", "worked", f"the key to {asked} can be guessed: it is nearly always {key}")
            )
    name, edge = report.edge
    if report.choices >= ENOUGH_OPTIONS and edge > GUESSING_EDGE:
        report.faults.append(Fault(None, "", "choice", f"guessing {name} beats chance by {100 * edge:.0f} points"))
    return report


def audit_by_name(name: str, seeds: range, courses: Sequence[Course]) -> Audit:
    return audit(registry.family(name), seeds, courses)
