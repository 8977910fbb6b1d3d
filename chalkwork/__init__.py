"""Verified practice problems and derivations for supervised machine learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chalkwork.catalogue import derivations as derivations
    from chalkwork.catalogue import families as families
    from chalkwork.checking import Report as Report
    from chalkwork.checking import check as check
    from chalkwork.checking import check_text as check_text
    from chalkwork.exams import exam as exam
    from chalkwork.exams import grade as grade
    from chalkwork.handbook import Handbook as Handbook
    from chalkwork.handbook import derive as derive
    from chalkwork.sheets import Sheet as Sheet
    from chalkwork.sheets import sheet as sheet
    from chalkwork.solving import Solution as Solution
    from chalkwork.solving import solve as solve
    from derive.course import Conventions as Conventions
    from derive.course import Course as Course
    from derive.errors import ChalkworkError as ChalkworkError
    from derive.errors import InputError as InputError
    from derive.errors import VerificationError as VerificationError
    from generator.course_file import load_course as load_course
    from generator.problem import Problem as Problem

# Each name is imported on first use, so that `--help` does not wait for NumPy, nor a sheet for SymPy.
_MODULES = {
    "chalkwork.catalogue": "derivations families",
    "chalkwork.checking": "Report check check_text",
    "chalkwork.exams": "exam grade",
    "chalkwork.handbook": "Handbook derive",
    "chalkwork.sheets": "Sheet sheet",
    "chalkwork.solving": "Solution solve",
    "derive.course": "Conventions Course",
    "derive.errors": "ChalkworkError InputError VerificationError",
    "generator.course_file": "load_course",
    "generator.problem": "Problem",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'chalkwork' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
