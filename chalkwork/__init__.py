"""Verified practice problems and derivations for supervised machine learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fractions import Fraction as Fraction

    from chalkwork.auditing import audit as audit
    from chalkwork.banks import Bank as Bank
    from chalkwork.banks import bank as bank
    from chalkwork.catalogue import derivations as derivations
    from chalkwork.catalogue import families as families
    from chalkwork.checking import Report as Report
    from chalkwork.checking import check as check
    from chalkwork.checking import check_text as check_text
    from chalkwork.exams import exam as exam
    from chalkwork.exams import grade as grade
    from chalkwork.handbook import Handbook as Handbook
    from chalkwork.handbook import derive as derive
    from chalkwork.practising import practice as practice
    from chalkwork.sheets import Sheet as Sheet
    from chalkwork.sheets import sheet as sheet
    from chalkwork.solving import Solution as Solution
    from chalkwork.solving import solve as solve
    from derive.course import Conventions as Conventions
    from derive.course import Course as Course
    from derive.errors import ChalkworkError as ChalkworkError
    from derive.errors import InputError as InputError
    from derive.errors import VerificationError as VerificationError
    from derive.numbers import array as array
    from derive.numbers import exact as exact
    from derive.numbers import exp as exp
    from derive.numbers import log as log
    from derive.numbers import log2 as log2
    from derive.numbers import sqrt as sqrt
    from generator.answers import Direction as Direction
    from generator.answers import Label as Label
    from generator.answers import LabelSet as LabelSet
    from generator.answers import Matrix as Matrix
    from generator.answers import Number as Number
    from generator.answers import Row as Row
    from generator.answers import Vector as Vector
    from generator.answers import Written as Written
    from generator.course_file import load_course as load_course
    from generator.family import Ask as Ask
    from generator.family import Family as Family
    from generator.family import Question as Question
    from generator.family import QuestionType as QuestionType
    from generator.figure import Line as Line
    from generator.figure import Node as Node
    from generator.figure import Plot as Plot
    from generator.figure import Point as Point
    from generator.figure import Region as Region
    from generator.figure import Tree as Tree
    from generator.inputs import Inputs as Inputs
    from generator.inputs import Own as Own
    from generator.inputs import need as need
    from generator.problem import Problem as Problem
    from generator.registry import use_families as use_families
    from generator.sampling import Stream as Stream
    from generator.sampling import pleasant as pleasant
    from generator.sampling import require as require

# Each name is imported on first use, so that `--help` does not wait for NumPy, nor a sheet for SymPy.
_MODULES = {
    "chalkwork.auditing": "audit",
    "chalkwork.banks": "Bank bank",
    "chalkwork.catalogue": "derivations families",
    "chalkwork.checking": "Report check check_text",
    "chalkwork.exams": "exam grade",
    "chalkwork.handbook": "Handbook derive",
    "chalkwork.practising": "practice",
    "chalkwork.sheets": "Sheet sheet",
    "chalkwork.solving": "Solution solve",
    "derive.course": "Conventions Course",
    "derive.errors": "ChalkworkError InputError VerificationError",
    "derive.numbers": "array exact exp log log2 sqrt",
    "fractions": "Fraction",
    "generator.answers": "Direction Label LabelSet Matrix Number Row Vector Written",
    "generator.course_file": "load_course",
    "generator.family": "Ask Family Question QuestionType",
    "generator.figure": "Line Node Plot Point Region Tree",
    "generator.inputs": "Inputs Own need",
    "generator.problem": "Problem",
    "generator.registry": "use_families",
    "generator.sampling": "Stream pleasant require",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'chalkwork' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
